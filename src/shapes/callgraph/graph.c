#include "shapes/callgraph/graph.h"

#include "base/number.h"

uint32_t call_graph_add_calls(struct call_graph *graph, uint32_t caller, uint32_t callee,
                              int64_t calls)
{
    uint32_t *id = map_at(&graph->edge_ids, pair_key(caller, callee));
    if (*id == NO_ID) {
        *id = (uint32_t)graph->edges.count;
        ARRAY_PUSH(graph->edges, (struct call_edge){caller, callee, 0});
    }
    graph->edges.at[*id].calls = number_add_clamped(graph->edges.at[*id].calls, calls);
    return *id;
}

uint32_t call_graph_add_line(struct call_graph *graph, struct call_line line)
{
    return pool_intern(&graph->lines, (struct text){(const char *)&line, sizeof line}) - 1;
}

struct call_line call_graph_line(const struct call_graph *graph, uint32_t id)
{
    struct call_line line;
    memcpy(&line, pool_text(&graph->lines, id + 1).at, sizeof line);
    return line;
}

bool call_cost_add_self(struct call_cost *cost, uint32_t function, int64_t amount)
{
    ARRAY_EXTEND(cost->self, (size_t)function + 1);
    return !__builtin_add_overflow(cost->self.at[function], amount, &cost->self.at[function]);
}

void call_cost_add_inclusive(struct call_cost *cost, uint32_t edge, int64_t amount)
{
    ARRAY_EXTEND(cost->inclusive, (size_t)edge + 1);
    cost->inclusive.at[edge] = number_add_clamped(cost->inclusive.at[edge], amount);
}

void call_cost_add_line(struct call_cost *cost, uint32_t line, int64_t amount)
{
    ARRAY_EXTEND(cost->by_line, (size_t)line + 1);
    cost->by_line.at[line] = number_add_clamped(cost->by_line.at[line], amount);
}

void call_graph_add_scaled_cost(struct call_graph *graph, uint32_t metric, int64_t factor)
{
    const struct call_cost *first = &graph->costs.at[0];
    struct call_cost scaled = {.metric = metric, .factor = factor};
    for (size_t i = 0; i < first->self.count; i++)
        ARRAY_PUSH(scaled.self, first->self.at[i]);
    for (size_t i = 0; i < first->inclusive.count; i++)
        ARRAY_PUSH(scaled.inclusive, first->inclusive.at[i]);
    for (size_t i = 0; i < first->by_line.count; i++)
        ARRAY_PUSH(scaled.by_line, first->by_line.at[i]);
    ARRAY_PUSH(graph->costs, scaled);
}

void call_graph_release(struct call_graph *graph)
{
    for (size_t i = 0; i < graph->costs.count; i++) {
        ARRAY_RELEASE(graph->costs.at[i].self);
        ARRAY_RELEASE(graph->costs.at[i].inclusive);
        ARRAY_RELEASE(graph->costs.at[i].by_line);
    }
    ARRAY_RELEASE(graph->functions);
    ARRAY_RELEASE(graph->edges);
    ARRAY_RELEASE(graph->costs);
    map_release(&graph->edge_ids);
    pool_release(&graph->lines);
}
