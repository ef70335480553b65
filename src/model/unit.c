#include "model/unit.h"

#include "base/number.h"
#include "base/time_units.h"

#include <math.h>
#include <strings.h>

static const struct {
    const char *symbol, *other_spellings;
    struct scaled_unit unit;
} units[] = {
    {"none", "", {UNIT_NONE, 1}},
    {"count", "counts sample samples", {UNIT_COUNT, 1}},
    {"ns", "nanosecond nanoseconds nsec", {UNIT_NANOSECONDS, 1}},
    {"µs", "us μs microsecond microseconds usec", {UNIT_NANOSECONDS, 1000}},
    {"ms", "millisecond milliseconds msec", {UNIT_NANOSECONDS, 1000000}},
    {"s", "second seconds sec", {UNIT_NANOSECONDS, SECOND_NS}},
    {"min", "minute minutes m", {UNIT_NANOSECONDS, 60 * SECOND_NS}},
    {"h", "hour hours", {UNIT_NANOSECONDS, 3600 * SECOND_NS}},
    {"B", "byte bytes by", {UNIT_BYTES, 1}},
    {"KiB", "kb kilobyte kilobytes", {UNIT_BYTES, INT64_C(1) << 10}},
    {"MiB", "mb megabyte megabytes", {UNIT_BYTES, INT64_C(1) << 20}},
    {"GiB", "gb gigabyte gigabytes", {UNIT_BYTES, INT64_C(1) << 30}},
    {"TiB", "tb terabyte terabytes", {UNIT_BYTES, INT64_C(1) << 40}},
};

const char *unit_name(enum unit unit)
{
    static const char *const names[] = {"none", "count", "nanoseconds", "bytes"};
    return names[unit];
}

static bool same_word(struct text a, struct text b)
{
    return a.size && a.size == b.size && strncasecmp(a.at, b.at, a.size) == 0;
}

bool unit_parse(struct text name, struct scaled_unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool found = same_word(name, text_of(units[i].symbol));
        for (struct text rest = text_of(units[i].other_spellings); rest.size && !found;)
            found = same_word(name, text_take_word(&rest));
        if (found) {
            *unit = units[i].unit;
            return true;
        }
    }
    return false;
}

bool unit_parse_amount(struct text number, struct scaled_unit unit, int64_t *amount)
{
    int shift = 0;
    for (; unit.factor >= 10 && unit.factor % 10 == 0; unit.factor /= 10)
        shift++;
    if (unit.factor == 1)
        return number_parse_decimal(number, shift, amount);

    int decimals = number_decimals(number);
    int64_t scaled;
    if (decimals < 0 || !number_parse_decimal(number, shift + decimals, &scaled))
        return false;
    int64_t one = number_power_of_ten(decimals);
    int64_t fraction = llround((double)(scaled % one) * (double)unit.factor / (double)one);
    return !__builtin_mul_overflow(scaled / one, unit.factor, amount) &&
           !__builtin_add_overflow(*amount, fraction, amount);
}

void unit_format(struct buffer *out, enum unit unit, int64_t amount, int decimals)
{
    if (unit == UNIT_NONE || unit == UNIT_COUNT) {
        number_format_grouped(out, amount, decimals);
        return;
    }
    double value = (double)amount / (double)number_power_of_ten(decimals);
    size_t best = NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        int64_t factor = units[i].unit.factor;
        bool is_past_seconds = unit == UNIT_NANOSECONDS && factor > SECOND_NS;
        if (units[i].unit.base == unit && !is_past_seconds &&
            (best == NOT_FOUND || fabs(value) >= (double)factor))
            best = i;
    }
    if (units[best].unit.factor == 1)
        number_format_grouped(out, amount, decimals);
    else
        buffer_printf(out, "%.2f", value / (double)units[best].unit.factor);
    buffer_printf(out, " %s", units[best].symbol);
}
