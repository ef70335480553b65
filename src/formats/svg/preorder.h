/*
 * The order in which an SVG stores nodes: each before its children, and siblings by their frames.
 * It is that of model/tree.h where nothing merges, found without the tree's time and memory.
 */
#ifndef PROF_SVG_PREORDER_H
#define PROF_SVG_PREORDER_H

#include "model/ranking.h"

struct preorder {
    uint32_t *nodes; /* the root is first; those without a cell at or below them are not here */
    uint32_t *place_of_node; /* or NO_ID */
    size_t count;
};

void preorder_init(struct preorder *order, const struct profile *profile,
                   const struct ranking *ranking);
void preorder_release(struct preorder *order);

#endif
