/*
 * The Trace Event format, of Chrome, Node.js, clang, PyTorch, Hermes, PerfView and many more:
 * https://docs.google.com/document/d/1CvAClvFfyA5R-PhYUmn5OOQtYMH4h6I0nSsKchNAySU
 *
 *     {"traceEvents":[
 *     {"ph":"B","name":"load","pid":7,"tid":7,"ts":100,"args":{"file":"a.txt"}},
 *     {"ph":"X","name":"parse","pid":7,"tid":7,"ts":120,"dur":30.5},
 *     {"ph":"E","pid":7,"tid":7,"ts":200}]}
 *
 * The array may stand alone, and then need not be closed. Times are microseconds. Events come in
 * any order, and so may the names of their threads. Samples, slices and async slices cover the same
 * time over again, so each kind has its own metric, and the first kind present is `time`.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/chrome_trace/recordings.h"
#include "formats/chrome_trace/samples.h"
#include "formats/chrome_trace/slices.h"
#include "formats/chrome_trace/write.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/dotnet/names.h"
#include "shapes/stored.h"
#include "shapes/stretches.h"

static int take_event_token(void *state, const struct json *token)
{
    struct chrome_trace *trace = state;
    if (event_add_token(&trace->event, token)) {
        trace->position += trace->position < UINT32_MAX;
        chrome_add_event(trace);
    }
    return held_check(trace->reader, trace->event.filled_bytes, "values of an event");
}

static int take_sample_token(void *state, const struct json *token)
{
    struct chrome_trace *trace = state;
    if (event_add_token(&trace->event, token) && !chrome_add_sample(trace))
        reader_lose(trace->reader, "skipped a sample without a stack");
    return held_check(trace->reader, trace->event.filled_bytes, "values of an event");
}

static int take_stack_frame(void *state, const struct json *frame)
{
    chrome_add_stack_frame(state, frame);
    return 0;
}

static int take_fact_token(void *state, const struct json *token)
{
    struct chrome_trace *trace = state;
    if (!trace->fact_depth)
        profile_add_fact(trace->reader->profile, token->key, token->text);
    trace->fact_depth += token->type == JSON_ARRAY || token->type == JSON_OBJECT;
    trace->fact_depth -= token->type == JSON_END;
    return 0;
}

static int take_system_trace(void *state, const struct json *text)
{
    if (text->text.size)
        reader_lose(((struct chrome_trace *)state)->reader,
                    "skipped systemTraceEvents, which is the kernel's own trace");
    return 0;
}

static int take_header(void *state, const struct json *header)
{
    struct chrome_trace *trace = state;
    struct profile *profile = trace->reader->profile;
    int64_t decimals = json_integer(json_get(header, "decimals"), 0);
    struct scaled_unit unit;
    if (json_integer(json_get(header, "version"), 0) > CHROME_TRACE_VERSION)
        return reader_fail(trace->reader, "a newer prof wrote this trace; update this one");
    if (!unit_parse(json_text(json_get(header, "unit")), &unit) || decimals < 0 ||
        decimals > MAX_DECIMALS || trace->is_own)
        return reader_fail(trace->reader, "the \"prof\" header is damaged; convert the file again");
    if (trace->position)
        return reader_fail(trace->reader, "the \"prof\" header says how to read the events, so it "
                                          "must come before them; `jq -S` puts it there");
    profile->metric = profile_metric(profile, json_text(json_get(header, "metric")), unit.base);
    profile_refine_metric(profile, profile->metric, (int)decimals);
    stored_assume_meanings(profile);
    stored_read_meaning(profile, profile->metric, header);
    trace->time_decimals = chrome_time_decimals(&profile->metrics.at[profile->metric]);
    trace->lacks_clock = !json_is_true(json_get(header, "clock"));
    profile->is_order_lost = json_is_true(json_get(header, "sorted"));
    trace->is_own = true;
    return 0;
}

static int open_document(void *state, const struct json *token)
{
    ((struct chrome_trace *)state)->is_object = token->type == JSON_OBJECT;
    return 0;
}

struct exported_stack {
    const struct chrome_trace *trace;
    struct perfview_names names;
    uint32_t *labels; /* by link, plus one; 0 until first needed */
    ARRAY(struct perfview_place) places;
};

static uint32_t place_exported(void *context, const struct held_slice *slice, size_t depth)
{
    struct exported_stack *stack = context;
    const struct profile *profile = stack->trace->reader->profile;
    struct exported_frame frame = stack->trace->exported.at[slice->frame];
    uint32_t *label = &stack->labels[slice->frame];
    if (!*label)
        *label = 1 + perfview_label(&stack->names, profile_text(profile, frame.module),
                                    profile_text(profile, frame.name));
    struct perfview_place place = perfview_descend(
        &stack->names, depth ? stack->places.at[depth - 1] : PERFVIEW_ROOT, *label - 1);
    stack->places.count = depth;
    ARRAY_PUSH(stack->places, place);
    return perfview_cell(&stack->names, place, slice->position);
}

/* PerfView's slices are runs of samples, and its stacks hold threads and states as frames. */
static void nest_export(struct chrome_trace *trace, struct nest_options options)
{
    struct exported_stack stack = {.trace = trace,
                                   .names.reader = trace->reader,
                                   .labels = memory_new(trace->exported.count, sizeof(uint32_t))};
    if (options.metric != NO_ID)
        profile_mark_sampled(trace->reader->profile, options.metric, NO_ID);
    options.place = place_exported;
    options.context = &stack;
    tracks_nest(&trace->tracks, &options);
    perfview_names_release(&stack.names);
    free(stack.labels);
    ARRAY_RELEASE(stack.places);
}

/* `time` if that is still free. */
static uint32_t slice_metric(struct chrome_trace *trace, bool is_async)
{
    struct profile *profile = trace->reader->profile;
    if (!tracks_have_slices(&trace->tracks, is_async))
        return NO_ID;
    if (profile_find_metric(profile, TEXT("time")) == NO_ID)
        return profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    if (!trace->reader->options->metric && is_async)
        reader_warn(trace->reader, "the trace also has async slices; `--metric async` shows them");
    else if (!trace->reader->options->metric)
        reader_warn(trace->reader, "the trace has slices as well as samples; `--metric slices` "
                                   "shows them");
    return profile_metric(profile, is_async ? TEXT("async") : TEXT("slices"), UNIT_NANOSECONDS);
}

static void finish(struct chrome_trace *trace)
{
    struct profile *profile = trace->reader->profile;
    struct track *tracks = trace->tracks.list.at;
    for (size_t i = 0; i < trace->tracks.list.count; i++)
        if (tracks[i].parent != NO_ID)
            tracks[i].process = tracks[tracks[i].parent].process;
    for (size_t i = 0; i < trace->pauses.count; i++) {
        struct pause pause = trace->pauses.at[i];
        profile_add_pause(profile, tracks_thread(&trace->tracks, pause.thread), pause.start_ns,
                          pause.end_ns, profile_text(profile, pause.reason));
    }
    chrome_finish_recordings(trace);
    chrome_finish_samples(trace);

    struct nest_options options = {.calls_metric = NO_ID,
                                   .lacks_clock = trace->lacks_clock,
                                   .has_children_first = trace->is_clang};
    options.metric = trace->is_own ? profile->metric : slice_metric(trace, false);
    options.async_metric = trace->is_own ? profile->metric : slice_metric(trace, true);
    if (trace->has_slices && !trace->is_own && !trace->is_perfview)
        options.calls_metric = profile_calls_metric(profile);
    if (trace->is_perfview)
        nest_export(trace, options);
    else
        tracks_nest(&trace->tracks, &options);
    if (options.metric != NO_ID)
        stretches_split(profile, options.metric);
    if (trace->is_own && !profile->cells.count) /* it was written from a metric of all zeros */
        profile_cell(profile, ROOT_NODE, NO_THREAD);
    if (!profile->metrics.count)
        profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
}

static void release(struct chrome_trace *trace)
{
    tracks_release(&trace->tracks);
    event_release(&trace->event);
    buffer_release(&trace->key);
    buffer_release(&trace->last_pid);
    buffer_release(&trace->last_tid);
    buffer_release(&trace->last_category);
    object_release(&trace->metadata);
    ARRAY_RELEASE(trace->pauses);
    chrome_release_recordings(trace);
    chrome_release_samples(trace);
}

static int read_trace(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"", .open = open_document},
        {"prof", .take = take_header},
        {"otherData/*", .token = take_fact_token},
        {"metadata/*", .token = take_fact_token},
        {"systemTraceEvents", .token = take_system_trace},
        {"stackFrames/*", .take = take_stack_frame},
        {"samples/[]", .token = take_sample_token},
        {"traceEvents/[]", .token = take_event_token},
        {"[]", .token = take_event_token},
    };
    struct chrome_trace trace = {
        .reader = reader,
        .tracks.reader = reader,
        .event.wants_all_args = reader->profile->keep & (KEEP_METADATA | KEEP_SOURCE),
        .time_decimals = MICROSECOND_DECIMALS,
        .last_thread = NO_ID,
    };
    enum json_result result = json_read(reader->input, routes, COUNT_OF(routes), &trace,
                                        JSON_MAY_END_EARLY | JSON_MAY_HAVE_LAST_COMMA);
    if (result == JSON_CUT_SHORT && (trace.is_object || trace.event.depth))
        reader_lose(reader, "the trace is cut short; the events before this point were read");
    reader->input = NULL; /* what is told from here on names an event, not an offset */
    bool has_failed = result == JSON_FAILED || reader->error->failed;
    if (!has_failed)
        finish(&trace);
    release(&trace);
    return has_failed ? -1 : 0;
}

const struct format chrome_trace_format = {
    .name = "chrome-trace",
    .summary = "Trace Event JSON: DevTools, clang, PyTorch, Hermes and more",
    .json_marks = (const char *const[]){"traceEvents", "[]/ph", "displayTimeUnit", "stackFrames",
                                        "samples/[]/sf", NULL},
    .read = read_trace,
    .write = chrome_write,
    .keep = KEEP_ALL & ~KEEP_ADDRESSES,
};
