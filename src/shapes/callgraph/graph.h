/*
 * A call graph: what each function cost by itself, and what each call from one to another cost.
 * It does not say which paths were taken, so call_graph_add_paths estimates them.
 */
#ifndef PROF_CALLGRAPH_GRAPH_H
#define PROF_CALLGRAPH_GRAPH_H

#include "base/map.h"
#include "model/profile.h"

struct call_function {
    uint32_t frame, thread;
    bool has_all_callers; /* its edges hold all its calls, even where their costs do not add up */
    uint32_t group;       /* shared by those that are one function in several contexts; or 0 */
};

struct call_edge {
    uint32_t caller, callee;
    int64_t calls;
};

#define CALLEE_NONE NO_ID      /* the cost is the line's own */
#define CALLEE_ANY (NO_ID - 1) /* the input does not say what the line calls */

/* A line of a function, where it spends a cost of its own or calls another function. */
struct call_line {
    uint32_t function, callee;
    uint32_t file; /* a string of the profile, or 0 for the function's */
    uint32_t line; /* or 0 */
};

struct call_cost {
    uint32_t metric;
    int64_t factor;           /* from a cost to the metric's unit */
    bool is_net;              /* a call may give some back, as with memory */
    ARRAY(int64_t) self;      /* by function; zeros at the end are left off */
    ARRAY(int64_t) inclusive; /* by edge, likewise; without any, callers share by their calls */
    ARRAY(int64_t) by_line;   /* likewise; a line that calls has the inclusive cost of its calls */
};

/* All zeros is an empty graph. The reader adds functions and costs itself. */
struct call_graph {
    ARRAY(struct call_function) functions;
    ARRAY(struct call_edge) edges;
    ARRAY(struct call_cost) costs;
    struct map edge_ids;
    struct pool lines;       /* holds each struct call_line as its bytes */
    size_t most_laps;        /* how often a path may go round a cycle, or 0 for the usual limit */
    const char *only_metric; /* as a user names it, if no other will be shown; or NULL */
};

/* Adds to an edge's calls, and returns the edge. */
uint32_t call_graph_add_calls(struct call_graph *graph, uint32_t caller, uint32_t callee,
                              int64_t calls);

/* The line's id, for call_cost_add_line. Lines are only worth adding under KEEP_LINES. */
uint32_t call_graph_add_line(struct call_graph *graph, struct call_line line);
struct call_line call_graph_line(const struct call_graph *graph, uint32_t id);

/* Adds a copy of the first cost that has another metric and factor. */
void call_graph_add_scaled_cost(struct call_graph *graph, uint32_t metric, int64_t factor);

/* False if the sum overflows. */
bool call_cost_add_self(struct call_cost *cost, uint32_t function, int64_t amount);
void call_cost_add_inclusive(struct call_cost *cost, uint32_t edge, int64_t amount);

static inline int64_t call_cost_inclusive(const struct call_cost *cost, size_t edge)
{
    return edge < cost->inclusive.count ? cost->inclusive.at[edge] : 0;
}

/* Says where a cost lies that is added to a function or an edge as well. */
void call_cost_add_line(struct call_cost *cost, uint32_t line, int64_t amount);

/*
 * Adds paths for each cost, and for the metric "calls". Every function's self cost, and so the
 * total, is exact. Time, memory and the number of paths grow only with the graph's size.
 */
void call_graph_add_paths(struct call_graph *graph, struct profile *profile);

void call_graph_release(struct call_graph *graph);

#endif
