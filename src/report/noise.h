/* How much of a change can be chance. prof-diff(1) describes the tests. */
#ifndef PROF_NOISE_H
#define PROF_NOISE_H

#include "base/statistics.h"
#include "model/profile.h"

/* The chance that runs of one program show any change, anywhere, to be real. */
#define FALSE_ALARM_RATE 0.05

/* What one side knows of a weight. */
struct estimate {
    double weight;  /* its mean per run */
    double samples; /* behind it in all runs, or 0 */
    double squares; /* the sum of the runs' squared distances from the mean */
};

struct noise_test {
    struct estimate old, new; /* the whole profiles */
    size_t old_runs, new_runs;
    bool compares_shares; /* the totals were made equal */
    double tests;         /* with one run a side: how many are made together */
    double tested_weight; /* with more: the sum of both sides' weights over all that are tested */
};

static inline bool noise_has_runs(const struct noise_test *test)
{
    return test->old_runs + test->new_runs > 2;
}

/* A difference up to this is noise. It is 0 for a weight that was measured once on each side. */
double noise_margin(const struct noise_test *test, struct estimate old, struct estimate new);

/* Whether such growth would stand out, with so many runs a side; or, for 0, with those there are.
 */
bool noise_would_show(const struct noise_test *test, struct estimate old, struct estimate new,
                      double growth, size_t runs);

/* The smallest growth that would. It is not the margin, which changes as the weight grows. */
double noise_detectable(const struct noise_test *test, struct estimate old, struct estimate new);

/* Nearly the same tests, as a rule for the blocks of a picture. */
struct diff_noise noise_rule(const struct noise_test *test);

/* For a diff that was read from a file: whole weights with no unit are taken for samples. */
struct diff_noise noise_rule_of_counts(const struct profile *diff);

#endif
