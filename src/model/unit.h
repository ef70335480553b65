#ifndef PROF_UNIT_H
#define PROF_UNIT_H

#include "base/buffer.h"

enum unit {
    UNIT_NONE, /* the input does not say, as in plain folded stacks */
    UNIT_COUNT,
    UNIT_NANOSECONDS,
    UNIT_BYTES,
};

/* A unit as a file or a user spells it: one of them is `factor` of the base unit. */
struct scaled_unit {
    enum unit base;
    int64_t factor;
};

/* "none", "count", "nanoseconds" or "bytes". */
const char *unit_name(enum unit unit);

/* Knows "ms", "Milliseconds", "KiB", "count", "none" and their kin. kB is 1024 bytes. */
bool unit_parse(struct text name, struct scaled_unit *unit);

/* Reads a decimal number of some unit as a whole number of its base unit. */
bool unit_parse_amount(struct text number, struct scaled_unit unit, int64_t *amount);

/* Appends an amount for people: "1.25 s", "3.20 MiB", "12,345". */
void unit_format(struct buffer *out, enum unit unit, int64_t amount, int decimals);

#endif
