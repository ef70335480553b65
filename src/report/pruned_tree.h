/* The blocks of a call tree that are worth showing, in the order in which they are shown. */
#ifndef PROF_PRUNED_TREE_H
#define PROF_PRUNED_TREE_H

#include "report/block_noise.h"
#include "report/functions.h"

struct call_tree_options {
    /* In percent: what weighs, or changes, less is left out. call_tree_write takes a negative one
       for 1, or as much more as makes the tree fit the terminal. */
    double least_share;
    size_t depth;                    /* 0 for all */
    bool is_reversed;                /* the stacks run from the leaves to their callers */
    const struct block_noise *noise; /* NULL but for a diff whose runs are at hand */
};

/* Of a profile, only `new` is used. */
struct sides {
    int64_t old, new;
};

struct shown_block {
    uint32_t block, depth;
    uint32_t shown_children;
    bool is_only, is_last; /* among the shown children of its parent */
    struct sides total, self;
    struct sides left_out; /* the sum of its other children */
    uint32_t left_out_count;
};

struct pruned_tree {
    ARRAY(struct shown_block) branches; /* in preorder, heaviest first, from the root */
    double least;                       /* weight or change of what is shown */
    struct sides left_out;              /* in all */
    size_t left_out_count;
};

void pruned_tree_init(struct pruned_tree *pruned, const struct functions *functions,
                      const struct call_tree_options *options);
void pruned_tree_release(struct pruned_tree *pruned);

#endif
