/* The traces that prof writes. */
#ifndef PROF_CHROME_WRITE_H
#define PROF_CHROME_WRITE_H

#include "formats/format.h"

/* Of the "prof" header in the files that prof writes. */
#define CHROME_TRACE_VERSION 1

/* How many decimals a time in such a file has: a count or a byte is shown as a microsecond. */
static inline int chrome_time_decimals(const struct metric *metric)
{
    return metric->decimals + (metric->unit == UNIT_NANOSECONDS ? 3 : 0);
}

int chrome_write(struct writer *writer);

#endif
