#include "formats/async_profiler_html/tree_view.h"

/* Keeps the digits of "1,234". */
static struct text take_total(struct tree_view *view, struct text text)
{
    view->total.size = 0;
    for (; is_digit(text_first(text)) || text_first(text) == ','; text = text_after(text, 1))
        if (text.at[0] != ',')
            buffer_add_byte(&view->total, text.at[0]);
    return buffer_text(&view->total);
}

static struct text unescape(struct tree_view *view, struct text text)
{
    view->name.size = 0;
    while (text.size) {
        char byte = text.at[0];
        if (text_drop_prefix(&text, "&lt;"))
            byte = '<';
        else if (text_drop_prefix(&text, "&gt;"))
            byte = '>';
        else if (!text_drop_prefix(&text, "&amp;"))
            text = text_after(text, 1);
        buffer_add_byte(&view->name, byte);
    }
    return buffer_text(&view->name);
}

/* The classes t0 to t6, as they are numbered since the totals stand in brackets. */
static enum frame_kind kind_of_class(struct text name)
{
    static const enum frame_kind kinds[] = {FRAME_INTERPRETED, FRAME_JIT,    FRAME_INLINED,
                                            FRAME_NATIVE,      FRAME_NATIVE, FRAME_KERNEL,
                                            FRAME_JIT};
    size_t type = name.size == 2 && is_digit(name.at[1]) ? (size_t)(name.at[1] - '0') : SIZE_MAX;
    return type < COUNT_OF(kinds) ? kinds[type] : FRAME_UNKNOWN;
}

/*
 * <li><div>[2] 12.50% 1,234 self: 0.00% 0</div><span class="t0"> Shop.main</span>
 * <li><div>12.50% [1,234] &#8226; self: 0.00% [0]</div> <span class="t0">Shop.main</span>
 */
static int read_item(struct tree_view *view, struct text line)
{
    struct text numbers = text_after(line, text_find(line, "% "));
    struct text name = text_after(line, text_find(line, "<span class=\""));
    if (!text_drop_prefix(&numbers, "% ") || !text_drop_prefix(&name, "<span class=\"") ||
        !text_drop_suffix(&name, "</span>"))
        return reader_fail(view->page->outline.reader, "this row of the tree is malformed");
    struct text style = text_take_until(&name, '"');
    text_take_until(&name, '>');
    struct page_row row = {.depth = view->depth, .name = unescape(view, text_trim(name))};
    if (text_drop_prefix(&numbers, "["))
        row.kind = kind_of_class(style);
    row.total = take_total(view, numbers);
    return page_add_row(view->page, &row);
}

static int read_heading(struct tree_view *view, struct text line)
{
    struct page *page = view->page;
    page->outline.is_inverted |= text_contains(line, ">Backtrace view");
    struct text total = text_after(line, text_find(line, "total "));
    if (text_drop_prefix(&total, "total counter: ")) {
        buffer_set(&page->unit_word, TEXT("total"));
        take_total(view, total);
    } else if (text_drop_prefix(&total, "total samples: ")) {
        take_total(view, total);
    }
    if (!text_is(line, "<ul class=\"tree\">"))
        return 0;
    view->depth = 1;
    return page_add_row(page, &(struct page_row){.total = buffer_text(&view->total)});
}

int tree_view_read_line(struct tree_view *view, struct text line)
{
    if (!view->page->outline.column_count)
        return read_heading(view, line);
    if (view->depth && text_starts(line, "<li><div"))
        return read_item(view, line);
    if (text_is(line, "<li>..."))
        reader_warn(view->page->outline.reader,
                    "the page leaves out a small function's callees; it keeps their weight");
    if (view->depth && text_is(line, "<ul>"))
        view->depth++;
    if (view->depth && text_is(line, "</ul>"))
        view->depth--;
    return 0;
}

void tree_view_release(struct tree_view *view)
{
    buffer_release(&view->total);
    buffer_release(&view->name);
}
