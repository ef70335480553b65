/*
 * Shares a V8 node's own weight out over its lines. positionTicks says how many samples each line
 * had, but not which. So each line gets that part of the node's samples and of its time, spread
 * over the whole recording, and the node's totals stay exact.
 */
#ifndef PROF_V8_LINES_H
#define PROF_V8_LINES_H

#include "shapes/v8_nodes.h"

/* Sorts one thread's samples and moves them to the links of their lines. It may add remainders. */
void v8_lines_share_samples(struct v8_nodes *nodes, struct samples *samples);

/* The same for the nodes' `weights`, where a profile has only those. */
void v8_lines_share_weights(struct v8_nodes *nodes);

#endif
