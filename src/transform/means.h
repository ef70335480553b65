/* The weights that a diff shows: each side's mean per run, or under --normalize its shares. */
#ifndef PROF_MEANS_H
#define PROF_MEANS_H

#include "transform/compare.h"

enum rounding {
    /* Counts stay whole under --normalize, as difffolded.pl has them. */
    ROUND_FOR_TOOLS,
    /* Small counts gain decimals, and a block weighs the same however its cells divide it. */
    ROUND_FOR_PEOPLE,
};

/* Sets the diff's two weights from the sums of the runs. It may be called again. */
int means_take(struct comparison *comparison, enum rounding rounding, struct error *error);

/* One run's weights by cell of the diff, in the diff's units. The caller frees the array. */
double *means_weigh_run(const struct comparison *comparison, enum compared_side side, size_t run);

#endif
