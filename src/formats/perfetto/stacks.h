/* Callstacks. They are held as addresses, since `traceconv symbolize` appends their symbols. */
#ifndef PROF_PERFETTO_STACKS_H
#define PROF_PERFETTO_STACKS_H

#include "formats/perfetto/trace.h"

/* A stack's id, from an interned Callstack or from an InlineCallstack. */
uint32_t perfetto_stack(struct perfetto *trace, uint64_t iid);
uint32_t perfetto_inline_stack(struct perfetto *trace, struct text callstack);
void perfetto_add_symbols(struct perfetto *trace, struct text module_symbols);

/* The node of each stack, by its id. The caller frees the array. */
uint32_t *perfetto_stack_nodes(struct perfetto *trace);

#endif
