/* A rule for the noise in any block of a diff, simple enough for the viewer to apply as well. */
#ifndef PROF_DIFF_NOISE_H
#define PROF_DIFF_NOISE_H

#include <math.h>
#include <stdbool.h>

struct diff_noise {
    double whole; /* the mean of the two totals */
    /* From sampling: the margin's square for each unit of weight, and how it rises for light
     * blocks. */
    double variance, rise;
    double share; /* from the spread between runs: the margin for each unit of weight */
};

/* viewer/changes.js has the same rule. */
static inline bool diff_noise_explains(const struct diff_noise *noise, double old, double new)
{
    double weight = (fabs(old) + fabs(new)) / 2;
    if (old == new)
        return true;
    double variance = noise->variance + noise->rise * log(fmax(noise->whole / weight, 1));
    return fabs(new - old) <= fmax(sqrt(variance * weight), noise->share * weight);
}

#endif
