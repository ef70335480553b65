/* What is gathered of a trace while it is read, and the members of the event at hand. */
#ifndef PROF_CHROME_TRACE_H
#define PROF_CHROME_TRACE_H

#include "formats/chrome_trace/event.h"
#include "shapes/slices/tracks.h"
#include "shapes/v8_nodes.h"

/* The samples of one ProfileChunk event. */
struct chunk {
    int64_t time_ns;
    size_t first, count;
};

/* Who asked for a CPU profile. Of two that ran together, DevTools shows the one listed first. */
enum recording_source {
    SOURCE_INTERNAL,
    SOURCE_INSPECTOR,
    SOURCE_OTHER,
};

/*
 * One of V8's CPU profiles. Until the end, a sample's time is the delta from the one before, and
 * its weight is its line.
 */
struct v8_recording {
    struct v8_nodes nodes;
    struct samples samples;
    ARRAY(struct chunk) chunks;
    int64_t start_ns; /* or NO_TIME */
    uint32_t track;
    enum recording_source source;
};

/* What stackFrames says of one id, for PerfView's export: strings. */
struct exported_frame {
    uint32_t name, module;
};

struct chrome_trace {
    struct reader *reader;
    struct tracks tracks;
    struct trace_event event;
    uint32_t position; /* of the event at hand */
    int time_decimals;
    size_t fact_depth;
    struct buffer key;
    struct buffer last_pid, last_tid, last_category;
    uint32_t last_thread, last_module; /* what those stand for */
    struct object metadata;

    bool is_object, is_own, lacks_clock, is_clang, is_perfview, has_slices;
    ARRAY(struct pause) pauses; /* with tracks for threads */

    struct pool frame_ids;
    struct links stack_frames;             /* by the id in `frame_ids` */
    ARRAY(struct exported_frame) exported; /* by link */
    ARRAY(struct samples) samples;         /* by track */
    bool has_weights;

    struct pool recording_ids;
    ARRAY(struct v8_recording) recordings;
};

/* An id that went through a tool with only floating-point numbers is still the same id. */
static inline struct text chrome_id(struct text written)
{
    text_drop_suffix(&written, ".0");
    return written;
}

/* Builds a key from the members of the event at hand, in `trace->key`. */
struct text chrome_key(struct chrome_trace *trace, char kind, const enum event_member *members,
                       size_t count);

/* The track of the event's process, or of its thread. */
uint32_t chrome_process(struct chrome_trace *trace);
uint32_t chrome_thread(struct chrome_trace *trace);

/* The event's time, or NO_TIME. */
int64_t chrome_time(const struct chrome_trace *trace, enum event_member member);

/* Whether a member is as in the event before, which `last` remembers. */
bool chrome_repeats(struct chrome_trace *trace, enum event_member member, struct buffer *last);

#endif
