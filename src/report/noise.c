#include "report/noise.h"

#include <math.h>

/* The chance that two runs of one program show any change, or any growth, to be real. */
#define FALSE_ALARM_RATE 0.05

/* A part's own, or failing that the whole profile's. */
static double weight_of_a_sample(struct estimate part, struct estimate whole)
{
    return fabs(part.samples > 0    ? part.weight / part.samples
                : whole.samples > 0 ? whole.weight / whole.samples
                                    : 0);
}

bool noise_explains(const struct noise_test *test, struct estimate old, struct estimate new)
{
    double old_step = weight_of_a_sample(old, test->old);
    double new_step = weight_of_a_sample(new, test->new);
    /* Weight without samples behind it was measured, not estimated. */
    if (old_step == 0 || new_step == 0 || (old.weight != 0 && old.samples <= 0) ||
        (new.weight != 0 && new.samples <= 0))
        return old.weight == new.weight;

    /* If nothing changed, the counts are Poisson draws around one weight, best estimated so: */
    double weight = (old.samples + new.samples) / (1 / old_step + 1 / new_step);
    double variance = weight * (old_step + new_step);
    if (test->compares_shares && test->new.weight > 0)
        variance *= fmax(1 - weight / test->new.weight, 0);
    double difference =
        fabs(new.weight - old.weight) - fmin(old_step, new_step); /* counts are whole */
    return difference <= 0 || (variance > 0 && erfc(difference / sqrt(2 * variance)) >
                                                   FALSE_ALARM_RATE / (double)test->tests);
}
