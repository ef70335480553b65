/*
 * Turns one thread's enter and leave events, in time order, into self time. Whatever is on top of
 * the stack between two events gets the time between them. Time never runs backwards here: an
 * event earlier than the last happens at the last one's time. Where the metric is measured time,
 * each call is also added as a slice.
 */
#ifndef PROF_NESTING_H
#define PROF_NESTING_H

#include "model/profile.h"

struct nesting {
    struct profile *profile;
    uint32_t metric;       /* gets the self time */
    uint32_t calls_metric; /* gets 1 for each entry, or is NO_ID */
    bool is_clock;         /* false when the "time" of events is bytes or a count */
    int64_t now;
    ARRAY(uint32_t) open;      /* cells, outermost first */
    ARRAY(int64_t) entered_at; /* when each of those was entered */
};

void nesting_init(struct nesting *nesting, struct profile *profile, uint32_t metric,
                  uint32_t calls_metric);

/* The node on top, or ROOT_NODE when nothing is open. */
uint32_t nesting_top(const struct nesting *nesting);

/* `cell` is one of a child of nesting_top. */
void nesting_enter(struct nesting *nesting, uint32_t cell, int64_t time);

/* Closes the top. False if nothing is open. */
bool nesting_leave(struct nesting *nesting, int64_t time);

void nesting_release(struct nesting *nesting);

#endif
