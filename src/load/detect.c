#include "load/detect.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "load/unread.h"
#include "parse/json_stream.h"

#define LAST_PROBE_BYTES ((size_t)16 << 20)

/* A shell's prompt or a title may stand above the data. */
#define MOST_TITLE_LINES 5
#define LONGEST_TITLE_LINE 1024

static struct detection refusal(enum bid bid, const char *message)
{
    struct detection found = {.bid = bid};
    error_set(&found.refusal, "%s", message);
    return found;
}

static const struct format *detect_json(struct input *input, size_t start,
                                        struct json_verdict *verdict)
{
    ARRAY(const char *) marks = {0};
    ARRAY(const struct format *) owners = {0};
    for (const struct format *const *format = formats; *format; format++) {
        for (const char *const *mark = (*format)->json_marks; mark && *mark; mark++) {
            ARRAY_PUSH(marks, *mark);
            ARRAY_PUSH(owners, *format);
        }
    }
    size_t found = json_find_path(input, start, marks.at, marks.count, verdict);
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

static void take_bids(struct detection *best, const struct probe *probe, bool of_binary_formats)
{
    for (const struct format *const *format = formats; *format && best->bid < BID_CERTAIN;
         format++) {
        if (!(*format)->bid || (*format)->is_binary != of_binary_formats)
            continue;
        enum bid bid = (*format)->bid(probe);
        if (bid > best->bid)
            *best = (struct detection){.format = *format, .bid = bid};
    }
}

static struct detection detect_by_bids(struct input *input, size_t start)
{
    for (size_t size = input_window_bytes(input);; size *= 2) {
        /* Always as much, so that the answer does not depend on how a pipe delivers. */
        struct text held = text_after(input_peek(input, start + size + 1), start);
        struct probe probe = probe_of(text_head(held, size), held.size <= size);
        struct detection best = {0};
        /* A binary format is quickly sure, which spares the text formats a search of its bytes. */
        take_bids(&best, &probe, true);
        take_bids(&best, &probe, false);
        if (probe.is_whole || start || (best.format && best.bid != BID_MORE))
            return best;
        if (!probe.lines.size && size >= MAX_LINE_BYTES)
            return refusal(BID_NONE,
                           "not a profile: its first line is longer than the limit of 64 MiB");
        if (!best.format && probe.lines.size && size >= LAST_PROBE_BYTES)
            return best;
    }
}

/* Such text is one long line, which a text format would misread. */
static bool has_only_carriage_returns(struct text head)
{
    head = text_trim_end(head);
    return text_find_byte(head, '\n') == NOT_FOUND && text_find_byte(head, '\r') != NOT_FOUND &&
           text_find_byte(head, '\0') == NOT_FOUND && utf8_is_valid(text_take_until(&head, '\r'));
}

static struct detection detect_from(struct input *input, size_t start)
{
    size_t window = input_window_bytes(input);
    struct text head = text_trim_start(text_after(input_peek(input, window), start));
    if (!head.size && input->at_end)
        return refusal(BID_CERTAIN, "not a profile: it is empty");
    bool is_one_line = has_only_carriage_returns(text_head(head, window));
    struct detection found = {.bid = BID_CERTAIN};
    struct json_verdict json = {0};
    bool is_markup = false;
    if (text_first(head) == '{' || text_first(head) == '[') {
        found.format = detect_json(input, start, &json);
        if (!found.format && json.is_json)
            return refusal(BID_CERTAIN,
                           json.is_cut ? "not a profile: it is JSON, but cut short before any sign "
                                         "of a format that prof knows"
                                       : "not a profile: it is JSON, but of no profile format "
                                         "that prof knows");
    } else if (text_first(head) == '<') {
        found.format = detect_xml(head);
        is_markup = text_starts(head, "<?xml") || text_starts(head, "<!");
    }
    if (found.format)
        return found;
    found = detect_by_bids(input, start);
    /* A web page may hold a profile, but only a format that is sure of it can say so. */
    if (is_markup && found.bid < BID_LIKELY)
        return refusal(
            BID_CERTAIN,
            "not a profile: it is XML or HTML, but of no profile format that prof knows");
    if (json.fault.failed && !found.format)
        return refusal(BID_NONE, json.fault.message);
    if (is_one_line && !(found.format && found.format->takes_carriage_returns))
        return refusal(BID_CERTAIN,
                       "not a profile: its lines end in CR alone; `tr '\\r' '\\n'` mends that");
    return found;
}

struct detection format_detect(struct input *input)
{
    const char *unread = unread_stream(input_peek(input, input_window_bytes(input)));
    if (unread)
        return refusal(BID_CERTAIN, unread);
    struct detection whole = detect_from(input, 0);
    size_t start = 0;
    for (size_t lines = 1; lines <= MOST_TITLE_LINES && whole.bid < BID_LIKELY; lines++) {
        struct text head = text_after(input_peek(input, input_window_bytes(input)), start);
        size_t end = text_find_byte(text_head(head, LONGEST_TITLE_LINE), '\n');
        struct text line = text_head(head, end);
        /* A title is text, and is no stack of the loose format that has bid. */
        if (end == NOT_FOUND || text_find_byte(line, '\0') != NOT_FOUND ||
            (whole.format && text_contains(line, ";")))
            break;
        start += end + 1;
        struct detection below = detect_from(input, start);
        if (below.format && below.bid >= BID_LIKELY) {
            below.title_lines = lines;
            input_consume(input, start);
            return below;
        }
    }
    return whole;
}
