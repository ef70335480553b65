/*
 * Finished waits. They are held until the input ends, since only then is it known whether the
 * recording has all that they need. Equal waits are summed, unless time order is kept.
 */
#ifndef PROF_SCHEDULER_WAITS_H
#define PROF_SCHEDULER_WAITS_H

#include "reader/reader.h"
#include "shapes/waiting.h"

/* All about a wait but its times. */
struct wait_cause {
    uint32_t root, thread;
    uint32_t node; /* NO_ID if no stack was recorded */
    enum wait_state state;
    enum wait_kind kind;
    uint32_t waker, waker_function; /* the profile's strings, or 0 */
};

struct wait_sum {
    struct wait_cause cause;
    int64_t total_ns;
    uint64_t count;
};

struct wait_span {
    int64_t start_ns, end_ns;
    uint32_t sum;
};

/* All zeros, but for the reader, has none. */
struct wait_list {
    struct reader *reader;
    ARRAY(struct wait_sum) sums;
    struct index index;
    ARRAY(struct wait_span) spans; /* only under KEEP_ORDER */
    int64_t start_ns, end_ns;      /* of them all, if there are any */
};

void wait_list_add(struct wait_list *list, const struct wait_cause *cause, int64_t start_ns,
                   int64_t end_ns);

/* Weighs the waits in both metrics, with their labels. `wall` may be NO_ID. */
void wait_list_weigh(const struct wait_list *list, uint32_t off_cpu, uint32_t wall);

/* Gives the waits as the reasons for the gaps between their threads' samples. */
void wait_list_add_pauses(const struct wait_list *list);

void wait_list_release(struct wait_list *list);

#endif
