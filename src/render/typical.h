/* The frame that stands for a function, where its frames differ in kind or module. */
#ifndef PROF_TYPICAL_H
#define PROF_TYPICAL_H

#include "model/ranking.h"

/*
 * By rank: a frame of the kind and module with the most weight in the chosen metric, which in a
 * diff is the new side. The function's own code comes before its inlined copies, and a known module
 * before none. The caller frees the array.
 */
uint32_t *typical_frames(const struct profile *profile, const struct ranking *ranking);

#endif
