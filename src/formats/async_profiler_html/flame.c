#include "formats/async_profiler_html/flame.h"

#include "base/number.h"

/* The types were renumbered in 2.7, but their colours still tell them. */
static void read_colour(struct flame *flame, struct text line)
{
    static const struct {
        const char *colour;
        enum frame_kind kind;
    } colours[] = {
        {"[0x50e150", FRAME_JIT},         {"[0xcce880", FRAME_JIT},
        {"[0xb2e1b2", FRAME_INTERPRETED}, {"[0xa6e1a6", FRAME_INTERPRETED},
        {"[0x50cccc", FRAME_INLINED},     {"[0x50bebe", FRAME_INLINED},
        {"[0xe15a5a", FRAME_NATIVE},      {"[0xc8c83c", FRAME_NATIVE},
        {"[0xe17d00", FRAME_KERNEL},
    };
    if (flame->kind_count == COUNT_OF(flame->kinds))
        return;
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        if (text_starts(line, colours[i].colour))
            flame->kinds[flame->kind_count] = colours[i].kind;
    flame->kind_count++;
}

/* Appends what lies between the line's outermost quotes. */
static bool add_quoted(struct buffer *out, struct text line)
{
    size_t open = text_find_byte(line, '\'');
    size_t close = text_find_last(line, "'");
    if (open == close)
        return false;
    for (size_t i = open + 1; i < close; i++) {
        bool is_escape = line.at[i] == '\\' && i + 1 < close &&
                         (line.at[i + 1] == '\\' || line.at[i + 1] == '\'');
        i += is_escape;
        buffer_add_byte(out, line.at[i]);
    }
    return true;
}

/* After the first, a name starts with a byte that says how much it shares with the one before. */
static int read_pooled_name(struct flame *flame, struct text line)
{
    struct page *page = flame->page;
    struct buffer packed = {0};
    bool is_whole = add_quoted(&packed, line) && packed.size && (uint8_t)packed.at[0] >= ' ';
    struct text rest = buffer_text(&packed);
    flame->name.size = 0;
    if (is_whole && flame->pool.count) {
        struct text last = pool_text(&page->names, ARRAY_LAST(flame->pool));
        buffer_add(&flame->name, text_head(last, (size_t)((uint8_t)rest.at[0] - ' ')));
        rest = text_after(rest, 1);
    }
    buffer_add(&flame->name, rest);
    uint32_t id = pool_intern(&page->names, buffer_text(&flame->name));
    ARRAY_PUSH(flame->pool, id);
    buffer_release(&packed);
    return is_whole ? 0 : reader_fail(page->outline.reader, "this name of a frame is malformed");
}

static bool take_number(struct text *arguments, uint64_t *number)
{
    return number_parse_unsigned(text_take_until(arguments, ','), number);
}

/* Before 3.0: f(level,left,width,type,'name') */
static bool parse_spelled_frame(struct flame *flame, struct text arguments, struct page_row *row)
{
    uint64_t left;
    uint64_t type;
    if (!take_number(&arguments, &flame->level) || !take_number(&arguments, &left))
        return false;
    row->total = text_take_until(&arguments, ',');
    flame->name.size = 0;
    if (!take_number(&arguments, &type) || !add_quoted(&flame->name, arguments))
        return false;
    row->name = buffer_text(&flame->name);
    row->kind = type < COUNT_OF(flame->kinds) ? flame->kinds[type] : FRAME_UNKNOWN;
    return true;
}

/* f(key,level,left,width); u(key,width) is above the last frame, and n(key,width) next to it. */
static bool parse_packed_frame(struct flame *flame, char function, struct text arguments,
                               struct page_row *row)
{
    uint64_t key;
    if (!take_number(&arguments, &key) || key >> FLAME_TYPE_BITS >= flame->pool.count)
        return false;
    if (function == 'f' && !take_number(&arguments, &flame->level))
        return false;
    if (function == 'f')
        text_take_until(&arguments, ',');
    flame->level += function == 'u';
    if (arguments.size) /* otherwise it is as wide as the last */
        buffer_set(&flame->width, text_take_until(&arguments, ','));
    row->total = buffer_text(&flame->width);
    row->name = pool_text(&flame->page->names, flame->pool.at[key >> FLAME_TYPE_BITS]);
    row->kind = flame->kinds[key % COUNT_OF(flame->kinds)];
    return true;
}

static int read_frame(struct flame *flame, struct text line)
{
    struct page_row row = {0};
    struct text arguments = text_after(line, strlen("f("));
    bool is_whole = text_drop_suffix(&arguments, ")") &&
                    (flame->pool.count ? parse_packed_frame(flame, line.at[0], arguments, &row)
                                       : parse_spelled_frame(flame, arguments, &row));
    if (!is_whole)
        return reader_fail(flame->page->outline.reader, "this frame is malformed");
    row.depth = (size_t)MIN(flame->level, UINT32_MAX);
    return page_add_row(flame->page, &row);
}

/* "<h1>Allocation profile (bytes)</h1>" */
static void read_title(struct page *page, struct text title)
{
    static const char *const units[] = {"ns", "bytes", "total", "calls", NULL};
    title = text_head(title, text_find(title, "</h1>"));
    profile_add_fact(page->outline.reader->profile, TEXT("title"), title);
    struct text unit = text_take_last_word(&title);
    if (text_drop_prefix(&unit, "(") && text_drop_suffix(&unit, ")") && text_is_any(unit, units))
        buffer_set(&page->unit_word, unit);
}

static void read_setting(struct flame *flame, struct text line)
{
    struct page *page = flame->page;
    struct reader *reader = page->outline.reader;
    if (text_drop_prefix(&line, "<h1>")) {
        read_title(page, line);
    } else if (text_drop_prefix(&line, "const units = '")) {
        struct text unit = text_take_until(&line, '\'');
        buffer_set(&page->unit_word, text_is(unit, "samples") ? TEXT("") : unit);
    } else if (text_is(line, "var reverse = true;") || text_is(line, "let reverse = true;")) {
        page->outline.is_inverted = true;
    } else if (text_is(line, "let inverted = true;")) {
        reader_warn(reader, "the graph hangs from the top; if it was made with --reverse, its "
                            "stacks are read backwards, and prof's --reverse turns them round");
    } else if (text_starts(line, "const maxdiff = ") && !text_contains(line, "-1")) {
        reader_warn(reader, "this is a differential graph; read its new side");
    } else if (text_starts(line, "[0x")) {
        read_colour(flame, line);
    } else if (text_is(line, "const cpool = [")) {
        flame->is_in_pool = true;
    }
}

int flame_read_line(struct flame *flame, struct text line)
{
    flame->is_in_pool &= !text_starts(line, "]");
    if (flame->is_in_pool)
        return line.size ? read_pooled_name(flame, line) : 0;
    bool is_call = text_starts(line, "f(") || text_starts(line, "u(") || text_starts(line, "n(");
    if (is_call && is_digit(text_first(text_after(line, 2))))
        return read_frame(flame, line);
    if (!flame->page->outline.column_count)
        read_setting(flame, line);
    return 0;
}

void flame_release(struct flame *flame)
{
    ARRAY_RELEASE(flame->pool);
    buffer_release(&flame->width);
    buffer_release(&flame->name);
}
