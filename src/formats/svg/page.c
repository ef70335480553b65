/*
 * A flame graph inside an HTML page, as reports and notebooks hold it: an <svg> element among the
 * page's own, or a whole file in a data: address.
 *
 *     <html><body><h1>Run 12</h1><svg version="1.1" ...> ... </svg>
 *     <img src="data:image/svg+xml;base64,PD94bWwg...">
 *
 * The page need not be XML, so the picture is cut out of it and read alone. Pages also have SVG
 * icons, which are passed over.
 */
#include "base/base64.h"
#include "formats/format.h"
#include "formats/svg/payload.h"
#include "input/file.h"

#include <strings.h>

#define DATA_ADDRESS "data:image/svg+xml;base64,"
#define LONGEST_PROBE ((size_t)16 << 20)

extern const struct format svg_format;

static bool is_tag(struct text text, const char *opening)
{
    char next = text_first(text_after(text, strlen(opening)));
    return text_starts(text, opening) && (next == '>' || is_blank(next));
}

/* Moves to the next "<" or past what is no markup there, since scripts may speak of tags. */
static void skip_markup(struct text *rest)
{
    const char *closing = text_starts(*rest, "<!--")        ? "-->"
                          : text_starts(*rest, "<![CDATA[") ? "]]>"
                                                            : NULL;
    *rest = text_after(*rest, closing ? text_find(*rest, closing) : 1);
    *rest = text_after(*rest, text_find_byte(*rest, '<'));
}

/* Takes the <svg> element that starts the text, or all if it has no end. */
static struct text take_element(struct text *rest)
{
    struct text start = *rest;
    for (size_t depth = 0; rest->size; skip_markup(rest)) {
        struct text tag =
            text_head(*rest, is_tag(*rest, "<svg") ? text_find_byte(text_after(*rest, 1), '<') : 0);
        depth += tag.size && !text_ends(text_head(*rest, text_find_byte(tag, '>')), "/");
        depth -= depth && is_tag(*rest, "</svg");
        if (!depth) {
            text_take_until(rest, '>');
            break;
        }
    }
    return text_head(start, start.size - rest->size);
}

static bool is_base64_digit(char c)
{
    return base64_digit(c) >= 0;
}

static bool is_flame_graph(struct text svg)
{
    return text_contains(svg, "%)</title>") || text_contains(svg, "%)')") ||
           text_contains(svg, " data-weight=") || text_contains(svg, PAYLOAD_NAMESPACE);
}

/* The next flame graph, which may lie in `decoded`; or the empty text. */
static struct text take_graph(struct text *rest, struct buffer *decoded)
{
    while (rest->size) {
        struct text svg = {0};
        if (text_first(*rest) == '<' && is_tag(*rest, "<svg")) {
            svg = take_element(rest);
        } else if (text_first(*rest) == 'd' && text_drop_prefix(rest, DATA_ADDRESS)) {
            struct text digits = text_head(*rest, text_span(*rest, is_base64_digit));
            *rest = text_after(*rest, digits.size);
            decoded->size = 0;
            base64_decode(decoded, digits);
            svg = buffer_text(decoded);
        } else {
            *rest = text_after(*rest, 1);
        }
        if (is_flame_graph(svg))
            return svg;
    }
    return TEXT("");
}

static int read_page(struct reader *reader)
{
    struct input *page = reader->input;
    struct text rest = input_peek_all(page);
    struct buffer decoded = {0};
    struct text svg = take_graph(&rest, &decoded);
    int status;
    if (svg.size) {
        struct input input;
        input_open_memory(&input, reader->name, svg, SIZE_MAX, page->context);
        reader->input = &input;
        status = svg_format.read(reader);
        reader->input = NULL;
        input_release(&input);
    } else {
        status = reader_fail(reader, "not a profile: this page holds no flame graph as SVG");
    }
    if (status == 0 && take_graph(&rest, &decoded).size)
        reader_lose(reader, "the page has several flame graphs, and only the first is read");
    buffer_release(&decoded);
    return status;
}

static bool is_page(struct text head)
{
    static const char *const openings[] = {"<!doctype html", "<html", "<head", "<body", "<div"};
    head = text_trim_start(head);
    while (text_starts(head, "<!--") || text_starts(head, "<?"))
        skip_markup(&head);
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (head.size >= strlen(openings[i]) &&
            strncasecmp(head.at, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

static enum bid bid_page(const struct probe *probe)
{
    if (!is_page(probe->head))
        return BID_NONE;
    struct text rest = probe->head;
    struct buffer decoded = {0};
    bool has_graph = take_graph(&rest, &decoded).size;
    buffer_release(&decoded);
    if (has_graph)
        return BID_STRONG;
    return !probe->is_whole && probe->head.size < LONGEST_PROBE ? BID_MORE : BID_NONE;
}

const struct format svg_page_format = {
    .name = "svg-page",
    .summary = "an HTML page that holds a flame graph as SVG",
    .bid = bid_page,
    .read = read_page,
};
