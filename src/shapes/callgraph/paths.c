/*
 * Estimates call paths from a call graph, supposing that a function behaves alike whoever calls it.
 *
 * First each function's self cost rises to its callers, in proportion to their edges. What crosses
 * an edge that closes a cycle rises on in the next lap; in the last lap such edges are shut. The
 * laps together are a graph without cycles, in which every cost reaches a root.
 *
 * Then paths descend from the roots along those flows, and a function's self cost is shared among
 * the paths that arrive at it. Flows smaller than a grain do not each get a path: neighbours pool
 * theirs, so that every edge keeps its whole flow and the number of paths is bounded.
 */
#include "base/number.h"
#include "shapes/callgraph/lines.h"
#include "shapes/callgraph/order.h"

#include <math.h>

#define MOST_LAPS 64
#define MOST_STEPS ((size_t)8 << 20) /* laps times the graph's size */
#define GRAINS_PER_EDGE 64
#define MOST_GRAINS 50000
#define LEAST_CYCLING_SHARE 1e-5 /* of the total: less is not worth another lap */

/* How the flow through a function in one lap parts among its edges from callers. */
struct passage {
    double flow;
    double forward, back; /* what an edge of that sort takes for each unit of its weight */
    double to_root;
};

/* A path to a function. */
struct arrival {
    /* Namesakes may share a node, depending on what the profile keeps. The estimate must not. */
    uint32_t path, node;
    double flow; /* while it departs: the share of this and all earlier arrivals */
};

struct arrivals {
    ARRAY(struct arrival) list;
};

/* A path's part of a function's self cost. */
struct share {
    uint32_t node, thread;
    int64_t amount;
};

struct path_estimator {
    const struct call_graph *graph;
    const struct call_order *order;
    struct profile *profile;
    const struct call_cost *cost;
    double *weights; /* by edge; never zero */
    ARRAY(struct passage *) laps;
    size_t most_laps;
    double least_cycling, grain;
    uint32_t turn;
    struct map paths;          /* from a path and a function to the path that goes on there */
    struct arrivals *arrivals; /* by function */
    ARRAY(struct share) shares;
};

static int64_t self_of(const struct call_cost *cost, size_t function)
{
    return function < cost->self.count ? cost->self.at[function] : 0;
}

/* An edge that cost nothing weighs next to nothing, and still leads somewhere. */
static double *weigh_edges(const struct call_graph *graph, const struct call_cost *cost)
{
    double *weights = memory_new(graph->edges.count, sizeof *weights);
    for (size_t i = 0; i < graph->edges.count; i++) {
        int64_t weight = call_cost_inclusive(cost, i);
        if (!cost->inclusive.count)
            weight = graph->edges.at[i].calls;
        weights[i] = weight ? (double)number_magnitude(weight) : 1e-9;
    }
    return weights;
}

static struct passage *lap_at(struct path_estimator *estimate, size_t lap)
{
    if (lap == estimate->laps.count)
        ARRAY_PUSH(estimate->laps,
                   memory_new(estimate->graph->functions.count, sizeof(struct passage)));
    return estimate->laps.at[lap];
}

static void rise_from(struct path_estimator *estimate, size_t lap, uint32_t function)
{
    const struct call_order *order = estimate->order;
    const struct call_edge *edges = estimate->graph->edges.at;
    const uint32_t *first = &order->in.edges[order->in.start[function]];
    const uint32_t *end = &order->in.edges[order->in.start[function + 1]];
    struct passage *passage = &estimate->laps.at[lap][function];
    double forward = 0;
    double back = 0;
    for (const uint32_t *edge = first; edge < end; edge++)
        *(call_order_goes_back(order, edges[*edge]) ? &back : &forward) += estimate->weights[*edge];

    double root_share = order->root_share[function];
    double cycling = back > 0 ? passage->flow * (1 - root_share) * back / (forward + back) : 0;
    if (lap + 1 == estimate->most_laps || cycling < estimate->least_cycling)
        cycling = 0;
    double rest = passage->flow - cycling;
    double forward_share = forward > 0 ? (1 - root_share) * forward / (forward + back) : 0;
    passage->to_root = rest * root_share / (root_share + forward_share);
    passage->forward = forward > 0 ? (rest - passage->to_root) / forward : 0;
    passage->back = cycling > 0 ? cycling / back : 0;

    for (const uint32_t *edge = first; edge < end; edge++) {
        uint32_t caller = edges[*edge].caller;
        if (!call_order_goes_back(order, edges[*edge]))
            estimate->laps.at[lap][caller].flow += passage->forward * estimate->weights[*edge];
        else if (cycling > 0)
            lap_at(estimate, lap + 1)[caller].flow += passage->back * estimate->weights[*edge];
    }
}

/* Returns the sum of all flows: the total times the mean depth. */
static double rise(struct path_estimator *estimate)
{
    size_t count = estimate->graph->functions.count;
    double total = 0;
    double flows = 0;
    struct passage *first = lap_at(estimate, 0);
    for (size_t function = 0; function < count; function++) {
        first[function].flow = (double)number_magnitude(self_of(estimate->cost, function));
        total += first[function].flow;
    }
    estimate->least_cycling = MAX(total * LEAST_CYCLING_SHARE, 0.5);
    for (size_t lap = 0; lap < estimate->laps.count; lap++) {
        for (size_t place = count; place-- > 0;) {
            uint32_t function = estimate->order->functions[place];
            flows += estimate->laps.at[lap][function].flow;
            if (estimate->laps.at[lap][function].flow > 0)
                rise_from(estimate, lap, function);
        }
    }
    return flows;
}

static void arrive(struct path_estimator *estimate, const struct arrival *from, uint32_t function,
                   double flow)
{
    const struct call_function *callee = &estimate->graph->functions.at[function];
    uint32_t step =
        callee->group ? (uint32_t)estimate->graph->functions.count + callee->group : function;
    uint32_t *path = map_at(&estimate->paths, pair_key(from->path, step));
    if (*path == NO_ID)
        *path = (uint32_t)estimate->paths.entries.count;
    uint32_t node = profile_child(estimate->profile, from->node, callee->frame);
    ARRAY_PUSH(estimate->arrivals[function].list, (struct arrival){*path, node, flow});
}

static int compare_paths(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct arrival *)a)->path, ((const struct arrival *)b)->path);
}

/* Joins arrivals by the same path, and turns their flows into shares that count up to one. */
static void prepare_departure(struct arrivals *arrivals)
{
    ARRAY_SORT(arrivals->list, compare_paths, NULL);
    double sum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < arrivals->list.count; i++) {
        struct arrival arrival = arrivals->list.at[i];
        sum += arrival.flow;
        kept -= kept && arrivals->list.at[kept - 1].path == arrival.path;
        arrivals->list.at[kept++] = (struct arrival){arrival.path, arrival.node, sum};
    }
    arrivals->list.count = kept;
    for (size_t i = 0; i < kept; i++)
        arrivals->list.at[i].flow /= sum;
}

/* The first arrival whose share, with those before it, reaches `share`; or else the last. */
static const struct arrival *arrival_at(const struct arrivals *arrivals, double share)
{
    size_t low = 0;
    for (size_t high = arrivals->list.count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (arrivals->list.at[middle].flow < share)
            low = middle + 1;
        else
            high = middle;
    }
    return &arrivals->list.at[low];
}

/*
 * Each run of arrivals that together send a grain sends it from one of them. Stepping by the golden
 * ratio gives each its turn as often as its share deserves, and alike on every run.
 */
static void depart(struct path_estimator *estimate, const struct arrivals *from, uint32_t callee,
                   double flow)
{
    for (double sent = 0; sent < 1;) {
        double reached = arrival_at(from, sent + estimate->grain / flow)->flow;
        estimate->turn += 0x9e3779b9U;
        double chosen = sent + (reached - sent) * (estimate->turn + 0.5) / 0x1p32;
        arrive(estimate, arrival_at(from, chosen), callee, flow * (reached - sent));
        sent = reached;
    }
}

/* Rounds the running sum rather than each part, so that the parts add up exactly. */
static void share_self(struct path_estimator *estimate, const struct arrivals *arrivals,
                       uint32_t function)
{
    uint32_t thread = estimate->graph->functions.at[function].thread;
    int64_t self = self_of(estimate->cost, function);
    int64_t given = 0;
    for (size_t i = 0; i < arrivals->list.count; i++) {
        double part = round(arrivals->list.at[i].flow * (double)self);
        int64_t sum = fabs(part) < fabs((double)self) ? (int64_t)part : self;
        if (sum != given)
            ARRAY_PUSH(estimate->shares,
                       (struct share){arrivals->list.at[i].node, thread, sum - given});
        given = sum;
    }
}

static void descend_from(struct path_estimator *estimate, size_t lap, uint32_t function)
{
    const struct call_order *order = estimate->order;
    if (estimate->laps.at[lap][function].to_root > 0)
        arrive(estimate, &(struct arrival){.node = ROOT_NODE}, function,
               estimate->laps.at[lap][function].to_root);
    struct arrivals here = estimate->arrivals[function];
    if (!here.list.count)
        return;
    estimate->arrivals[function] = (struct arrivals){0};
    prepare_departure(&here);
    if (lap == 0)
        share_self(estimate, &here, function);
    for (uint32_t i = order->out.start[function]; i < order->out.start[function + 1]; i++) {
        uint32_t id = order->out.edges[i];
        struct call_edge edge = estimate->graph->edges.at[id];
        double per_weight = !call_order_goes_back(order, edge)
                                ? estimate->laps.at[lap][edge.callee].forward
                            : lap > 0 ? estimate->laps.at[lap - 1][edge.callee].back
                                      : 0;
        if (per_weight * estimate->weights[id] > 0)
            depart(estimate, &here, edge.callee, per_weight * estimate->weights[id]);
    }
    ARRAY_RELEASE(here.list);
}

/* By node, its place in a walk that goes depth first. The caller frees them. */
static uint32_t *find_walk_places(const struct profile *profile)
{
    size_t count = profile->nodes.count;
    uint32_t *places = memory_new(count, sizeof *places);
    uint32_t *below = memory_new(count, sizeof *below);
    for (size_t node = count; node-- > 1;) {
        uint32_t parent = profile->nodes.at[node].parent;
        places[node] = below[parent] + 1;
        below[parent] += below[node] + 1;
    }
    for (size_t node = 1; node < count; node++)
        places[node] += places[profile->nodes.at[node].parent];
    free(below);
    return places;
}

static int compare_walk_places(const void *a, const void *b, void *context)
{
    const uint32_t *places = context;
    return COMPARE(places[((const struct share *)a)->node],
                   places[((const struct share *)b)->node]);
}

static void add_shares(struct path_estimator *estimate)
{
    struct profile *profile = estimate->profile;
    struct line_dealer dealer;
    line_dealer_init(&dealer, profile, estimate->graph, estimate->cost);
    /* Paths that follow one another get the same lines for their common callers. */
    if (dealer.decks.count) {
        uint32_t *places = find_walk_places(profile);
        ARRAY_SORT(estimate->shares, compare_walk_places, places);
        free(places);
    }
    for (size_t i = 0; i < estimate->shares.count; i++) {
        for (struct share share = estimate->shares.at[i]; share.amount;) {
            uint32_t node = share.node;
            int64_t weight = line_dealer_take(&dealer, &node, share.thread, share.amount);
            share.amount -= weight;
            if (__builtin_mul_overflow(weight, estimate->cost->factor, &weight))
                error_set(&profile->fault, "a function's cost overflows 64 bits");
            else
                profile_add(profile, profile_cell(profile, node, share.thread),
                            estimate->cost->metric, weight, NO_TIME);
        }
    }
    line_dealer_release(&dealer);
}

/*
 * Whether a function's calls cost what it and its callees spend, so that a gap means a caller
 * outside the graph. Not so where edges have no cost, or just count their calls, as pprofile's
 * hits.
 */
static bool adds_up(const struct call_graph *graph, const struct call_cost *cost,
                    const struct profile *profile)
{
    if (cost->is_net || profile->metrics.at[cost->metric].role == ROLE_CALLS)
        return false;
    for (size_t function = 0; function < cost->self.count; function++)
        if (cost->self.at[function] < 0)
            return false;
    bool has_cost = false;
    bool counts_calls = true;
    for (size_t i = 0; i < graph->edges.count; i++) {
        has_cost |= call_cost_inclusive(cost, i) != 0;
        counts_calls &= call_cost_inclusive(cost, i) == graph->edges.at[i].calls;
    }
    return has_cost && !counts_calls;
}

/* The cost that says where paths start: this one if it can, or else the first that can. */
static const struct call_cost *find_guide(const struct call_graph *graph,
                                          const struct call_cost *cost,
                                          const struct profile *profile)
{
    if (adds_up(graph, cost, profile))
        return cost;
    for (size_t i = 0; i < graph->costs.count; i++)
        if (adds_up(graph, &graph->costs.at[i], profile))
            return &graph->costs.at[i];
    return &graph->costs.at[0];
}

static void find_order(struct call_order *order, const struct call_graph *graph,
                       const struct call_cost *cost)
{
    double *weights = weigh_edges(graph, cost);
    double *self = memory_new(graph->functions.count, sizeof *self);
    for (size_t function = 0; function < cost->self.count; function++)
        self[function] = (double)number_magnitude(cost->self.at[function]);
    call_order_init(order, graph, weights, cost->inclusive.count ? self : NULL);
    free(self);
    free(weights);
}

static void add_paths_of(const struct call_graph *graph, const struct call_cost *cost,
                         struct profile *profile)
{
    const struct call_cost *guide = find_guide(graph, cost, profile);
    struct call_order order;
    find_order(&order, graph, guide);
    size_t size = graph->functions.count + graph->edges.count + 1;
    size_t most_laps = MIN(MOST_STEPS / size + 1, graph->most_laps ? graph->most_laps : MOST_LAPS);
    struct path_estimator estimate = {
        .graph = graph,
        .order = &order,
        .profile = profile,
        .cost = cost,
        .weights = weigh_edges(graph, cost),
        /* Calls alone say too little of how deep a recursion goes. */
        .most_laps = guide->inclusive.count ? most_laps : 1,
        .arrivals = memory_new(graph->functions.count, sizeof(struct arrivals)),
    };
    estimate.grain = rise(&estimate) / (double)MIN(size * GRAINS_PER_EDGE, MOST_GRAINS);
    for (size_t lap = estimate.laps.count; lap-- > 0;)
        for (size_t place = 0; place < graph->functions.count; place++)
            descend_from(&estimate, lap, order.functions[place]);
    add_shares(&estimate);
    ARRAY_RELEASE(estimate.shares);
    for (size_t lap = 0; lap < estimate.laps.count; lap++)
        free(estimate.laps.at[lap]);
    ARRAY_RELEASE(estimate.laps);
    map_release(&estimate.paths);
    free(estimate.arrivals);
    free(estimate.weights);
    call_order_release(&order);
}

/* Each function's self cost is the calls to it. */
static void add_calls(struct call_graph *graph, struct profile *profile)
{
    struct call_cost calls = {.factor = 1};
    for (size_t i = 0; i < graph->edges.count; i++) {
        struct call_edge edge = graph->edges.at[i];
        if (edge.calls && !call_cost_add_self(&calls, edge.callee, edge.calls))
            error_set(&profile->fault, "a function's calls overflow 64 bits");
    }
    if (!calls.self.count)
        return;
    calls.metric = profile_calls_metric(profile);
    ARRAY_PUSH(graph->costs, calls);
}

void call_graph_add_paths(struct call_graph *graph, struct profile *profile)
{
    if (!graph->costs.count)
        return;
    profile->is_order_lost = true;
    if (graph->edges.count)
        profile_add_fact(profile, TEXT("paths"), TEXT("estimated from the call graph's edges"));
    add_calls(graph, profile);
    uint32_t only =
        graph->only_metric ? profile_match_metric(profile, text_of(graph->only_metric)) : NO_ID;
    for (size_t i = 0; i < graph->costs.count && !profile->fault.failed; i++)
        if (only == NO_ID || only == graph->costs.at[i].metric)
            add_paths_of(graph, &graph->costs.at[i], profile);
}
