/*
 * From a sample's call chain, or its registers and its copy of the stack, to sites. Each member of
 * the crew has a tracer, with caches of its own, and only reads the modules and address spaces.
 */
#ifndef PROF_PERF_DATA_TRACER_H
#define PROF_PERF_DATA_TRACER_H

#include "formats/perf_data/sites.h"

/* Where a sample was taken. */
struct stack_context {
    uint32_t root, thread; /* in the profile */
    uint32_t user_space, kernel_space;
};

struct raw_stack {
    struct perf_sample sample;
    struct text deferred; /* the user's part of the chain, where that came in a record of its own */
    struct stack_context context;
    uint64_t number; /* among the recording's samples */
};

/* What the tracers have in common. */
struct tracing {
    const struct modules *modules;
    const struct spaces *spaces;
    struct sites sites;
    bool keeps_unmapped_addresses, is_of_simpleperf;
    const struct register_layout *layout; /* NULL until tracing_find_layout finds it */
    struct unwinder *unwinder;            /* likewise */
};

struct unwind_tally {
    uint64_t unwound, cut, stopped;
};

#define RECENT_CHAINS 8

/* The end of a thread's last chain, which its next is likely to share. */
struct recent_chain {
    struct text callers; /* return addresses, all in one space */
    uint32_t space;
    size_t sites_end; /* where their sites end among the tracer's */
};

struct tracer {
    struct tracing *tracing;
    ARRAY(uint32_t) sites; /* of its stacks so far, each leaf first */
    struct unwind_tally tally;
    uint64_t next_use;
    struct recent_chain recent[RECENT_CHAINS];
    struct cached_mapping *mapping_cache;
    struct cached_site *site_cache;
};

/* Call it before a sample with registers is traced. False if they are of no known machine. */
bool tracing_find_layout(struct tracing *tracing, uint64_t register_set);

void tracer_init(struct tracer *tracer, struct tracing *tracing);
void tracer_release(struct tracer *tracer);

/* Call it before `sites` is emptied, or the bytes of the stacks so far go away. */
void tracer_forget_chains(struct tracer *tracer);

/* Appends the stack to `sites`. A tracer must be given stacks in the order of their numbers. */
void tracer_add(struct tracer *tracer, const struct raw_stack *stack);

/* What the record with the rest of this chain will be known by, or 0 if the chain is whole. */
uint64_t chain_deferred_cookie(struct text chain);

#endif
