/* What changed between the sides of a diff, by function. */
#ifndef PROF_CHANGES_H
#define PROF_CHANGES_H

#include "report/functions.h"
#include "report/table.h"

struct change {
    uint32_t function; /* NO_ID for the whole profile */
    struct function_weight old, new;
    bool is_noise; /* sampling explains the change of its total */
    bool is_self_noise;
    bool is_culprit;
};

struct changes {
    struct functions functions;
    const struct metric *metric;
    struct change whole;
    ARRAY(struct change) list;
    bool knows_noise;
    double fail_over; /* negative without a gate */
    bool has_failed;
};

/* `fail_over` is a percentage of the old total, or negative. */
void changes_init(struct changes *changes, const struct profile *diff, bool is_normalized,
                  double fail_over);
void changes_release(struct changes *changes);

/* Largest change first, by "self" or "total"; or by "name". */
void changes_sort(struct changes *changes, const char *sort);

/* Appends "parse grew from 1.00 s to 1.50 s, by 5.00% of the old total". */
void changes_describe(const struct changes *changes, const struct change *change,
                      struct buffer *out);

void changes_write(struct buffer *out, struct changes *changes, const struct report_rows *rows,
                   const struct report_style *style);

#endif
