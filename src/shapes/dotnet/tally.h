/*
 * Weights by stack of addresses, held until the trace has named its code. Memory grows with the
 * distinct stacks, and with the samples only if the profile keeps their order.
 */
#ifndef PROF_DOTNET_TALLY_H
#define PROF_DOTNET_TALLY_H

#include "shapes/blocking.h"
#include "shapes/dotnet/code.h"
#include "shapes/scheduler/waits.h"

/* The first that has any weight is the default. */
enum tally_metric {
    TALLY_TIME,
    TALLY_SAMPLES,
    TALLY_ALLOC,
    TALLY_OFF_CPU,
    TALLY_METRIC_COUNT,
};

enum tally_activity {
    TALLY_RUNS,
    TALLY_MAY_WAIT, /* outside managed code: its time is also off-cpu if the stack shows a wait */
    TALLY_WAITS,
};

/* Set `reader` in it and in its `code`, and leave the rest zero. */
struct tally {
    struct reader *reader;
    struct code code;
    struct pool stacks; /* each an array of uint64_t, leaf first */
    struct pool metadata;
    ARRAY(struct tally_slot) slots;
    struct index index;
    ARRAY(struct moment) moments; /* their cells are slots, and their metrics are the above */
    struct map nodes;             /* by pid and stack */
    struct blocking blocking;
    struct buffer scratch;
    bool is_wall_clock; /* threads are sampled whether they run or not */
};

struct tally_sample {
    uint32_t pid, stack;
    uint32_t thread; /* of the profile */
    struct text metadata;
    int64_t time_ns;
    uint64_t position;
    enum tally_activity activity;
};

/* The id of a stack of little-endian addresses, leaf first. 0 is the empty stack. */
uint32_t tally_stack(struct tally *tally, struct text addresses, size_t pointer_size);

/* The stack in which `outer` calls `inner`. */
uint32_t tally_join_stacks(struct tally *tally, uint32_t outer, uint32_t inner);

/* Counts the sample's metadata as seen, and returns the slot that takes its weights. */
uint32_t tally_slot(struct tally *tally, const struct tally_sample *sample);

void tally_add(struct tally *tally, uint32_t slot, enum tally_metric metric, int64_t weight,
               int64_t time_ns);

/* These two name a stack at once, so all of the trace's code must have been added. */
uint32_t tally_node(struct tally *tally, uint32_t pid, uint32_t stack, int64_t time_ns);
enum wait_kind tally_wait_kind(struct tally *tally, uint32_t node);

/* Moves all weights into the profile, with the `waits`, which may be NULL. Adds `wall` if it can.
 */
void tally_finish(struct tally *tally, const struct wait_list *waits);

void tally_release(struct tally *tally);

#endif
