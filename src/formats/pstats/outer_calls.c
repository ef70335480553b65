#include "formats/pstats/outer_calls.h"

/* `python -m cProfile -m app` takes two, and a program that runs another in turn takes more. */
#define MOST_ROUNDS 8
#define LEAST_SHARE_PASSED_ON 0.98
#define ROOT_EDGE NO_ID

struct call {
    uint32_t edge;
    int64_t count, ns;
};

/* A function's longest edges. */
struct longest {
    struct call in, second_in, out;
};

static void offer_caller(struct longest *longest, struct call call)
{
    if (call.ns > longest->in.ns) {
        longest->second_in = longest->in;
        longest->in = call;
    } else if (call.ns > longest->second_in.ns) {
        longest->second_in = call;
    }
}

/* By function. The caller frees them. */
static struct longest *find_longest(const struct call_graph *graph, const struct call_cost *time,
                                    const struct call_cost *calls)
{
    struct longest *longest = memory_new(graph->functions.count, sizeof *longest);
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        struct call_edge edge = graph->edges.at[i];
        struct call call = {i, call_cost_inclusive(calls, i), call_cost_inclusive(time, i)};
        offer_caller(&longest[edge.callee], call);
        if (call.ns > longest[edge.caller].out.ns && edge.caller != edge.callee)
            longest[edge.caller].out = call;
    }
    return longest;
}

static bool only_passes_on(struct longest longest)
{
    return longest.in.count == 1 && longest.out.count == 1 && longest.second_in.ns &&
           longest.out.ns > longest.second_in.ns &&
           (double)longest.out.ns >= (double)longest.in.ns * LEAST_SHARE_PASSED_ON;
}

static void part(struct call_graph *graph, struct call_cost *calls, struct recursion *recursion,
                 struct longest longest)
{
    uint32_t twin = (uint32_t)graph->functions.count;
    struct call_function function = graph->functions.at[recursion->function];
    function.has_all_callers = true;
    ARRAY_PUSH(graph->functions, function);
    call_cost_add_self(calls, recursion->function, -1);
    call_cost_add_self(calls, twin, 1);
    graph->edges.at[longest.out.edge].caller = twin;
    if (longest.in.edge == ROOT_EDGE) {
        recursion->root_calls = 0;
        graph->functions.at[recursion->function].has_all_callers = true;
    } else {
        graph->edges.at[longest.in.edge].callee = twin;
    }
}

void pstats_part_outer_calls(struct call_graph *graph, const struct call_cost *time,
                             struct call_cost *calls, struct recursions *recursions)
{
    bool has_parted = true;
    for (int round = 0; round < MOST_ROUNDS && has_parted; round++) {
        struct longest *longest = find_longest(graph, time, calls);
        has_parted = false;
        for (size_t i = 0; i < recursions->list.count; i++) {
            struct recursion *recursion = &recursions->list.at[i];
            struct longest own = longest[recursion->function];
            if (recursion->root_calls > 0)
                offer_caller(&own,
                             (struct call){ROOT_EDGE, recursion->root_calls, recursion->total_ns});
            if (only_passes_on(own)) {
                part(graph, calls, recursion, own);
                has_parted = true;
            }
        }
        free(longest);
    }
}
