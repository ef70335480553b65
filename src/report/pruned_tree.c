#include "report/pruned_tree.h"

#include <math.h>

struct tree_pruner {
    const struct tree *tree;
    int64_t *old, *new; /* by block: totals */
    double *importance; /* by block: the largest weight, or change, at or below it */
};

/* Changes of opposite signs cancel in a caller, which must still lead to them. */
static void weigh(struct tree_pruner *pruner, const struct profile *profile)
{
    const struct tree *tree = pruner->tree;
    pruner->old = tree_self_weights(tree, profile, profile->baseline);
    pruner->new = tree_self_weights(tree, profile, profile->metric);
    pruner->importance = memory_new(tree->blocks.count, sizeof(double));
    tree_accumulate(tree, pruner->old);
    tree_accumulate(tree, pruner->new);
    for (size_t block = tree->blocks.count - 1; block > 0; block--) {
        double *own = &pruner->importance[block];
        double *parents = &pruner->importance[tree->blocks.at[block].parent];
        *own = fmax(*own, fabs((double)pruner->new[block] - (double)pruner->old[block]));
        *parents = fmax(*parents, *own);
    }
}

static int least_important_first(const void *left, const void *right, void *importance)
{
    uint32_t a = ((const struct shown_block *)left)->block;
    uint32_t b = ((const struct shown_block *)right)->block;
    int order = COMPARE(((double *)importance)[a], ((double *)importance)[b]);
    return order ? order : COMPARE(b, a);
}

static void add_to(struct sides *sum, struct sides more)
{
    sum->old += more.old;
    sum->new += more.new;
}

void pruned_tree_init(struct pruned_tree *pruned, const struct functions *functions,
                      const struct call_tree_options *options)
{
    const struct profile *profile = functions->profile;
    const struct block *blocks = functions->tree.blocks.at;
    struct tree_pruner pruner = {.tree = &functions->tree};
    weigh(&pruner, profile);
    int64_t whole = pruner.old[0] ? pruner.old[0] : pruner.new[0];
    *pruned = (struct pruned_tree){.least = fabs((double)whole) * options->least_share / 100};
    ARRAY(struct shown_block) waiting = {0};
    ARRAY_PUSH(waiting, (struct shown_block){.total = {pruner.old[0], pruner.new[0]}});
    while (waiting.count) {
        struct shown_block branch = waiting.at[--waiting.count];
        size_t first = waiting.count;
        branch.self = branch.total;
        for (uint32_t child = branch.block + 1; child < blocks[branch.block].end;
             child = blocks[child].end) {
            struct sides total = {pruner.old[child], pruner.new[child]};
            add_to(&branch.self, (struct sides){-total.old, -total.new});
            if (pruner.importance[child] == 0)
                continue;
            if (pruner.importance[child] >= pruned->least &&
                (!options->depth || branch.depth < options->depth)) {
                ARRAY_PUSH(waiting, (struct shown_block){
                                        .block = child, .depth = branch.depth + 1, .total = total});
            } else {
                add_to(&branch.left_out, total);
                branch.left_out_count++;
            }
        }
        branch.shown_children = (uint32_t)(waiting.count - first);
        if (branch.shown_children) {
            memory_sort(waiting.at + first, branch.shown_children, sizeof branch,
                        least_important_first, pruner.importance);
            waiting.at[first].is_last = true;
            waiting.at[first].is_only = branch.shown_children == 1;
        }
        add_to(&pruned->left_out, branch.left_out);
        pruned->left_out_count += branch.left_out_count;
        ARRAY_PUSH(pruned->branches, branch);
    }
    ARRAY_RELEASE(waiting);
    free(pruner.old);
    free(pruner.new);
    free(pruner.importance);
}

void pruned_tree_release(struct pruned_tree *pruned)
{
    ARRAY_RELEASE(pruned->branches);
}
