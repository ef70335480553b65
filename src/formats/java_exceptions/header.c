/*
 * A header is a class, and perhaps a colon and a message. The message may go on for many lines and
 * name other classes, so the first header counts until a new record of the log starts.
 */
#include "formats/java_exceptions/header.h"

/* A log may run for long without a trace, so only the starts of its latest lines are kept. */
#define KEPT_LINE_BYTES 2048
#define KEPT_BYTES ((size_t)1 << 20)

/* A record's level may follow a date, a time and a thread. */
#define WORDS_UP_TO_LEVEL 5

void trace_header_add_line(struct trace_header *header, struct text line)
{
    struct buffer *lines = &header->lines;
    if (lines->size > 2 * KEPT_BYTES) {
        struct text kept = text_after(buffer_text(lines), lines->size - KEPT_BYTES);
        text_take_line(&kept);
        memmove(lines->at, kept.at, kept.size);
        lines->size = kept.size;
    }
    buffer_add(lines, text_head(line, KEPT_LINE_BYTES));
    buffer_add(lines, TEXT("\n"));
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_class_character(char c)
{
    return is_word_character(c) || c == '.' || c == '$' || (unsigned char)c >= 0x80;
}

static bool is_named_as_exception(struct text word)
{
    return text_ends(word, "Exception") || text_ends(word, "Error") || text_ends(word, "Throwable");
}

/* Whether a logger started the line, with a time or a level. */
static bool is_record(struct text line)
{
    static const char *const levels[] = {"TRACE",   "DEBUG", "FINE",   "INFO",  "WARN",
                                         "WARNING", "ERROR", "SEVERE", "FATAL", NULL};
    for (int i = 0; i < WORDS_UP_TO_LEVEL; i++) {
        struct text word = text_take_word(&line);
        text_drop_prefix(&word, "[");
        size_t digits = text_span(word, is_digit);
        char next = text_first(text_after(word, digits));
        if (i == 0 && digits >= 2 && (next == ':' || next == '-' || next == '/'))
            return true;
        if (text_is_any(text_head(word, text_span(word, is_word_character)), levels))
            return true;
    }
    return false;
}

struct candidate {
    enum header_likeness likeness;
    enum trace_role role;
    struct text type;
    bool has_message;
};

static struct candidate parse_start(struct text line)
{
    struct candidate found = {0};
    bool is_announced = true;
    line = text_trim_start(line);
    if (text_drop_prefix(&line, "Caused by: "))
        found.role = TRACE_CAUSE;
    else if (text_drop_prefix(&line, "Suppressed: "))
        found.role = TRACE_SUPPRESSED;
    else if (text_drop_prefix(&line, "Exception in thread \"") && text_contains(line, "\" "))
        line = text_after(line, text_find(line, "\" ") + 2);
    else
        is_announced = false;
    found.type = text_head(line, text_span(line, is_class_character));
    struct text rest = text_after(line, found.type.size);
    found.has_message = text_is(rest, ":") || text_starts(rest, ": ");
    size_t dot = text_find_last(found.type, ".");
    bool has_package = dot != NOT_FOUND;
    char initial = text_first(has_package ? text_after(found.type, dot + 1) : found.type);
    if (is_announced)
        found.likeness = HEADER_CLASS;
    else if ((rest.size && !found.has_message) || is_digit(text_first(line)))
        found.likeness = HEADER_NONE;
    else if (is_capital(initial)) /* "ShopError" is a class, where "Error" may be prose */
        found.likeness = has_package || is_named_as_exception(text_after(found.type, 1))
                             ? HEADER_CLASS
                             : HEADER_WORD;
    else if (has_package && is_letter(initial)) /* as obfuscators name classes */
        found.likeness = HEADER_WORD;
    return found;
}

/* Some loggers print the header on their own line, where only its name tells it from a logger's. */
static struct candidate parse_inside(struct text line)
{
    while (line.size) {
        struct text word = text_take_word(&line);
        bool has_message = text_drop_suffix(&word, ":");
        if (is_named_as_exception(word) && text_contains(word, ".") &&
            text_all(word, is_class_character))
            return (struct candidate){HEADER_INSIDE, TRACE_THROWN, word, has_message};
    }
    return (struct candidate){0};
}

/* Times and counters differ from line to line, and so does their padding. */
static bool varies_in_prefix(char c)
{
    return is_digit(c) || is_blank(c);
}

/* `prefix` lacks the bytes that vary. */
static bool drop_prefix(struct text *line, struct text prefix)
{
    struct text rest = *line;
    for (size_t i = 0; i < prefix.size; i++) {
        rest = text_after(rest, text_span(rest, varies_in_prefix));
        if (!rest.size || rest.at[0] != prefix.at[i])
            return false;
        rest = text_after(rest, 1);
    }
    *line = text_after(rest, text_span(rest, varies_in_prefix));
    return true;
}

static void read_line(struct trace_header *header, struct text whole, size_t prefix_words)
{
    struct text line = whole;
    bool is_foreign = prefix_words && !drop_prefix(&line, buffer_text(&header->prefix));
    for (size_t i = 0; is_foreign && i < prefix_words && line.size; i++)
        text_take_word(&line);
    struct candidate found = parse_start(line);
    if (found.likeness != HEADER_CLASS) {
        bool starts_record = is_foreign || is_record(line);
        /* A header of its own line stays until another comes: a record may have cut in. */
        if (starts_record && header->likeness != HEADER_CLASS)
            trace_header_clear(header);
        if (starts_record)
            header->is_in_message = false;
        struct candidate inside = parse_inside(is_foreign ? whole : line);
        if (starts_record || is_blank(text_first(line)) || found.likeness == HEADER_NONE)
            found = inside;
    }
    /* A caption is no message: an exception without frames is followed at once by its cause. */
    if (found.likeness == HEADER_NONE || (header->is_in_message && found.role == TRACE_THROWN &&
                                          found.likeness <= header->likeness && !is_foreign))
        return;
    header->role = found.role;
    header->likeness = found.likeness;
    header->is_in_message = found.has_message && !is_foreign;
    buffer_set(&header->type, found.type);
}

void trace_header_find(struct trace_header *header, struct text prefix)
{
    size_t prefix_words = 0;
    header->prefix.size = 0;
    for (size_t i = 0; i < prefix.size; i++)
        if (!varies_in_prefix(prefix.at[i]))
            buffer_add(&header->prefix, text_head(text_after(prefix, i), 1));
    while (text_take_word(&prefix).size)
        prefix_words++;
    for (struct text rest = buffer_text(&header->lines); rest.size;)
        read_line(header, text_take_line(&rest), prefix_words);
    header->lines.size = 0;
}

void trace_header_clear(struct trace_header *header)
{
    header->role = TRACE_THROWN;
    header->type.size = 0;
    header->likeness = HEADER_NONE;
    header->is_in_message = false;
}

void trace_header_release(struct trace_header *header)
{
    buffer_release(&header->type);
    buffer_release(&header->lines);
    buffer_release(&header->prefix);
}
