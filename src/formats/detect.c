#include "formats/detect.h"

#include "base/limits.h"
#include "parse/json_stream.h"

#define FIRST_PROBE_BYTES ((size_t)64 << 10)
#define LAST_PROBE_BYTES ((size_t)16 << 20)

static const struct format *detect_json(struct input *input, bool *is_json)
{
    ARRAY(const char *) marks = {0};
    ARRAY(const struct format *) owners = {0};
    for (const struct format *const *format = formats; *format; format++) {
        for (const char *const *mark = (*format)->json_marks; mark && *mark; mark++) {
            ARRAY_PUSH(marks, *mark);
            ARRAY_PUSH(owners, *format);
        }
    }
    size_t found = json_find_path(input, marks.at, marks.count, is_json);
    const struct format *owner = found < owners.count ? owners.at[found] : NULL;
    ARRAY_RELEASE(marks);
    ARRAY_RELEASE(owners);
    return owner;
}

/* Passes over the declaration, comments and a DOCTYPE to the first element's name. */
static struct text find_xml_root(struct text text)
{
    while (text_starts(text, "<?") || text_starts(text, "<!")) {
        text = text_after(text, text_starts(text, "<!--") ? text_find(text, "-->") : 1);
        text = text_after(text, text_find_byte(text, '<'));
    }
    text = text_after(text, 1);
    size_t size = 0;
    while (size < text.size && !is_blank(text.at[size]) && !strchr("/>", text.at[size]))
        size++;
    return text_head(text, size);
}

static const struct format *detect_xml(struct text head)
{
    struct text root = find_xml_root(head);
    const struct format *const *format = formats;
    while (*format && !((*format)->xml_roots && text_is_any(root, (*format)->xml_roots)))
        format++;
    return *format;
}

struct probe probe_of(struct text head, bool is_whole)
{
    size_t last_break = is_whole ? NOT_FOUND : text_find_last(head, "\n");
    size_t whole_lines = is_whole ? head.size : last_break == NOT_FOUND ? 0 : last_break + 1;
    return (struct probe){head, text_head(head, whole_lines), is_whole};
}

static const struct format *detect_by_bids(struct input *input, const char **why)
{
    for (size_t size = FIRST_PROBE_BYTES;; size *= 2) {
        /* Always as much, so that the answer does not depend on how a pipe delivers. */
        struct text held = input_peek(input, size + 1);
        struct probe probe = probe_of(text_head(held, size), held.size <= size);
        const struct format *winner = NULL;
        enum bid highest = BID_NONE;
        for (const struct format *const *format = formats; *format; format++) {
            enum bid bid = (*format)->bid ? (*format)->bid(&probe) : BID_NONE;
            if (bid > highest) {
                highest = bid;
                winner = *format;
            }
        }
        if (probe.is_whole || (winner && highest != BID_MORE))
            return winner;
        if (!probe.lines.size && size >= MAX_LINE_BYTES) {
            *why = "its first line is longer than the limit of 64 MiB";
            return NULL;
        }
        if (!winner && probe.lines.size && size >= LAST_PROBE_BYTES)
            return NULL;
    }
}

const struct format *format_detect(struct input *input, const char **why)
{
    struct text head = text_trim_start(input_peek(input, FIRST_PROBE_BYTES));
    const struct format *format = NULL;
    *why = head.size ? NULL : "it is empty";
    if (text_first(head) == '{' || text_first(head) == '[') {
        bool is_json;
        format = detect_json(input, &is_json);
        if (is_json)
            *why = "it is JSON, but cut short or of no profile format that prof knows";
    } else if (text_first(head) == '<') {
        format = detect_xml(head);
        if (text_starts(head, "<?xml") || text_starts(head, "<!"))
            *why = "it is XML, but of no profile format that prof knows";
    }
    return format || *why ? format : detect_by_bids(input, why);
}
