/* From a sample's call chain, and its copy of the stack, to a node. Each address is named once. */
#ifndef PROF_PERF_DATA_STACKS_H
#define PROF_PERF_DATA_STACKS_H

#include "formats/perf_data/modules.h"

/* Where a sample was taken. */
struct stack_context {
    uint32_t root, thread; /* in the profile */
    uint32_t user_space, kernel_space;
};

struct stacks *stacks_new(struct modules *modules, const struct spaces *spaces);

/* Warns of the stacks that are not whole. */
void stacks_finish(const struct stacks *stacks);
void stacks_free(struct stacks *stacks);

/* `deferred` is the user's part of the chain, where that came in a record of its own. */
uint32_t stacks_node(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                     struct stack_context context);

/* The cell of that node, without metadata. A chain that was seen lately costs one look-up. */
uint32_t stacks_cell(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                     struct stack_context context);

/* What the record with the rest of this chain will be known by, or 0 if the chain is whole. */
uint64_t stacks_deferred_cookie(struct text chain);

#endif
