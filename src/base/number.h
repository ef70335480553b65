/* Numbers to and from text, exactly and whatever the locale. A parser takes the whole text. */
#ifndef PROF_NUMBER_H
#define PROF_NUMBER_H

#include "base/buffer.h"

#define MAX_DECIMALS 9

bool number_parse_unsigned(struct text text, uint64_t *value);
bool number_parse_integer(struct text text, int64_t *value);

/* With or without 0x. */
bool number_parse_hex(struct text text, uint64_t *value);

/*
 * Reads "-1.5" or "2e-3" times ten to the `shift`, rounding halves away from zero: with a shift
 * of 6, milliseconds become nanoseconds. False if it is no number or does not fit.
 */
bool number_parse_decimal(struct text text, int shift, int64_t *value);

/* How many decimals hold the number exactly, up to MAX_DECIMALS; -1 if it is no number. */
int number_decimals(struct text text);

/* Ten to the power of 0 to 18. */
int64_t number_power_of_ten(int exponent);

/* Appends `value` over ten to the `decimals`, without trailing zeros. */
void number_format(struct buffer *out, int64_t value, int decimals);

/* The same, with commas between the thousands. */
void number_format_grouped(struct buffer *out, int64_t value, int decimals);

static inline uint64_t number_magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* Sums and differences that stop at the ends of the range, for times that a file chooses. */
static inline int64_t number_add_clamped(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? (b < 0 ? -INT64_MAX : INT64_MAX) : sum;
}

static inline int64_t number_subtract_clamped(int64_t a, int64_t b)
{
    int64_t rest;
    return __builtin_sub_overflow(a, b, &rest) ? (b < 0 ? INT64_MAX : -INT64_MAX) : rest;
}

#endif
