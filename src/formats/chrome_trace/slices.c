#include "formats/chrome_trace/slices.h"

#include "base/number.h"
#include "formats/chrome_trace/recordings.h"
#include "formats/chrome_trace/samples.h"
#include "shapes/stored.h"

/* Async events nest when they share a category and an id. The older S and F do not nest. */
static uint32_t find_async_track(struct chrome_trace *trace, bool is_nestable)
{
    enum event_member members[6] = {EVENT_CATEGORY, EVENT_SCOPE, EVENT_ID, EVENT_LOCAL_ID};
    size_t count = 4;
    if (!event_text(&trace->event, EVENT_ID).size)
        members[count++] = EVENT_PID;
    if (!is_nestable)
        members[count++] = EVENT_NAME;
    uint32_t process = chrome_process(trace);
    return tracks_find_async(&trace->tracks,
                             chrome_key(trace, is_nestable ? 'b' : 'S', members, count),
                             event_text(&trace->event, EVENT_CATEGORY), process);
}

static void add_metadata(struct chrome_trace *trace)
{
    struct profile *profile = trace->reader->profile;
    struct text kind = event_text(&trace->event, EVENT_NAME);
    const struct json *args = event_args(&trace->event);
    uint32_t name = profile_string(profile, json_text(json_get(args, "name")));
    if (text_is(kind, "process_name")) {
        uint32_t id = chrome_process(trace);
        trace->tracks.list.at[id].process = name;
    } else if (text_is(kind, "thread_name")) {
        uint32_t id = chrome_thread(trace);
        struct track *track = &trace->tracks.list.at[id];
        track->name = name;
        track->pid = json_integer(json_get(args, "prof.pid"), track->pid);
        track->tid = json_integer(json_get(args, "prof.tid"), track->tid);
    }
}

/* prof gives a frame's source in args. py-spy and React Native give the line that ran. */
static bool read_source(struct chrome_trace *trace, struct frame_texts *frame)
{
    const struct json *args = event_args(&trace->event);
    if (trace->is_own) {
        stored_read_frame(frame, args, STORED_PREFIXED);
        return true;
    }
    frame->line = json_integer(json_get(args, "line"), 0);
    const struct json *file = frame->line > 0 ? json_get(args, "filename") : NULL;
    if (frame->line > 0 && !file)
        file = json_get(args, "url");
    frame->file = json_text(file);
    return file;
}

static uint32_t read_frame(struct chrome_trace *trace, uint32_t name)
{
    struct profile *profile = trace->reader->profile;
    if (trace->is_perfview) { /* the module comes later, in stackFrames */
        struct text id = event_text(&trace->event, EVENT_STACK_FRAME);
        uint32_t link = chrome_find_stack_frame(trace, id.size ? id : profile_text(profile, name));
        trace->exported.at[link].name = name;
        return link;
    }
    if (!name && !trace->is_own)
        name = profile_string(profile, TEXT("(unnamed)"));
    if (!(profile->keep & KEEP_SOURCE))
        return profile_plain_frame(profile, name, 0);
    if (!chrome_repeats(trace, EVENT_CATEGORY, &trace->last_category))
        trace->last_module = profile_string(profile, buffer_text(&trace->last_category));
    struct frame_texts frame = {.name = profile_text(profile, name),
                                .module = profile_text(profile, trace->last_module)};
    return read_source(trace, &frame) ? profile_frame(profile, &frame)
                                      : profile_plain_frame(profile, name, trace->last_module);
}

static uint32_t read_metadata(struct chrome_trace *trace)
{
    if (!reader_wants_metadata(trace->reader))
        return 0;
    JSON_FOR_EACH (member, event_args(&trace->event))
        if (!text_starts(member->key, "prof."))
            json_format(object_key(&trace->metadata, member->key), member);
    return profile_string(trace->reader->profile, object_finish(&trace->metadata));
}

/* clang ends its trace with a sum for each name, drawn as a slice on a thread of its own. */
static bool is_clang_total(const struct chrome_trace *trace)
{
    return !trace->is_own && text_starts(event_text(&trace->event, EVENT_NAME), "Total ") &&
           json_get(event_args(&trace->event), "avg ms");
}

static int64_t read_duration(const struct chrome_trace *trace)
{
    int64_t duration = chrome_time(trace, EVENT_DURATION);
    return duration != NO_TIME ? duration : chrome_time(trace, EVENT_THREAD_DURATION);
}

static void add_slice(struct chrome_trace *trace, char phase, uint32_t track)
{
    struct held_slice slice = {.start_ns = chrome_time(trace, EVENT_TIME),
                               .position = trace->position};
    if (slice.start_ns == NO_TIME) {
        reader_lose(trace->reader, "skipped an event whose \"ts\" is no time in microseconds");
        return;
    }
    if (!trace->has_slices)
        trace->is_perfview = !trace->is_own &&
                             text_is(event_text(&trace->event, EVENT_CATEGORY), "sampleEvent") &&
                             event_text(&trace->event, EVENT_STACK_FRAME).size;
    trace->has_slices = true;
    slice.name = profile_string(trace->reader->profile, event_text(&trace->event, EVENT_NAME));
    slice.metadata = read_metadata(trace);
    if (phase == 'E') {
        tracks_end(&trace->tracks, track, slice);
        return;
    }
    slice.frame = read_frame(trace, slice.name);
    /* A complete event that was still running when the trace stopped has no duration, or -1. */
    int64_t duration = phase == 'X' ? read_duration(trace) : NO_TIME;
    slice.end_ns = duration < 0 ? NO_TIME : number_add_clamped(slice.start_ns, duration);
    if (phase == 'B')
        tracks_begin(&trace->tracks, track, slice);
    else
        tracks_add(&trace->tracks, track, slice);
}

static void add_pause(struct chrome_trace *trace)
{
    int64_t start = chrome_time(trace, EVENT_TIME);
    int64_t length = json_integer(json_get(event_args(&trace->event), "nanoseconds"), 0);
    struct pause pause = {
        start, number_add_clamped(start, length), chrome_thread(trace),
        profile_string(trace->reader->profile, event_text(&trace->event, EVENT_NAME))};
    ARRAY_PUSH(trace->pauses, pause);
}

void chrome_add_event(struct chrome_trace *trace)
{
    char phase = text_first(event_text(&trace->event, EVENT_PHASE));
    switch (phase) {
    case 'X':
    case 'B':
    case 'E':
        if (is_clang_total(trace))
            trace->is_clang = true;
        else
            add_slice(trace, phase, chrome_thread(trace));
        break;
    case 'b':
    case 'S':
        add_slice(trace, 'B', find_async_track(trace, phase == 'b'));
        break;
    case 'e':
    case 'F':
        add_slice(trace, 'E', find_async_track(trace, phase == 'e'));
        break;
    case 'M':
        add_metadata(trace);
        break;
    case '\0': /* many writers close their array with {}, to follow the last comma */
        if (trace->event.texts.size)
            reader_lose(trace->reader, "skipped an event without \"ph\"");
        break;
    default:
        if (trace->is_own && text_is(event_text(&trace->event, EVENT_CATEGORY), "pause"))
            add_pause(trace);
        else if (!chrome_add_cpu_profile(trace) && !(phase == 'P' && chrome_add_sample(trace)))
            tracks_leave_out(&trace->tracks);
    }
}
