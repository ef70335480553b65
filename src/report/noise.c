#include "report/noise.h"

#include <math.h>

/* What one more sample adds to a mean: a part's own, or failing that the whole profile's. */
static double step_of(struct estimate part, struct estimate whole)
{
    return fabs(part.samples > 0    ? part.weight / part.samples
                : whole.samples > 0 ? whole.weight / whole.samples
                                    : 0);
}

/* Its share of the false alarms. Runs are few, so it goes where it matters: to what is heavy. */
static double chance_of(const struct noise_test *test, struct estimate old, struct estimate new)
{
    double share = noise_has_runs(test)
                       ? (fabs(old.weight) + fabs(new.weight)) / test->tested_weight
                       : 1 / test->tests;
    return FALSE_ALARM_RATE * fmin(fmax(share, 1e-9), 1);
}

/* `old_step` and `new_step` are as step_of gives them. */
static double sampling_margin(const struct noise_test *test, struct estimate old,
                              struct estimate new, double old_step, double new_step)
{
    /* Weight without samples behind it was measured, not estimated. */
    if (old_step == 0 || new_step == 0 || (old.weight != 0 && old.samples <= 0) ||
        (new.weight != 0 && new.samples <= 0))
        return 0;
    /* If nothing changed, the counts are Poisson draws around one weight, best estimated so: */
    double weight =
        (fabs(old.weight) / old_step + fabs(new.weight) / new_step) / (1 / old_step + 1 / new_step);
    double variance = weight * (old_step + new_step);
    if (test->compares_shares && test->new.weight > 0)
        variance *= fmax(1 - weight / test->new.weight, 0);
    /* Counts are whole, so one sample more or less means nothing. */
    return statistics_normal_limit(chance_of(test, old, new)) * sqrt(variance) +
           fmin(old_step, new_step);
}

static double spread_margin(const struct noise_test *test, struct estimate old, struct estimate new,
                            size_t old_runs, size_t new_runs)
{
    if (!noise_has_runs(test) || old.squares + new.squares <= 0)
        return 0;
    double variance = (old.squares + new.squares) / (double)(test->old_runs + test->new_runs - 2);
    return statistics_student_limit(chance_of(test, old, new), old_runs + new_runs - 2) *
           sqrt(variance * (1 / (double)old_runs + 1 / (double)new_runs));
}

/* The margin if the sides had so many runs, like those that they have. */
static double margin_with(const struct noise_test *test, struct estimate old, struct estimate new,
                          size_t old_runs, size_t new_runs)
{
    double old_step = step_of(old, test->old) * (double)test->old_runs / (double)old_runs;
    double new_step = step_of(new, test->new) * (double)test->new_runs / (double)new_runs;
    return fmax(sampling_margin(test, old, new, old_step, new_step),
                spread_margin(test, old, new, old_runs, new_runs));
}

double noise_margin(const struct noise_test *test, struct estimate old, struct estimate new)
{
    return margin_with(test, old, new, test->old_runs, test->new_runs);
}

/* The new side as it would be had the weight grown by so much. */
static struct estimate grown(const struct noise_test *test, struct estimate old,
                             struct estimate new, double growth)
{
    double step = new.weight != 0 && new.samples <= 0 ? 0 : step_of(new, test->new);
    new.weight = old.weight + growth;
    new.samples = step > 0 ? fabs(new.weight) / step : 0;
    return new;
}

bool noise_would_show(const struct noise_test *test, struct estimate old, struct estimate new,
                      double growth, size_t runs)
{
    return growth >= margin_with(test, old, grown(test, old, new, growth),
                                 runs ? runs : test->old_runs, runs ? runs : test->new_runs);
}

double noise_detectable(const struct noise_test *test, struct estimate old, struct estimate new)
{
    enum {
        STEPS = 24
    };
    double low = 0;
    double high = noise_margin(test, old, grown(test, old, new, 0));
    for (int step = 0; step < STEPS && !noise_would_show(test, old, new, high, 0); step++)
        high *= 2;
    for (int step = 0; step < STEPS && high > 0; step++) {
        double middle = (low + high) / 2;
        *(noise_would_show(test, old, new, middle, 0) ? &high : &low) = middle;
    }
    return high;
}

struct diff_noise noise_rule(const struct noise_test *test)
{
    struct diff_noise noise = {.whole = (fabs(test->old.weight) + fabs(test->new.weight)) / 2};
    if (noise.whole > 0)
        noise.share =
            spread_margin(test, test->old, test->new, test->old_runs, test->new_runs) / noise.whole;
    if (test->old.samples > 0 && test->new.samples > 0) {
        double steps = step_of(test->old, test->old) + step_of(test->new, test->new);
        noise.variance =
            pow(statistics_normal_limit(chance_of(test, test->old, test->new)), 2) * steps;
        /* Dividing the chance by some factor adds twice its logarithm to the limit's square. */
        noise.rise = noise_has_runs(test) ? 2 * steps : 0;
    }
    return noise;
}

struct diff_noise noise_rule_of_counts(const struct profile *diff)
{
    const struct metric *metric = &diff->metrics.at[diff->metric];
    double old = (double)metric_total(&diff->metrics.at[diff->baseline]);
    double new = (double)metric_total(metric);
    if (metric->unit != UNIT_NONE || metric->decimals)
        return (struct diff_noise){0};
    return noise_rule(&(struct noise_test){
        {old, old}, {new, new}, 1, 1, .tests = (double)diff->functions.count + 1});
}
