#include "base/number.h"
#include "base/scan.h"
#include "formats/folded/folded.h"
#include "formats/folded/metadata.h"
#include "parse/json_stream.h"
#include "reader/parts.h"
#include "shapes/stored.h"
#include "transform/merge.h"

/*
 * A last line without an end is read, as some producers write it so. It earns a warning, but not in
 * text so short that someone may have typed it.
 */
#define MOST_TYPED_BYTES 256

/* The node that a stack leads to by the end of one of its names. */
struct mark {
    size_t end; /* of the name's semicolon */
    uint32_t node;
};

/* What all the parts of a file share, and do not change. */
struct settings {
    bool has_two_counts;
    bool is_exact; /* a stack is all that stands before the one blank before its first count */
    struct text metric_name;
    enum unit unit;
    struct json_document header;
};

struct folded {
    const struct settings *settings;
    struct reader *reader;
    struct buffer previous; /* the last stack, with a semicolon after it */
    ARRAY(struct mark) marks;
    ARRAY(uint32_t) frames; /* by string, plus one */
    struct json_document document;
    struct metadata_reader metadata;
};

struct file {
    struct settings settings;
    uint64_t bad_lines;
    _Atomic uint64_t comments;
};

static uint32_t frame_named(struct folded *folded, struct text name)
{
    struct profile *profile = folded->reader->profile;
    uint32_t string = profile_string(profile, name);
    ARRAY_EXTEND(folded->frames, (size_t)string + 1);
    if (!folded->frames.at[string])
        folded->frames.at[string] = profile_plain_frame(profile, string, 0) + 1;
    return folded->frames.at[string] - 1;
}

/* Walks only the names that the last stack did not have: in sorted input, few. */
static uint32_t node_of_stack(struct folded *folded, struct text stack)
{
    struct profile *profile = folded->reader->profile;
    struct buffer *previous = &folded->previous;
    struct text last = text_head(buffer_text(previous), previous->size - 1);
    size_t shared = scan_shared_start(buffer_text(previous), stack);
    if (text_compare(text_after(last, shared), text_after(stack, shared)) > 0)
        profile->is_order_lost = false;
    previous->size = shared;
    buffer_add(previous, text_after(stack, shared));
    buffer_add_byte(previous, ';');

    while (folded->marks.count && ARRAY_LAST(folded->marks).end > shared)
        folded->marks.count--;
    struct mark mark =
        folded->marks.count ? ARRAY_LAST(folded->marks) : (struct mark){0, ROOT_NODE};
    while (mark.end <= stack.size && !profile->fault.failed) {
        struct text rest = text_after(stack, mark.end);
        struct text name = text_take_until(&rest, ';');
        mark.node = profile_child(profile, mark.node, frame_named(folded, name));
        mark.end += name.size + 1;
        ARRAY_PUSH(folded->marks, mark);
    }
    return mark.node;
}

/* Files joined by cat have a header each. */
static void read_header(struct folded *folded, struct text json, struct settings *settings)
{
    struct reader *reader = folded->reader;
    struct profile *profile = reader->profile;
    const struct json *header = json_parse(&folded->document, json);
    struct scaled_unit unit = {UNIT_NONE, 1};
    struct text unit_text = json_text(json_get(header, "unit"));
    if (!json_is(header, JSON_OBJECT)) {
        reader_fail(reader, "this header is not a JSON object");
    } else if (json_integer(json_get(header, "version"), FOLDED_VERSION) > FOLDED_VERSION) {
        reader_fail(reader, "this is a later version of the format; it needs a newer prof");
    } else if (unit_text.size && (!unit_parse(unit_text, &unit) || unit.factor != 1)) {
        reader_fail(reader, "the unit must be nanoseconds, bytes or count, not '%.*s'",
                    TEXT_ARGS(unit_text));
    } else if (settings) {
        uint32_t name = profile_string(profile, json_text(json_get(header, "metric")));
        settings->metric_name = profile_text(profile, name);
        settings->unit = unit.base;
        settings->is_exact = json_is_true(json_get(header, "exact"));
        json_parse(&settings->header, json);
    } else if (!merge_units_agree(unit.base, folded->settings->unit)) {
        reader_fail(reader, "%s cannot be added to the %s above", unit_name(unit.base),
                    unit_name(folded->settings->unit));
    }
    JSON_FOR_EACH (fact, json_get(header, "info"))
        profile_add_fact(profile, fact->key, fact->text);
}

/* py-spy writes its samples that have no frames as a blank and a count. */
static bool read_count_alone(struct folded *folded, struct text line)
{
    struct profile *profile = folded->reader->profile;
    int64_t weight;
    line = text_trim_end(line);
    if (folded->settings->has_two_counts || !text_drop_prefix(&line, " ") ||
        !text_all(line, is_digit))
        return false;
    if (folded_parse_weight(folded->reader, profile->metric, line, &weight) == 0)
        profile_add(profile, profile_cell(profile, ROOT_NODE, NO_THREAD), profile->metric, weight,
                    NO_TIME);
    return true;
}

/* False if it is no line of stack and weight. */
static bool read_stack(struct folded *folded, struct text line)
{
    struct reader *reader = folded->reader;
    struct profile *profile = reader->profile;
    struct folded_line parts;
    struct text old = {0};
    if (!folded_split(line, &parts, &folded->document) ||
        (folded->settings->has_two_counts && !folded_take_count(&parts.stack, &old)))
        return read_count_alone(folded, line);
    if (folded->settings->is_exact)
        parts.stack = text_between(line.at, (old.size ? old.at : parts.weight.at) - 1);
    uint32_t node = node_of_stack(folded, parts.stack);
    int64_t weight = 0;
    if (parts.object || parts.words.size)
        node = metadata_read(&folded->metadata, reader, node, &parts);
    else if (folded_parse_weight(reader, profile->metric, parts.weight, &weight) == 0)
        profile_add(profile, profile_cell(profile, node, NO_THREAD), profile->metric, weight,
                    NO_TIME);
    if (old.size && folded_parse_weight(reader, profile->baseline, old, &weight) == 0)
        profile_add(profile, profile_cell(profile, node, NO_THREAD), profile->baseline, weight,
                    NO_TIME);
    return true;
}

static void add_metrics(struct profile *profile, const struct settings *settings)
{
    struct text name = settings->metric_name.size ? settings->metric_name : TEXT(FOLDED_METRIC);
    if (settings->has_two_counts)
        profile->baseline = profile_metric(profile, TEXT("old"), settings->unit);
    profile->metric =
        profile_metric(profile, settings->has_two_counts ? TEXT("new") : name, settings->unit);
    profile->is_order_lost = true;
}

static void folded_release(struct folded *folded)
{
    buffer_release(&folded->previous);
    ARRAY_RELEASE(folded->marks);
    ARRAY_RELEASE(folded->frames);
    json_document_release(&folded->document);
    metadata_reader_release(&folded->metadata);
}

static int read_part(struct reader *reader, void *state)
{
    struct file *file = state;
    struct folded folded = {.settings = &file->settings, .reader = reader};
    uint64_t comments = 0;
    if (reader->is_part)
        add_metrics(reader->profile, &file->settings);
    uint64_t start = reader->input->offset;
    for (struct text line; input_line(reader->input, &line); start = reader->input->offset) {
        bool has_end = reader->input->offset - start > line.size;
        if (!file->settings.is_exact || text_starts(line, BYTE_ORDER_MARK FOLDED_HEADER))
            text_drop_prefix(&line, BYTE_ORDER_MARK); /* of a file that was joined on */
        if (text_drop_prefix(&line, FOLDED_HEADER)) {
            read_header(&folded, line, NULL);
        } else if (folded_is_comment(line)) {
            comments++;
        } else if (!read_stack(&folded, line) && reader_is_in_order(reader)) {
            reader_lose(reader, "skipped a line that is not a stack and a weight: \"%.*s\"",
                        TEXT_ARGS(line));
            file->bad_lines++;
        } else if (!has_end && start >= MOST_TYPED_BYTES && reader_is_in_order(reader)) {
            reader_warn(reader, "the last line has no end; if the file is cut short, so is that "
                                "line's weight");
        }
    }
    if (!reader->error->failed)
        file->comments += comments;
    folded_release(&folded);
    return 0;
}

/* Between two lines that are in order, so that the parts can tell whether the whole file is. */
static size_t find_line_start(struct text bytes)
{
    struct text rest = bytes;
    text_take_line(&rest);
    for (struct text before = text_take_line(&rest); rest.size;) {
        size_t start = bytes.size - rest.size;
        struct text line = text_take_line(&rest);
        struct text count;
        if (rest.size && !folded_is_comment(before) && !folded_is_comment(line) &&
            folded_take_count(&before, &count) && folded_take_count(&line, &count) &&
            text_compare(before, line) <= 0)
            return start;
        before = text_after(text_head(bytes, bytes.size - rest.size), start);
    }
    return NOT_FOUND;
}

/* Reads the comments at the top, for the header among them. */
static void read_top(struct reader *reader, struct settings *settings)
{
    struct folded folded = {.reader = reader};
    struct text line;
    for (bool has_header = false; !has_header;) {
        struct text ahead = text_head(input_peek(reader->input, 2), 2);
        if (!ahead.size || !(text_is(ahead, "# ") || ahead.at[0] == '\n' || ahead.at[0] == '\r') ||
            !input_line(reader->input, &line))
            break;
        has_header = text_drop_prefix(&line, FOLDED_HEADER);
        if (has_header)
            read_header(&folded, line, settings);
    }
    folded_release(&folded);
}

int folded_read(struct reader *reader, bool has_two_counts)
{
    static const struct splitter splitter = {find_line_start, read_part};
    struct file file = {.settings = {.has_two_counts = has_two_counts}};
    read_top(reader, &file.settings);
    add_metrics(reader->profile, &file.settings);
    int status = reader_read_parts(reader, &splitter, &file);
    stored_assume_meanings(reader->profile);
    if (file.settings.header.values.count)
        stored_read_meaning(reader->profile, reader->profile->metric,
                            file.settings.header.values.at);
    json_document_release(&file.settings.header);
    if (status != 0)
        return -1;
    if (2 * file.bad_lines > reader->input->line - file.comments) {
        reader->input = NULL;
        return reader_fail(reader, "not a profile: most of its lines are not a stack and a weight");
    }
    return 0;
}
