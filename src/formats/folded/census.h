/* Whether lines that end in numbers are folded stacks, or some other text whose lines do. */
#ifndef PROF_FOLDED_CENSUS_H
#define PROF_FOLDED_CENSUS_H

#include "base/text.h"

/* How many lines there are of each kind. */
struct folded_census {
    size_t one_count, two_counts, other;
    bool has_calls;          /* some stack has more than one frame */
    int64_t declared_counts; /* by a header, which ends the census; or 0 */
};

struct folded_census folded_take_census(struct text lines, bool until_one_count);

static inline bool folded_census_passes(struct folded_census census)
{
    size_t stacks = census.one_count + census.two_counts;
    return stacks && stacks >= census.other;
}

#endif
