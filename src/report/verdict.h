/* A diff's findings in sentences, for its reports and for standard error. */
#ifndef PROF_VERDICT_H
#define PROF_VERDICT_H

#include "report/changes.h"

/* Each appends to `out`. */

/* "+5.00%" of the old total, or "-" if that is zero. */
void verdict_share(const struct changes *changes, double growth, struct buffer *out);

/* "parse grew from 1.00 s to 1.50 s, by 5.00% of the old total". */
void verdict_growth(const struct changes *changes, const struct change *change, size_t name_width,
                    struct buffer *out);

/* "new4.pprof weighs 4.20 s, where the median of its side is 3.50 s". */
void verdict_outlier(const struct changes *changes, const struct outlier *outlier,
                     struct buffer *out);

/* Whether the gate has passed though it could have missed growth above its limit. */
bool verdict_is_weak(const struct changes *changes);

/* "about 9 runs a side would do", for a weak one. */
void verdict_remedy(const struct changes *changes, struct buffer *out);

/* The lines above a report's table. */
void verdict_write(struct buffer *out, const struct changes *changes,
                   const struct report_style *style);

#endif
