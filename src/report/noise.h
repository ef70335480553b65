/* Whether sampling alone explains a change. prof-diff(1) describes the test. */
#ifndef PROF_NOISE_H
#define PROF_NOISE_H

#include <stdbool.h>
#include <stddef.h>

/* One side's estimate of a weight, from so many samples. */
struct estimate {
    double weight, samples;
};

struct noise_test {
    struct estimate old, new; /* the whole profiles */
    bool compares_shares;     /* the totals were made equal */
    size_t tests;             /* how many are made together */
};

bool noise_explains(const struct noise_test *test, struct estimate old, struct estimate new);

#endif
