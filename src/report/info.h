/* What a profile holds: its metrics, threads and duration. */
#ifndef PROF_INFO_H
#define PROF_INFO_H

#include "model/profile.h"
#include "report/table.h"

/* `formats` names what it was read from. */
void info_write(struct buffer *out, const struct profile *profile, struct text formats,
                const struct report_style *style);

#endif
