/*
 * From samples to the profile's nodes, many at a time. Stacks are gathered, and the crew traces
 * one batch while the next fills. When there are many, their new sites are named and the tree
 * grows, in the order of the samples. Nothing that reaches the profile depends on who did what.
 */
#ifndef PROF_PERF_DATA_STACKS_H
#define PROF_PERF_DATA_STACKS_H

#include "formats/perf_data/tracer.h"

struct stacks *stacks_new(struct modules *modules, const struct spaces *spaces);

/* Warns of the stacks that are not whole. */
void stacks_finish(const struct stacks *stacks);
void stacks_free(struct stacks *stacks);

/* Returns the stack's id, which counts from 0 since the last stacks_clear. */
uint32_t stacks_add(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                    struct stack_context context);

/* Returns once the crew no longer reads the modules and the spaces, so that they may change. */
void stacks_pause(struct stacks *stacks);

/* Whether it is time to name and clear them, so that memory does not grow with the samples. */
bool stacks_are_many(const struct stacks *stacks);

/* Traces and names them all. */
void stacks_name(struct stacks *stacks);

/* Once the last are named. Nothing reads the modules or the spaces afterwards. */
void stacks_dismiss_crew(struct stacks *stacks);

/* Of a stack that has been named. The tree grows as far as it needs to. */
uint32_t stacks_node(struct stacks *stacks, uint32_t id);

/* The cell of that node, without metadata. */
uint32_t stacks_cell(struct stacks *stacks, uint32_t id);

void stacks_clear(struct stacks *stacks);

#endif
