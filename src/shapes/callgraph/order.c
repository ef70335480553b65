#include "shapes/callgraph/order.h"

/* Producers that round their times leave smaller gaps than this between a function and its calls.
 */
#define LEAST_ROOT_SHARE 0.05

static int compare_heavier(const void *a, const void *b, void *context)
{
    const double *weights = context;
    return COMPARE(weights[*(const uint32_t *)b], weights[*(const uint32_t *)a]);
}

/* The caller frees the ids. */
static uint32_t *heaviest_first(const double *weights, size_t count)
{
    uint32_t *ids = memory_new(count, sizeof *ids);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = i;
    memory_sort(ids, count, sizeof *ids, compare_heavier, (void *)weights);
    return ids;
}

static struct edge_lists list_edges(const struct call_graph *graph, const uint32_t *sorted,
                                    bool by_callee)
{
    const struct call_edge *edges = graph->edges.at;
    struct edge_lists lists = {memory_new(graph->functions.count + 1, sizeof(uint32_t)),
                               memory_new(graph->edges.count, sizeof(uint32_t))};
    for (size_t i = 0; i < graph->edges.count; i++)
        lists.start[by_callee ? edges[i].callee : edges[i].caller]++;
    for (size_t i = 0; i < graph->functions.count; i++)
        lists.start[i + 1] += lists.start[i];
    for (size_t i = graph->edges.count; i-- > 0;) {
        struct call_edge edge = edges[sorted[i]];
        lists.edges[--lists.start[by_callee ? edge.callee : edge.caller]] = sorted[i];
    }
    return lists;
}

/*
 * Besides functions without callers there are those that were already running when the recording
 * began, or that are called both by the program and from outside it. Returns, by function, the
 * cost that no caller accounts for.
 */
static double *find_root_shares(struct call_order *order, const struct call_graph *graph,
                                const double *weights, const double *self)
{
    double *gaps = memory_new(graph->functions.count, sizeof *gaps);
    for (size_t function = 0; function < graph->functions.count; function++) {
        double spent = self ? self[function] : 0;
        double given = 0;
        for (uint32_t i = order->out.start[function]; i < order->out.start[function + 1]; i++)
            spent += weights[order->out.edges[i]];
        for (uint32_t i = order->in.start[function]; i < order->in.start[function + 1]; i++)
            given += weights[order->in.edges[i]];
        gaps[function] = spent - given;
        if (order->in.start[function] == order->in.start[function + 1])
            order->root_share[function] = 1;
        else if (self && !graph->functions.at[function].has_all_callers &&
                 gaps[function] > spent * LEAST_ROOT_SHARE)
            order->root_share[function] = gaps[function] / spent;
    }
    return gaps;
}

struct search {
    uint32_t *next; /* by function: its next edge to follow, plus one; 0 until it is reached */
    ARRAY(uint32_t) path;
    uint32_t unplaced;
};

/* Depth first, filling the order from its end. Heavy edges go first, so few of them go back. */
static void place_from(struct call_order *order, const struct call_graph *graph,
                       struct search *search, uint32_t root)
{
    search->next[root] = order->out.start[root] + 1;
    ARRAY_PUSH(search->path, root);
    while (search->path.count) {
        uint32_t function = ARRAY_LAST(search->path);
        uint32_t i = search->next[function]++ - 1;
        if (i == order->out.start[function + 1]) {
            order->place[function] = --search->unplaced;
            order->functions[search->unplaced] = function;
            search->path.count--;
            continue;
        }
        uint32_t callee = graph->edges.at[order->out.edges[i]].callee;
        if (!search->next[callee]) {
            search->next[callee] = order->out.start[callee] + 1;
            ARRAY_PUSH(search->path, callee);
        }
    }
}

void call_order_init(struct call_order *order, const struct call_graph *graph,
                     const double *weights, const double *self)
{
    size_t count = graph->functions.count;
    uint32_t *edges = heaviest_first(weights, graph->edges.count);
    *order = (struct call_order){.functions = memory_new(count, sizeof(uint32_t)),
                                 .place = memory_new(count, sizeof(uint32_t)),
                                 .in = list_edges(graph, edges, true),
                                 .out = list_edges(graph, edges, false),
                                 .root_share = memory_new(count, sizeof(double))};
    double *gaps = find_root_shares(order, graph, weights, self);
    uint32_t *roots = heaviest_first(gaps, count);
    struct search search = {memory_new(count, sizeof(uint32_t)), {0}, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        if (!search.next[roots[i]] && order->root_share[roots[i]] > 0)
            place_from(order, graph, &search, roots[i]);
    /* What is left hangs from cycles that nothing calls. */
    for (size_t i = 0; i < count; i++) {
        if (!search.next[roots[i]]) {
            order->root_share[roots[i]] = LEAST_ROOT_SHARE;
            place_from(order, graph, &search, roots[i]);
        }
    }
    ARRAY_RELEASE(search.path);
    free(search.next);
    free(roots);
    free(gaps);
    free(edges);
}

void call_order_release(struct call_order *order)
{
    free(order->functions);
    free(order->place);
    free(order->in.start);
    free(order->in.edges);
    free(order->out.start);
    free(order->out.edges);
    free(order->root_share);
}
