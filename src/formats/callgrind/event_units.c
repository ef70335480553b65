#include "formats/callgrind/event_units.h"

#include "base/number.h"

/* From "Time_(10ns)", "cpu(ms)" or "sysTime (elapsed ns)". */
static bool parse_unit(struct text name, struct scaled_unit *unit)
{
    if (!text_drop_suffix(&name, ")"))
        return false;
    struct text inside = text_after(text_after(name, text_find_last(name, "(")), 1);
    struct text word = text_take_last_word(&inside);
    struct text digits = text_head(word, text_span(word, is_digit));
    int64_t times = 1;
    struct scaled_unit found;
    if ((digits.size && !number_parse_integer(digits, &times)) ||
        !unit_parse(text_after(word, digits.size), &found) ||
        __builtin_mul_overflow(found.factor, times, &found.factor))
        return false;
    *unit = found;
    return true;
}

struct scaled_unit event_units_find(struct event_units *events, struct text name, bool is_xdebug)
{
    struct scaled_unit unit = {UNIT_COUNT, 1};
    uint32_t described = pool_find(&events->described, name);
    if (described != NO_ID)
        return events->units.at[described - 1];
    /* Xdebug 2 does not name its units. */
    if (is_xdebug && text_is(name, "Time"))
        return (struct scaled_unit){UNIT_NANOSECONDS, 1000};
    if (is_xdebug && text_is(name, "Memory"))
        return (struct scaled_unit){UNIT_BYTES, 1};
    parse_unit(name, &unit);
    return unit;
}

void event_units_describe(struct event_units *events, struct text value)
{
    struct text name = text_trim(text_take_until(&value, ':'));
    struct scaled_unit unit;
    if (parse_unit(value, &unit) && pool_intern(&events->described, name) > events->units.count)
        ARRAY_PUSH(events->units, unit);
}

void event_units_release(struct event_units *events)
{
    pool_release(&events->described);
    ARRAY_RELEASE(events->units);
}
