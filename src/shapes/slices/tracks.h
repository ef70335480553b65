/*
 * The slices of a trace, held by track until all are known, then sorted and nested.
 *
 * Events may come in any order. An end closes the innermost open slice of its name, or of any name
 * if it has none; a slice that is never closed lasts to the last time on its track. Of slices that
 * start together the longer is outside, and then the one that came first.
 */
#ifndef PROF_TRACKS_H
#define PROF_TRACKS_H

#include "reader/reader.h"

struct held_slice {
    int64_t start_ns, end_ns;
    uint32_t frame;
    uint32_t metadata; /* a string, or 0 */
    uint32_t position; /* the event's number */
    union {
        uint32_t name;      /* a string: what a begin and its end have in common */
        uint32_t closed_by; /* once they are paired: the end's place among the track's marks */
    };
};

struct slices {
    struct held_slice *at;
    size_t count, capacity;
};

struct track {
    int64_t pid, tid;       /* or UNKNOWN_PID */
    uint32_t name, process; /* strings */
    uint32_t parent;        /* a track, or NO_ID; for the reader's own use */
    uint32_t thread;        /* NO_ID until it is first needed */
    bool is_floating;       /* it is no thread, and takes a free lane among those of its name */
    bool is_async;          /* it overlaps the work of threads, so it has a metric of its own */
    struct slices marks;    /* begins and ends */
    struct slices complete;
    int64_t first_ns, last_ns;
};

/* Set `reader`, and leave the rest zero. */
struct tracks {
    struct reader *reader;
    struct pool keys;
    ARRAY(struct track) list;
    uint64_t held_bytes;
};

/* The track of a key that is not empty. `is_new` may be NULL. */
uint32_t tracks_find(struct tracks *tracks, struct text key, bool *is_new);

/* The same for async events, whose track is named after their category. */
uint32_t tracks_find_async(struct tracks *tracks, struct text key, struct text category,
                           uint32_t parent);

/* Tells of an event that is no part of a slice. */
void tracks_leave_out(struct tracks *tracks);

/* Counts what is kept until the end against --max-input. Passing it fails the reader. */
void tracks_hold(struct tracks *tracks, size_t bytes);

/* A begin and an end happen at `start_ns`. An end's metadata is merged into its begin's. */
void tracks_begin(struct tracks *tracks, uint32_t track, struct held_slice slice);
void tracks_end(struct tracks *tracks, uint32_t track, struct held_slice slice);

/* A complete slice. If `end_ns` is NO_TIME, it was never closed. */
void tracks_add(struct tracks *tracks, uint32_t track, struct held_slice slice);

/* Only once the track has its names. */
uint32_t tracks_thread(struct tracks *tracks, uint32_t track);

static inline bool track_has_slices(const struct track *track)
{
    return track->marks.count || track->complete.count;
}

bool tracks_have_slices(const struct tracks *tracks, bool is_async);

struct nest_options {
    uint32_t metric, async_metric; /* get the self time */
    uint32_t calls_metric;         /* or NO_ID */
    bool lacks_clock;              /* the times only lay the weights end to end */
    bool has_children_first;       /* the producer writes a slice as it ends */
    /* If set, gives each slice's cell in turn, and `frame` means what it likes. */
    uint32_t (*place)(void *context, const struct held_slice *slice, size_t depth);
    void *context;
};

/* A trace has a floating track for each request or frame. Those that follow one another share. */
void tracks_share_lanes(struct tracks *tracks);

/* Gives each slice its end. One that has none is closed by NO_ID. tracks_nest does this. */
void tracks_pair(struct tracks *tracks, struct track *track);

/* Adds every slice to the profile, and frees it. */
void tracks_nest(struct tracks *tracks, const struct nest_options *options);

void tracks_release(struct tracks *tracks);

#endif
