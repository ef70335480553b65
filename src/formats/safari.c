/*
 * A timeline exported from Safari's Web Inspector. WebKit writes it in
 * Source/WebInspectorUI/UserInterface/Models/TimelineRecording.js.
 *
 *     {"version": 1, "recording": {
 *         "sampleStackTraces": [{"timestamp": 4.51, "stackFrames": [
 *             {"name": "draw", "url": "https://example.com/a.js", "line": 20}, ...]}, ...],
 *         "sampleDurations": [0.0015, ...]}}
 *
 * Traps: times are seconds, and a sample's is when it ends. Frames are innermost first. Their
 * "line" is where the function is declared; "expressionLocation" is where it ran. Versions
 * that profile workers have "samples": [{"target", "stackTraces", "durations"}] instead.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/sampled.h"
#include "shapes/script.h"

#define NEWEST_VERSION 1

struct stack_trace {
    int64_t end_ns;
    uint32_t node;
};

/* The samples of one page or worker wait here for their durations. */
struct safari_target {
    struct reader *reader;
    ARRAY(struct stack_trace) samples;
    ARRAY(int64_t) durations_ns;
    uint32_t thread;
    int64_t targets;
    ARRAY(uint32_t) frames;
};

static uint32_t read_frame(struct safari_target *timeline, const struct json *frame)
{
    const struct json *expression = json_get(frame, "expressionLocation");
    struct frame_texts texts = {.name = json_text(json_get(frame, "name")),
                                .file = json_text(json_get(frame, "url")),
                                .first_line = json_integer(json_get(frame, "line"), 0),
                                .first_column = json_integer(json_get(frame, "column"), 0),
                                .line = json_integer(json_get(expression, "line"), 0),
                                .column = json_integer(json_get(expression, "column"), 0)};
    return script_frame(timeline->reader->profile, texts);
}

static int take_stack_trace(void *state, const struct json *trace)
{
    struct safari_target *timeline = state;
    struct stack_trace sample;
    timeline->frames.count = 0;
    JSON_FOR_EACH (item, json_get(trace, "stackFrames")) {
        uint32_t frame = read_frame(timeline, item);
        ARRAY_PUSH(timeline->frames, frame);
    }
    sample.node = profile_reversed_stack(timeline->reader->profile, ROOT_NODE, timeline->frames.at,
                                         timeline->frames.count);
    if (!json_decimal(json_get(trace, "timestamp"), SECOND_DECIMALS, &sample.end_ns))
        sample.end_ns = NO_TIME;
    ARRAY_PUSH(timeline->samples, sample);
    return held_check(timeline->reader, HELD_BYTES(timeline->samples), "samples");
}

static int take_duration(void *state, const struct json *duration)
{
    struct safari_target *timeline = state;
    int64_t ns;
    if (!json_decimal(duration, SECOND_DECIMALS, &ns) || ns < 0)
        return reader_fail(timeline->reader, "a sample's duration is not a number of seconds");
    ARRAY_PUSH(timeline->durations_ns, ns);
    return held_check(timeline->reader, HELD_BYTES(timeline->durations_ns), "samples");
}

static int take_target(void *state, const struct json *target)
{
    struct safari_target *timeline = state;
    struct text name = json_text(json_get(target, "name"));
    if (!name.size)
        name = json_text(json_get(target, "type"));
    timeline->thread =
        profile_thread(timeline->reader->profile, UNKNOWN_PID, ++timeline->targets, name, TEXT(""));
    return 0;
}

static int add_samples(void *state)
{
    struct safari_target *timeline = state;
    struct profile *profile = timeline->reader->profile;
    uint32_t samples = profile_samples_metric(profile, TEXT("samples"));
    uint32_t time = NO_ID;
    if (timeline->durations_ns.count)
        time = samples_time_metric(profile);
    if (timeline->durations_ns.count != timeline->samples.count)
        reader_lose(timeline->reader, "there are %zu samples but %zu durations",
                    timeline->samples.count, timeline->durations_ns.count);
    for (size_t i = 0; i < timeline->samples.count; i++) {
        struct stack_trace sample = timeline->samples.at[i];
        int64_t ns = i < timeline->durations_ns.count ? timeline->durations_ns.at[i] : 0;
        int64_t start_ns =
            sample.end_ns == NO_TIME ? NO_TIME : number_subtract_clamped(sample.end_ns, ns);
        uint32_t cell = profile_cell(profile, sample.node, timeline->thread);
        profile_add(profile, cell, samples, 1, start_ns);
        if (ns)
            profile_add(profile, cell, time, ns, start_ns);
    }
    timeline->samples.count = timeline->durations_ns.count = 0;
    timeline->thread = NO_THREAD;
    return 0;
}

static int take_name(void *state, const struct json *name)
{
    profile_add_fact(((struct safari_target *)state)->reader->profile, TEXT("name"), name->text);
    return 0;
}

static int take_version(void *state, const struct json *version)
{
    reader_check_version(((struct safari_target *)state)->reader, "Safari's timeline format",
                         json_integer(version, 0), NEWEST_VERSION);
    return 0;
}

static int read_safari(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"version", .take = take_version},
        {"recording", .close = add_samples},
        {"recording/displayName", .take = take_name},
        {"recording/sampleStackTraces/[]", .take = take_stack_trace},
        {"recording/sampleDurations/[]", .take = take_duration},
        {"recording/samples/[]", .close = add_samples},
        {"recording/samples/[]/target", .take = take_target},
        {"recording/samples/[]/stackTraces/[]", .take = take_stack_trace},
        {"recording/samples/[]/durations/[]", .take = take_duration},
    };
    struct safari_target timeline = {.reader = reader};
    int status = json_read(reader->input, routes, COUNT_OF(routes), &timeline, 0);
    if (status == 0 && !reader->profile->cells.count) {
        samples_time_metric(reader->profile);
        reader_warn(reader,
                    "Safari takes samples only with the \"JavaScript & Events\" timeline on");
    }
    ARRAY_RELEASE(timeline.samples);
    ARRAY_RELEASE(timeline.durations_ns);
    ARRAY_RELEASE(timeline.frames);
    return status;
}

const struct format safari_format = {
    .name = "safari",
    .summary = "Safari Web Inspector timeline",
    .json_marks = (const char *const[]){"recording/instrumentTypes", "recording/discontinuities",
                                        "recording/sampleStackTraces", "recording/sampleDurations",
                                        "recording/samples/[]/stackTraces", NULL},
    .read = read_safari,
};
