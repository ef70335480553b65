/* A call graph laid out so that callers come before their callees, as far as cycles allow. */
#ifndef PROF_CALLGRAPH_ORDER_H
#define PROF_CALLGRAPH_ORDER_H

#include "shapes/callgraph/graph.h"

/* Edges by function: those of `f` are edges[start[f]] up to edges[start[f + 1]], heaviest first. */
struct edge_lists {
    uint32_t *start, *edges;
};

struct call_order {
    uint32_t *functions; /* in order */
    uint32_t *place;     /* by function */
    struct edge_lists in, out;

    /*
     * By function, how much of its cost no caller accounts for. Each function has such a share or
     * an edge that does not go back, so any walk to callers can end.
     */
    double *root_share;
};

/* `weights` is by edge and `self` by function, or NULL if the weights are not costs. */
void call_order_init(struct call_order *order, const struct call_graph *graph,
                     const double *weights, const double *self);
void call_order_release(struct call_order *order);

/* Whether an edge closes a cycle. */
static inline bool call_order_goes_back(const struct call_order *order, struct call_edge edge)
{
    return order->place[edge.callee] <= order->place[edge.caller];
}

#endif
