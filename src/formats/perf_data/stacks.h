/*
 * From samples to the profile's nodes, many at a time. Stacks are gathered, and the crew traces
 * them in batches; when there are many, their new sites are named and the tree grows, in the order
 * of the samples. Nothing that reaches the profile depends on which member did what.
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

/* Whether it is time to resolve and clear them, so that memory does not grow with the samples. */
bool stacks_are_many(const struct stacks *stacks);

/* Gives each stack its node. */
void stacks_resolve(struct stacks *stacks);
uint32_t stacks_node(const struct stacks *stacks, uint32_t id);

/* The cell of that node, without metadata. */
uint32_t stacks_cell(struct stacks *stacks, uint32_t id);

void stacks_clear(struct stacks *stacks);

#endif
