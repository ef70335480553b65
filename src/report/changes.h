/* What changed between the sides of a diff, by function, and whether that is real. */
#ifndef PROF_CHANGES_H
#define PROF_CHANGES_H

#include "report/functions.h"
#include "report/noise.h"
#include "report/table.h"
#include "transform/compare.h"

/* A self or total weight on both sides. */
struct shift {
    int64_t old, new;
    double margin; /* a difference up to this is noise */
};

struct change {
    uint32_t function; /* NO_ID for the whole profile */
    struct shift self, total;
    bool is_culprit;
    uint32_t cause; /* its place among the causes plus one, or 0 */
};

struct outlier {
    const char *name;
    double total, median; /* in the metric's smallest units */
};

/* A function that explains growth, and the block where most of that is. */
struct cause {
    uint32_t function, block;
};

struct changes {
    const struct comparison *comparison;
    struct functions functions;
    const struct metric *metric;
    struct change whole;
    ARRAY(struct change) list;
    ARRAY(struct cause) causes; /* the largest first */
    ARRAY(struct outlier) outliers;

    bool knows_noise; /* there are sample counts, or several runs */
    struct noise_test test;
    struct estimate widest[2]; /* the sides of the total in which growth is hardest to see */
    double detectable;         /* what would just show there, as a percentage of the old total */

    double fail_over; /* a percentage of the old total; negative without a gate */
    bool has_failed;
};

void changes_init(struct changes *changes, const struct comparison *comparison, double fail_over);
void changes_release(struct changes *changes);

static inline double shift_growth(struct shift shift)
{
    return (double)shift.new - (double)shift.old;
}

static inline bool shift_is_noise(struct shift shift)
{
    return shift_growth(shift) <= shift.margin && -shift_growth(shift) <= shift.margin;
}

/* Appends what people call a function, shortened to `width` columns unless that is 0. */
void changes_add_caption(const struct changes *changes, uint32_t function, size_t width,
                         struct buffer *out);

/* Largest change first, by "self" or "total"; or by "name"; or by "cause", and then by total. */
void changes_sort(struct changes *changes, const char *sort);

#endif
