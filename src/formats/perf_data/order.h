/* Puts records in time order, so that a sample meets the mappings and the name of its own time. */
#ifndef PROF_PERF_DATA_ORDER_H
#define PROF_PERF_DATA_ORDER_H

#include "formats/perf_data/container.h"

typedef void record_handler(void *context, const struct record *record, struct stamp stamp);

/* All zeros, but for the first two, is an empty queue. */
struct record_queue {
    record_handler *handle;
    void *context;
    ARRAY(struct queued_record) waiting;
    struct buffer bodies[2]; /* of this round and the one before, in turns, unless they last */
    uint8_t round;
    uint64_t round_bytes;
    uint64_t newest_ns, settled_ns;
};

/* Hands on the kernel's records, holding two of perf's rounds at most, or all of a folder's. */
void record_queue_add_all(struct record_queue *queue, struct container *container);

/* Hands on the rest, and releases the queue. */
void record_queue_finish(struct record_queue *queue);

#endif
