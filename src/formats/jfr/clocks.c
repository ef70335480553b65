#include "formats/jfr/clocks.h"

#include "base/number.h"
#include "model/unit.h"

/* What async-profiler means by an interval of 0. */
#define DEFAULT_CPU_INTERVAL_NS 10000000
#define DEFAULT_WALL_INTERVAL_NS 50000000

/* "20 ms" */
static int64_t parse_period(struct text setting)
{
    size_t digits = text_span(setting, is_digit);
    struct scaled_unit unit;
    int64_t ns;
    bool is_time = unit_parse(text_trim(text_after(setting, digits)), &unit) &&
                   unit.base == UNIT_NANOSECONDS &&
                   unit_parse_amount(text_head(setting, digits), unit, &ns);
    return is_time ? ns : 0;
}

void jfr_clocks_set(struct jfr_clocks *clocks, struct text name, struct text value,
                    bool is_of_samples)
{
    static const char *const timers[] = {"cpu",       "itimer",     "ctimer",
                                         "cpu-clock", "task-clock", NULL};
    if (text_is(name, "period") && is_of_samples) {
        clocks->jdk_period_ns = parse_period(value);
    } else if (text_is(name, "event")) {
        clocks->is_async_profiler = true;
        clocks->event = !value.size                  ? JFR_NO_EVENT
                        : text_is(value, "wall")     ? JFR_WALL_EVENT
                        : text_is_any(value, timers) ? JFR_CPU_EVENT
                                                     : JFR_COUNTER_EVENT;
    } else if (text_is(name, "interval")) {
        number_parse_integer(value, &clocks->interval_ns);
    } else if (text_is(name, "wall")) {
        clocks->has_wall_option =
            number_parse_integer(value, &clocks->wall_interval_ns) && clocks->wall_interval_ns >= 0;
        clocks->is_async_profiler = true;
    }
}

bool jfr_clocks_are_wall_only(const struct jfr_clocks *clocks)
{
    return clocks->event == JFR_WALL_EVENT ||
           (clocks->event == JFR_NO_EVENT && clocks->has_wall_option);
}

bool jfr_clocks_is_wall_sample(const struct jfr_clocks *clocks, struct text state)
{
    /* Of two clocks, only the wall clock tells a thread's state. */
    return clocks->event == JFR_WALL_EVENT ||
           (clocks->has_wall_option && !text_is(state, "STATE_DEFAULT"));
}

int64_t jfr_clocks_period_ns(const struct jfr_clocks *clocks, bool is_wall)
{
    if (!clocks->is_async_profiler)
        return is_wall ? 0 : clocks->jdk_period_ns;
    if (!is_wall && clocks->event == JFR_COUNTER_EVENT)
        return 0;
    int64_t interval_ns =
        is_wall && clocks->has_wall_option ? clocks->wall_interval_ns : clocks->interval_ns;
    if (interval_ns > 0)
        return interval_ns;
    return is_wall ? DEFAULT_WALL_INTERVAL_NS : DEFAULT_CPU_INTERVAL_NS;
}
