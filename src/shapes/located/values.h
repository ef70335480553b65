/* The numbers of pprof and OTLP: whole weights, labels with units, and dates. */
#ifndef PROF_LOCATED_VALUES_H
#define PROF_LOCATED_VALUES_H

#include "base/warnings.h"
#include "model/profile.h"

/* September 2001. A clock that reads less has not been counting since 1970. */
#define EARLIEST_DATE_NS INT64_C(1000000000000000000)

/*
 * Whether a metric has only whole numbers. If not, that is an error for the chosen metric and the
 * baseline, and a warning for any other. `format` is for those messages.
 */
bool located_check_whole(const struct profile *profile, uint32_t metric, const char *format,
                         struct warnings *warnings, struct error *error);

/* The word for a metric's unit, which is empty if it has none. */
struct text located_unit(const struct profile *profile, uint32_t metric);

/* Appends a number with a unit as metadata holds it, "12 milliseconds", and records the unit. */
void located_format_amount(struct profile *profile, struct buffer *json, struct text key,
                           int64_t number, struct text unit);

/* The reverse, for the text of a value. False if it is no such number. */
bool located_parse_amount(const struct profile *profile, struct text key, struct text value,
                          int64_t *number, struct text *unit);

#endif
