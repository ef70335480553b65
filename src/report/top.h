/* Functions by self and total weight. */
#ifndef PROF_TOP_H
#define PROF_TOP_H

#include "model/profile.h"
#include "report/table.h"
#include "transform/pattern.h"

/* With `chosen`, only the functions that match, each with its callers and callees. */
void top_write(struct buffer *out, const struct profile *profile, struct patterns *chosen,
               const struct report_rows *rows, const struct report_style *style);

#endif
