/*
 * PHP function traces from Xdebug: https://xdebug.org/docs/trace. Xdebug's profiles, as opposed to
 * its traces, are in callgrind's format.
 *
 * With xdebug.trace_format=1, tabs part a level, a call's number, 0 for an entry or 1 for an exit,
 * seconds and bytes in use; an entry goes on with its function, 1 if that is PHP code, the file
 * that it includes, and its call site.
 *
 *     TRACE START [2024-05-01 12:00:00.000000]
 *     2   1   0   0.000424   390584   Shop\Cart->add   1       /srv/demo.php   10
 *     2   1   1   0.002802   591552
 *
 * The default form, for people, has a return only where a value is returned and collected:
 *
 *         0.0004     390584     -> Shop\Cart->add($count = 2) /srv/demo.php:10
 *         0.0028     591552      >=> NULL
 *
 * A trace that starts in the middle of a script has exits from calls that it did not see enter.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "shapes/levels.h"
#include "shapes/script.h"

#define NEWEST_FILE_FORMAT 4

enum line_type {
    LINE_UNKNOWN,
    LINE_VALUE, /* an assignment, or what a call returned */
    LINE_ENTRY,
    LINE_EXIT,
};

struct trace_line {
    uint64_t level;
    int64_t time_ns, bytes;
    struct text function, included, file, line;
    enum frame_kind kind;
};

struct xdebug {
    struct reader *reader;
    struct levels levels;
    struct buffer name;
    struct object metadata;
    uint32_t growth;
    int64_t start_ns, last_ns; /* traces that were appended to one file follow each other */
    int64_t bytes;
    bool is_in_trace, is_for_people;
};

static enum bid bid(const struct probe *probe)
{
    struct text rest = text_trim_start(probe->lines);
    while (text_starts(rest, "Version: ") || text_starts(rest, "File format: ")) {
        text_take_line(&rest);
        rest = text_trim_start(rest);
    }
    return text_starts(rest, "TRACE START [") ? BID_CERTAIN : BID_NONE;
}

static bool parse_gauges(struct text seconds, struct text bytes, struct trace_line *event)
{
    return number_parse_decimal(seconds, SECOND_DECIMALS, &event->time_ns) &&
           number_parse_integer(bytes, &event->bytes);
}

static enum line_type parse_tabbed(struct text line, struct trace_line *event)
{
    if (!number_parse_unsigned(text_take_until(&line, '\t'), &event->level))
        return LINE_UNKNOWN;
    text_take_until(&line, '\t');
    struct text type = text_take_until(&line, '\t');
    if (text_is(type, "R") || text_is(type, "A"))
        return LINE_VALUE;
    struct text seconds = text_take_until(&line, '\t');
    if (!parse_gauges(seconds, text_take_until(&line, '\t'), event))
        return LINE_UNKNOWN;
    if (text_is(type, "1"))
        return LINE_EXIT;
    event->function = text_take_until(&line, '\t');
    event->kind = text_is(text_take_until(&line, '\t'), "1") ? FRAME_INTERPRETED : FRAME_NATIVE;
    event->included = text_take_until(&line, '\t');
    event->file = text_take_until(&line, '\t');
    event->line = text_take_until(&line, '\t');
    return text_is(type, "0") && event->function.size ? LINE_ENTRY : LINE_UNKNOWN;
}

/* "function(arguments) file:line". The name of a closure has a path, which may hold anything. */
static void parse_call(struct text call, struct trace_line *event)
{
    size_t closure_end = text_find(call, "}(");
    size_t open = text_find_byte(call, '(');
    if (closure_end != NOT_FOUND && text_contains(text_head(call, open), "{closure"))
        open = closure_end + 1;
    event->function = text_head(call, open);
    struct text rest = text_after(text_after(call, open), 1);
    event->included = text_head(rest, text_find_last(rest, ") "));
    struct text site = text_after(rest, event->included.size + 2);
    event->file = text_head(site, text_find_last(site, ":"));
    event->line = text_after(site, event->file.size + 1);
}

/* The last line of either form has only the gauges, and is an exit from everything. */
static enum line_type parse_indented(struct text line, struct trace_line *event)
{
    struct text seconds = text_take_word(&line);
    if (text_is(seconds, "=>") || text_is(seconds, ">=>"))
        return LINE_VALUE;
    if (!parse_gauges(seconds, text_take_word(&line), event))
        return LINE_UNKNOWN;
    struct text rest = line;
    int64_t memory_change; /* from xdebug.show_mem_delta */
    if (number_parse_integer(text_take_word(&rest), &memory_change))
        line = rest;
    size_t indentation = text_span(line, is_blank);
    line = text_after(line, indentation);
    event->level = indentation ? (indentation - 1) / 2 : 0;
    if (!line.size || text_starts(line, ">=>"))
        return LINE_EXIT;
    if (!text_drop_prefix(&line, "-> "))
        return LINE_UNKNOWN;
    parse_call(line, event);
    return LINE_ENTRY;
}

static uint32_t frame_of(struct xdebug *xdebug, const struct trace_line *event)
{
    static const char *const includers[] = {"include", "include_once", "require", "require_once",
                                            NULL};
    struct frame_texts texts = {.name = event->function, .kind = event->kind};
    struct text place = text_after(texts.name, text_find(texts.name, "{closure:"));
    xdebug->name.size = 0;
    if (text_drop_prefix(&place, "{closure:")) { /* {closure:/srv/demo.php:11-14} */
        texts.file = text_head(place, text_find_last(place, ":"));
        place = text_after(place, texts.file.size + 1);
        number_parse_integer(text_head(place, text_span(place, is_digit)), &texts.first_line);
        texts.name = TEXT("");
    } else if (event->included.size && text_is_any(texts.name, includers)) {
        texts.file = event->included;
        buffer_add(&xdebug->name, texts.name);
        buffer_add_string(&xdebug->name, "::"); /* as in Xdebug's profiles */
        buffer_add(&xdebug->name, texts.file);
    }
    if (xdebug->name.size)
        texts.name = buffer_text(&xdebug->name);
    return script_frame(xdebug->reader->profile, texts);
}

/* The caller's node, at the line of the call. PHP's own functions have no lines. */
static uint32_t find_caller(struct xdebug *xdebug, const struct trace_line *event)
{
    struct profile *profile = xdebug->reader->profile;
    uint32_t top = nesting_top(&xdebug->levels.nesting);
    int64_t line;
    if (!(profile->keep & KEEP_LINES) || top == ROOT_NODE ||
        !number_parse_integer(event->line, &line) || !frame_position(line))
        return top;
    struct node caller = profile->nodes.at[top];
    struct frame site = profile->frames.at[caller.frame];
    if (site.kind == FRAME_NATIVE)
        return top;
    site.file = profile_string(profile, event->file);
    site.line = frame_position(line);
    return profile_child(profile, caller.parent, profile_intern_frame(profile, site));
}

static void enter(struct xdebug *xdebug, const struct trace_line *event)
{
    struct reader *reader = xdebug->reader;
    if (text_is(event->function, "Fiber->start"))
        reader_lose(reader, "a fiber counts its levels by itself, so its calls and those around "
                            "them may get the wrong callers");
    uint32_t caller = find_caller(xdebug, event);
    uint32_t node = profile_child(reader->profile, caller, frame_of(xdebug, event));
    if (reader_wants_metadata(reader) && event->line.size && !text_is(event->line, "0")) {
        buffer_set(&xdebug->name, event->file);
        buffer_add_byte(&xdebug->name, ':');
        buffer_add(&xdebug->name, event->line);
        object_add_text(&xdebug->metadata, "called_from", buffer_text(&xdebug->name));
    }
    uint32_t cell =
        reader_cell(reader, node, NO_THREAD, object_finish(&xdebug->metadata), reader->input->line);
    levels_enter(&xdebug->levels, event->level, cell, xdebug->last_ns);
}

static void add_event(struct xdebug *xdebug, enum line_type type, const struct trace_line *event)
{
    struct nesting *nesting = &xdebug->levels.nesting;
    if (nesting->open.count && event->bytes > xdebug->bytes)
        profile_add(xdebug->reader->profile, ARRAY_LAST(nesting->open), xdebug->growth,
                    number_subtract_clamped(event->bytes, xdebug->bytes), xdebug->last_ns);
    xdebug->bytes = event->bytes;
    xdebug->last_ns = number_add_clamped(xdebug->start_ns, event->time_ns);
    levels_leave(&xdebug->levels, event->level, xdebug->last_ns);
    if (type == LINE_ENTRY)
        enter(xdebug, event);
}

static void end_trace(struct xdebug *xdebug)
{
    levels_leave(&xdebug->levels, 0, xdebug->last_ns);
    xdebug->start_ns = xdebug->last_ns;
    xdebug->is_in_trace = false;
}

static void read_other_line(struct xdebug *xdebug, struct text line)
{
    struct profile *profile = xdebug->reader->profile;
    if (text_drop_prefix(&line, "TRACE START [")) {
        end_trace(xdebug);
        xdebug->is_in_trace = true;
        profile_add_fact(profile, TEXT("date"), text_take_until(&line, ']'));
    } else if (text_starts(line, "TRACE END")) {
        end_trace(xdebug);
    } else if (text_drop_prefix(&line, "Version: ")) {
        profile_add_fact(profile, TEXT("xdebug version"), line);
    } else if (text_drop_prefix(&line, "File format: ")) {
        int64_t version;
        if (number_parse_integer(line, &version))
            reader_check_version(xdebug->reader, "Xdebug's trace format", version,
                                 NEWEST_FILE_FORMAT);
    } else if (line.size) {
        reader_lose(xdebug->reader, "skipped \"%.*s\", which is no part of a trace",
                    TEXT_ARGS(line));
    }
}

static int read_xdebug(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct xdebug xdebug = {.reader = reader};
    uint32_t time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    nesting_init(&xdebug.levels.nesting, profile, time, profile_calls_metric(profile));
    xdebug.growth = profile_metric(profile, TEXT("memory-growth"), UNIT_BYTES);
    for (struct text line; input_line(reader->input, &line);) {
        struct trace_line event = {0};
        line = text_trim_end(line);
        bool is_indented = is_blank(text_first(line));
        enum line_type type =
            is_indented ? parse_indented(line, &event) : parse_tabbed(line, &event);
        xdebug.is_for_people |= is_indented && type == LINE_ENTRY;
        if (type == LINE_UNKNOWN)
            read_other_line(&xdebug, line);
        else if (type != LINE_VALUE)
            add_event(&xdebug, type, &event);
    }
    if (xdebug.is_in_trace)
        reader_lose(reader, "the trace is cut short; calls that were open end at its last event");
    if (xdebug.is_for_people)
        reader_warn(reader, "this form of trace leaves out returns, so a call may get some of its "
                            "caller's time; record with xdebug.trace_format=1");
    end_trace(&xdebug);
    levels_release(&xdebug.levels);
    buffer_release(&xdebug.name);
    object_release(&xdebug.metadata);
    return 0;
}

const struct format xdebug_format = {
    .name = "xdebug",
    .summary = "Xdebug's function traces of PHP",
    .bid = bid,
    .ends_every_line = true,
    .read = read_xdebug,
};
