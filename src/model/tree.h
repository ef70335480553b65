/*
 * The call tree as people see it: nodes whose frames rank alike are one block, blocks are in
 * preorder, and siblings are in order of rank. Block 0 is the root. Nodes that have no cell at or
 * below them are left out.
 */
#ifndef PROF_TREE_H
#define PROF_TREE_H

#include "model/ranking.h"

struct block {
    uint32_t parent;
    uint32_t frame; /* of those merged here, the first in the ranking's detailed order */
    uint32_t depth;
    uint32_t end; /* the first block that is not below this one: its next sibling, if it has one */
};

struct tree {
    ARRAY(struct block) blocks;
    uint32_t *block_of_node; /* NO_ID for a node that is left out */
};

/* Merges by `rank`, which is the ranking's `rank` or, to merge nothing, its `detail`. */
void tree_init(struct tree *tree, const struct profile *profile, const struct ranking *ranking,
               const uint32_t *rank);

/*
 * The tree by `rank`, for a picture. A block with less than `least_share` of the default metric may
 * get no children, and then stands for all nodes below it. That is much quicker for a large
 * profile.
 */
void tree_init_thinned(struct tree *tree, const struct profile *profile,
                       const struct ranking *ranking, double least_share);

void tree_release(struct tree *tree);

/* A metric by block, over all threads. The caller frees the array. */
int64_t *tree_self_weights(const struct tree *tree, const struct profile *profile, uint32_t metric);

/* By block: whether all that it merges is on one line of one file. The caller frees the array. */
bool *tree_find_single_lines(const struct tree *tree, const struct profile *profile);

/* Turns self weights into totals. */
void tree_accumulate(const struct tree *tree, int64_t *weights);

#endif
