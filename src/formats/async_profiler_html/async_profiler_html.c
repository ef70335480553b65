/*
 * The pages that async-profiler and its converter write; src/flameGraph.cpp there is the only
 * specification. A flame graph's script lists the frames in preorder, each with its total:
 *
 *     f(1,0,42,0,'java/lang/Thread.run')      1.8 to 2.10
 *     u(25,42)                                from 3.0 on, with the names in a list above
 *
 * A tree view has nested lists instead. The page need not say what the totals count, and from 4.0
 * on it does not say whether its stacks were reversed.
 */
#include "formats/async_profiler_html/flame.h"
#include "formats/async_profiler_html/tree_view.h"
#include "formats/format.h"

#define HEAD_BYTES ((size_t)64 << 10)

static bool is_tree_view(struct text head)
{
    return text_contains(head, "<title>Tree view</title>") &&
           text_contains(head, "<ul class=\"tree\">");
}

static bool is_heat_map(struct text head)
{
    return text_contains(head, "<pre id=\"executionsHeatmap\">");
}

static int read_page(struct reader *reader)
{
    struct text head = text_head(input_peek(reader->input, HEAD_BYTES), HEAD_BYTES);
    if (is_heat_map(head))
        return reader_fail(reader, "this is a heat map of async-profiler; give prof the .jfr that "
                                   "it was made from");
    bool is_tree = is_tree_view(head);
    struct page page = {.outline.reader = reader};
    struct flame flame = {.page = &page};
    struct tree_view view = {.page = &page};
    int status = 0;
    bool has_ended = false;
    for (struct text line; status == 0 && !has_ended && input_line(reader->input, &line);) {
        line = text_trim(line);
        status = is_tree ? tree_view_read_line(&view, line) : flame_read_line(&flame, line);
        has_ended =
            page.outline.column_count &&
            (is_tree ? !view.depth : text_starts(line, "render(") || text_starts(line, "search("));
    }
    if (status == 0 && !page.outline.column_count)
        status = reader_fail(reader, "the page has no frames; it may be cut short");
    if (status == 0 && !has_ended)
        reader_lose(reader, "the page is cut short; the missing frames count as their callers'");
    flame_release(&flame);
    tree_view_release(&view);
    page_release(&page);
    return status;
}

static enum bid bid_page(const struct probe *probe)
{
    struct text head = text_head(text_trim_start(probe->head), HEAD_BYTES);
    if (text_first(head) != '<')
        return BID_NONE;
    bool is_flame_graph =
        text_contains(head, ">async-profiler</a>") && text_contains(head, "const levels = Array(");
    return is_flame_graph || is_tree_view(head) || is_heat_map(head) ? BID_CERTAIN : BID_NONE;
}

const struct format async_profiler_html_format = {
    .name = "async-profiler-html",
    .summary = "async-profiler's flame graphs and tree views, as HTML",
    .bid = bid_page,
    .ends_every_line = true,
    .read = read_page,
};
