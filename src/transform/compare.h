/* The runs of two versions of a program, as the two sides of one profile. */
#ifndef PROF_COMPARE_H
#define PROF_COMPARE_H

#include "base/warnings.h"
#include "transform/identity.h"
#include "transform/runs.h"

enum compared_side {
    OLD_SIDE,
    NEW_SIDE,
};

struct compare_options {
    bool normalize;
    struct identity_options identity;
    bool needs_whole_weights; /* the output cannot hold the decimals of a mean */
};

struct comparison {
    struct compare_options options;
    struct runs sides[2];
    struct buffer metric; /* the name of the first run's default, which the others follow */
    enum unit unit;
    bool mixes_units; /* some runs have a unit and others none */

    /*
     * Its `baseline` and `metric` are the sides' sums, and after means_take their means per run.
     * Until comparison_drop_samples, they link to the counts of all the runs' samples, where every
     * run has those.
     */
    struct profile diff;
    struct metric sums[2]; /* those two before they were scaled */
    bool has_sums;
};

void comparison_init(struct comparison *comparison, const struct compare_options *options,
                     unsigned keep);
void comparison_release(struct comparison *comparison);

/* The metric of `diff` that holds one side's weights. */
static inline uint32_t comparison_metric(const struct comparison *comparison,
                                         enum compared_side side)
{
    return side == OLD_SIDE ? comparison->diff.baseline : comparison->diff.metric;
}

/* Whether some side has several runs. */
static inline bool comparison_has_runs(const struct comparison *comparison)
{
    return comparison->sides[OLD_SIDE].list.count + comparison->sides[NEW_SIDE].list.count > 2;
}

/* A run without samples has a `metric` of NO_ID. The name is borrowed. */
int comparison_add(struct comparison *comparison, enum compared_side side,
                   const struct profile *run, const char *name, struct error *error);

/* Makes `diff`, once each side has a run. */
int comparison_finish(struct comparison *comparison, struct warnings *warnings,
                      struct error *error);

/* Only reports use the counts. */
void comparison_drop_samples(struct comparison *comparison);

#endif
