/* Dates of the calendar, whatever the locale and the time zone. */
#ifndef PROF_DATE_H
#define PROF_DATE_H

#include "base/text.h"

/*
 * Reads ISO 8601, as in "2025-03-01T10:00:00.250+01:00" or "2025-03-01 10:00:00", into nanoseconds
 * since 1970. Without a zone it is UTC. False if the whole text is no date, or it does not fit.
 */
bool date_parse(struct text text, int64_t *time_ns);

struct date_string {
    char at[40];
};

/* "2025-03-01 10:00:00 UTC" for seconds since 1970, or "" if the year is out of range. */
struct date_string date_format(int64_t seconds);

#endif
