/* What the parts of the Trace Event reader and writer share. */
#ifndef PROF_CHROME_TRACE_H
#define PROF_CHROME_TRACE_H

#include "formats/chrome_trace/event.h"
#include "formats/format.h"
#include "shapes/slices/tracks.h"
#include "shapes/v8_nodes.h"

/* Of the "prof" header in the files that prof writes. */
#define CHROME_TRACE_VERSION 1

/* How many decimals a time in such a file has: a count or a byte is shown as a microsecond. */
static inline int chrome_time_decimals(const struct metric *metric)
{
    return metric->decimals + (metric->unit == UNIT_NANOSECONDS ? 3 : 0);
}

/* The samples of one ProfileChunk event. */
struct chunk {
    int64_t time_ns;
    size_t first, count;
};

/* One of V8's CPU profiles. Until the end, a sample's time is the delta from the one before. */
struct recording {
    struct v8_nodes nodes;
    ARRAY(struct sample) samples;
    ARRAY(struct chunk) chunks;
    int64_t start_ns; /* or NO_TIME */
    uint32_t track;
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
    struct buffer key, scratch;
    struct buffer last_pid, last_tid, last_category;
    uint32_t last_thread, last_module; /* what those stand for */
    struct object metadata;

    bool is_object, is_own, lacks_clock, is_clang, is_perfview, has_slices;
    ARRAY(struct pause) pauses; /* with tracks for threads */

    struct pool frame_ids;
    struct links stack_frames;             /* by the id in `frame_ids` */
    ARRAY(struct exported_frame) exported; /* by link */
    ARRAY(struct sample) samples;
    bool has_weights;

    struct pool recording_ids;
    ARRAY(struct recording) recordings;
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

/* The track of the event's thread. */
uint32_t chrome_thread(struct chrome_trace *trace);

/* The event's time, or NO_TIME. */
int64_t chrome_time(const struct chrome_trace *trace, enum event_member member);

void chrome_add_event(struct chrome_trace *trace);

/* The link of an id in stackFrames. */
uint32_t chrome_find_stack_frame(struct chrome_trace *trace, struct text id);
void chrome_add_stack_frame(struct chrome_trace *trace, const struct json *frame);

/* The event at hand as a sample, or as a part of a CPU profile. False if it is none. */
bool chrome_add_sample(struct chrome_trace *trace);
bool chrome_add_cpu_profile(struct chrome_trace *trace);

/* Adds the samples of both kinds to the profile. */
void chrome_finish_samples(struct chrome_trace *trace);
void chrome_release_samples(struct chrome_trace *trace);

int chrome_write(struct writer *writer);

#endif
