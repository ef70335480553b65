/* Two profiles as the two sides of one. */
#ifndef PROF_COMPARE_H
#define PROF_COMPARE_H

#include "transform/identity.h"

struct compare_options {
    bool normalize;
    struct identity_options identity;
};

/*
 * Fills an empty profile, whose `baseline` and `metric` are then the sides' chosen metrics. Frames
 * are named so that a function is the same on both sides.
 */
int compare_profiles(struct profile *diff, const struct profile *old, const struct profile *new,
                     const struct compare_options *options, struct error *error);

/* Drops the sample counts, which only reports use. */
void compare_drop_samples(struct profile *diff);

#endif
