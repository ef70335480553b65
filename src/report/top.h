/* Functions by self and total weight. */
#ifndef PROF_TOP_H
#define PROF_TOP_H

#include "model/profile.h"
#include "report/table.h"
#include "transform/pattern.h"

struct top_options {
    struct patterns *chosen; /* if any, only the functions that match, with callers and callees */
    struct report_rows rows;
    bool is_by_label; /* the profile's frames are the values of a label */
};

void top_write(struct buffer *out, const struct profile *profile, const struct top_options *options,
               const struct report_style *style);

#endif
