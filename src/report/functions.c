#include "report/functions.h"

#include "base/map.h"
#include "base/number.h"

void functions_init(struct functions *functions, const struct profile *profile)
{
    functions->profile = profile;
    ranking_init(&functions->ranking, profile, NULL);
    tree_init(&functions->tree, profile, &functions->ranking, functions->ranking.rank);
    functions->is_outermost = memory_new(functions->tree.blocks.count, sizeof(bool));
    uint32_t *open_until = memory_new(functions->ranking.count, sizeof *open_until);
    for (size_t block = 1; block < functions->tree.blocks.count; block++) {
        uint32_t *until = &open_until[functions_of_block(functions, block)];
        functions->is_outermost[block] = block >= *until;
        *until = MAX(*until, functions->tree.blocks.at[block].end);
    }
    free(open_until);
}

void functions_release(struct functions *functions)
{
    ranking_release(&functions->ranking);
    tree_release(&functions->tree);
    free(functions->is_outermost);
}

struct function_weight *functions_weigh(const struct functions *functions, uint32_t metric)
{
    const struct tree *tree = &functions->tree;
    struct function_weight *weights = memory_new(functions->ranking.count, sizeof *weights);
    int64_t *by_block = tree_self_weights(tree, functions->profile, metric);
    for (size_t block = 1; block < tree->blocks.count; block++)
        weights[functions_of_block(functions, block)].self += by_block[block];
    tree_accumulate(tree, by_block);
    for (size_t block = 1; block < tree->blocks.count; block++)
        if (functions->is_outermost[block])
            weights[functions_of_block(functions, block)].total += by_block[block];
    free(by_block);
    return weights;
}

static int heaviest_first(const void *left, const void *right, void *context)
{
    (void)context;
    const struct call_edge *a = left;
    const struct call_edge *b = right;
    int order = COMPARE(number_magnitude(b->weight), number_magnitude(a->weight));
    return order ? order : COMPARE(pair_key(a->caller, a->callee), pair_key(b->caller, b->callee));
}

void functions_find_edges(const struct functions *functions, const bool *is_chosen,
                          struct call_edges *edges)
{
    const struct tree *tree = &functions->tree;
    int64_t *totals = tree_self_weights(tree, functions->profile, functions->profile->metric);
    tree_accumulate(tree, totals);
    struct map numbers = {0};
    ARRAY(uint32_t) open_until = {0}; /* by edge */
    for (size_t block = 1; block < tree->blocks.count; block++) {
        uint32_t parent = tree->blocks.at[block].parent;
        if (!parent || !totals[block])
            continue;
        struct call_edge edge = {functions_of_block(functions, parent),
                                 functions_of_block(functions, block), 0};
        if (!is_chosen[edge.caller] && !is_chosen[edge.callee])
            continue;
        uint32_t *number = map_at(&numbers, pair_key(edge.caller, edge.callee));
        if (*number == NO_ID) {
            *number = (uint32_t)edges->list.count;
            ARRAY_PUSH(edges->list, edge);
            ARRAY_PUSH(open_until, 0);
        }
        if (block >= open_until.at[*number]) {
            edges->list.at[*number].weight += totals[block];
            open_until.at[*number] = tree->blocks.at[block].end;
        }
    }
    ARRAY_SORT(edges->list, heaviest_first, NULL);
    ARRAY_RELEASE(open_until);
    map_release(&numbers);
    free(totals);
}
