/* The tests of noise that a diff's table applies to functions, for the blocks of its call tree. */
#ifndef PROF_BLOCK_NOISE_H
#define PROF_BLOCK_NOISE_H

#include "model/tree.h"
#include "report/noise.h"
#include "transform/compare.h"

struct block_noise {
    struct noise_test test;
    struct estimate *totals[2]; /* by side, then by block */
};

/* `tree` is of the comparison's diff. */
void block_noise_init(struct block_noise *noise, const struct comparison *comparison,
                      const struct noise_test *test, const struct tree *tree);
void block_noise_release(struct block_noise *noise);

bool block_noise_explains(const struct block_noise *noise, size_t block);

#endif
