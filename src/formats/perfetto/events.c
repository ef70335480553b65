#include "formats/perfetto/events.h"

#include "base/number.h"
#include "formats/perfetto/annotations.h"
#include "formats/perfetto/clocks.h"
#include "formats/perfetto/descriptors.h"

enum {
    EVENT_DELTA_US = 1,
    EVENT_CATEGORY_IIDS = 3,
    EVENT_ANNOTATIONS = 4,
    EVENT_TASK = 5,
    EVENT_LEGACY = 6,
    EVENT_TYPE = 9,
    EVENT_NAME_IID = 10,
    EVENT_TRACK = 11,
    EVENT_ABSOLUTE_US = 16,
    EVENT_CATEGORIES = 22,
    EVENT_NAME = 23,
    EVENT_LOCATION = 33,
    EVENT_LOCATION_IID = 34,
    TYPE_SLICE_BEGIN = 1,
    TYPE_SLICE_END = 2,
    LEGACY_NAME_IID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION_US = 3,
    LEGACY_UNSCOPED_ID = 6,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_PID = 18,
    LEGACY_TID = 19,
    TASK_POSTED_FROM_IID = 1,
    LOCATION_FILE = 2,
    LOCATION_FUNCTION = 3,
    LOCATION_LINE = 4,
};

struct track_event {
    int64_t time_ns;
    uint64_t type;
    uint32_t name, category; /* strings; of several categories, the first */
    struct field track;
    struct text legacy, location;
};

static void remember_task(struct perfetto *trace, struct text task)
{
    struct message message;
    perfetto_unpack(trace, task, &message);
    perfetto_unpack(
        trace,
        perfetto_message(trace, TABLE_SOURCE_LOCATIONS, message.at[TASK_POSTED_FROM_IID].value),
        &message);
    object_add_text(&trace->metadata, "posted from", message.at[LOCATION_FUNCTION].bytes);
    object_add_text(&trace->metadata, "posted from file", message.at[LOCATION_FILE].bytes);
}

static void read_field(struct perfetto *trace, struct track_event *event, const struct field *field)
{
    struct profile *profile = trace->reader->profile;
    struct cursor values = protobuf_values(field);
    switch (field->number) {
    case EVENT_TYPE:
        event->type = field->value;
        break;
    case EVENT_TRACK:
        event->track = *field;
        break;
    case EVENT_NAME:
        event->name = profile_string(profile, field->bytes);
        break;
    case EVENT_NAME_IID:
        event->name = perfetto_string(trace, TABLE_EVENT_NAMES, field->value);
        break;
    case EVENT_CATEGORIES:
        if (!event->category)
            event->category = profile_string(profile, field->bytes);
        break;
    case EVENT_CATEGORY_IIDS:
        if (!event->category)
            event->category = perfetto_string(trace, TABLE_CATEGORIES, cursor_varint(&values));
        break;
    case EVENT_LOCATION:
        event->location = field->bytes;
        break;
    case EVENT_LOCATION_IID:
        event->location = perfetto_message(trace, TABLE_SOURCE_LOCATIONS, field->value);
        break;
    case EVENT_DELTA_US:
        event->time_ns = perfetto_legacy_time(trace->sequence->last_us += field->value);
        break;
    case EVENT_ABSOLUTE_US:
        event->time_ns = perfetto_legacy_time(field->value);
        break;
    case EVENT_LEGACY:
        event->legacy = field->bytes;
        break;
    default:
        break;
    }
}

static uint32_t read_metadata(struct perfetto *trace, struct text event)
{
    struct field field;
    bool has_task = false;
    if (!reader_wants_metadata(trace->reader))
        return 0;
    for (struct cursor fields = cursor_over(event); perfetto_next(trace, &fields, &field);) {
        if (field.number == EVENT_ANNOTATIONS)
            perfetto_annotate(trace, field.bytes);
        else if (field.number == EVENT_TASK && !has_task)
            remember_task(trace, field.bytes);
        has_task |= field.number == EVENT_TASK;
    }
    return profile_string(trace->reader->profile, object_finish(&trace->metadata));
}

/* A slice's line is the one that opened it. */
static uint32_t read_frame(struct perfetto *trace, const struct track_event *event)
{
    struct profile *profile = trace->reader->profile;
    uint32_t name = event->name ? event->name : profile_string(profile, TEXT("(unnamed)"));
    if (!event->location.size || !(profile->keep & KEEP_SOURCE))
        return profile_plain_frame(profile, name, event->category);
    struct message location;
    perfetto_unpack(trace, event->location, &location);
    return profile_frame(profile,
                         &(struct frame_texts){.name = profile_text(profile, name),
                                               .file = location.at[LOCATION_FILE].bytes,
                                               .line = (int64_t)location.at[LOCATION_LINE].value,
                                               .module = profile_text(profile, event->category)});
}

/* `phase` is as in the Trace Event format. Only its events pair by name. */
static void add_slice(struct perfetto *trace, const struct track_event *event, struct text bytes,
                      uint32_t track, char phase, int64_t duration_ns)
{
    if (event->time_ns == NO_TIME) {
        reader_lose(trace->reader, "skipped a slice without a time stamp");
        return;
    }
    struct held_slice slice = {.start_ns = event->time_ns,
                               .end_ns = number_add_clamped(event->time_ns, duration_ns),
                               .frame = phase == 'E' ? NO_ID : read_frame(trace, event),
                               .metadata = read_metadata(trace, bytes),
                               .position = trace->position,
                               .name = event->type ? 0 : event->name};
    if (phase == 'B')
        tracks_begin(&trace->tracks, track, slice);
    else if (phase == 'E')
        tracks_end(&trace->tracks, track, slice);
    else
        tracks_add(&trace->tracks, track, slice);
}

static uint32_t find_async_track(struct perfetto *trace, const struct track_event *event,
                                 const struct message *legacy, uint32_t thread)
{
    /* Until the end, a described thread is two steps below its process. */
    uint32_t process = thread;
    for (int steps = 0; steps < 2 && trace->tracks.list.at[process].parent != NO_ID; steps++)
        process = trace->tracks.list.at[process].parent;
    uint64_t key[] = {event->category, legacy->at[LEGACY_UNSCOPED_ID].value,
                      legacy->at[LEGACY_GLOBAL_ID].value, legacy->at[LEGACY_LOCAL_ID].value,
                      legacy->at[LEGACY_LOCAL_ID].number ? process : NO_ID};
    struct text category = profile_text(trace->reader->profile, event->category);
    return tracks_find_async(&trace->tracks, (struct text){(char *)key, sizeof key}, category,
                             process);
}

/* Chrome's older macros wrap an event of the Trace Event format. False if it is no slice. */
static bool add_legacy_event(struct perfetto *trace, struct track_event *event, struct text bytes)
{
    struct message legacy;
    perfetto_unpack(trace, event->legacy, &legacy);
    if (!event->name)
        event->name = perfetto_string(trace, TABLE_EVENT_NAMES, legacy.at[LEGACY_NAME_IID].value);
    uint32_t track = event->track.value ? perfetto_track(trace, event->track.value)
                                        : perfetto_default_track(trace);
    if (legacy.at[LEGACY_PID].number && legacy.at[LEGACY_TID].number)
        track = perfetto_thread(trace, (int64_t)legacy.at[LEGACY_PID].value,
                                (int64_t)legacy.at[LEGACY_TID].value);
    uint64_t phase = legacy.at[LEGACY_PHASE].value;
    uint64_t duration_us = legacy.at[LEGACY_DURATION_US].value;
    if (phase == 'B' || phase == 'E' || phase == 'X')
        add_slice(trace, event, bytes, track, (char)phase,
                  duration_us > INT64_MAX ? 0 : perfetto_legacy_time(duration_us));
    else if (phase == 'b' || phase == 'S')
        add_slice(trace, event, bytes, find_async_track(trace, event, &legacy, track), 'B', 0);
    else if (phase == 'e' || phase == 'F')
        add_slice(trace, event, bytes, find_async_track(trace, event, &legacy, track), 'E', 0);
    else
        return false;
    return true;
}

void perfetto_add_event(struct perfetto *trace, struct text bytes)
{
    struct track_event event = {.time_ns = trace->time_ns};
    struct field field;
    for (struct cursor fields = cursor_over(bytes); perfetto_next(trace, &fields, &field);)
        read_field(trace, &event, &field);
    if (event.type == TYPE_SLICE_BEGIN || event.type == TYPE_SLICE_END)
        add_slice(trace, &event, bytes,
                  event.track.number ? perfetto_track(trace, event.track.value)
                                     : perfetto_default_track(trace),
                  event.type == TYPE_SLICE_BEGIN ? 'B' : 'E', 0);
    else if (event.type || !add_legacy_event(trace, &event, bytes))
        tracks_leave_out(&trace->tracks);
}
