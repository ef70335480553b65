/*
 * cProfile starts a script with exec, and each import runs its module with exec too. Taken as one
 * function, exec would put part of the script below the imports, and part of the imports beside the
 * script. But a call that outlasts all of a function's other callers cannot lie below them.
 */
#ifndef PROF_PSTATS_OUTER_CALLS_H
#define PROF_PSTATS_OUTER_CALLS_H

#include "shapes/callgraph/graph.h"

/* A function that ran while it was already running. */
struct recursion {
    uint32_t function;
    int64_t total_ns;
    int64_t root_calls; /* that came from no caller */
};

struct recursions {
    ARRAY(struct recursion) list;
};

/*
 * Where one call of such a function did nothing but make such a long call, it becomes a function of
 * its own with the same frame. No edge may be added afterwards.
 */
void pstats_part_outer_calls(struct call_graph *graph, const struct call_cost *time,
                             struct call_cost *calls, struct recursions *recursions);

#endif
