/* One metric's moments, laid end to end on each thread, for the writers that show time. */
#ifndef PROF_TIMELINE_H
#define PROF_TIMELINE_H

#include "model/profile.h"

struct span {
    int64_t start; /* from the start of the profile; without a clock, the weight before it */
    int64_t weight;
    uint32_t cell;
};

struct lane {
    uint32_t thread;
    size_t first, count; /* of the timeline's spans */
    int64_t total;
};

struct timeline {
    bool has_clock; /* the metric is whole nanoseconds, none negative, and all have time stamps */
    int64_t end;    /* of the lane that ends last */
    ARRAY(struct span) spans;
    ARRAY(struct lane) lanes; /* heaviest first; only threads with moments */
};

/*
 * The profile must have KEEP_ORDER. With a clock, a span starts at its time stamp or at the end of
 * the one before, whichever is later; between samples, a gap under half a period closes.
 */
void timeline_init(struct timeline *timeline, const struct profile *profile, uint32_t metric);
void timeline_release(struct timeline *timeline);

#endif
