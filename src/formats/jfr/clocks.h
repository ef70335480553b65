/* Which clock took a sample and how long it stands for, as a recording's settings say. */
#ifndef PROF_JFR_CLOCKS_H
#define PROF_JFR_CLOCKS_H

#include "base/text.h"

/* A JDK repeats its settings in each chunk only if it is told to, so they outlive their chunk. */
struct jfr_clocks {
    int64_t jdk_period_ns;
    bool is_async_profiler; /* all the members below are its own */
    enum {
        JFR_NO_EVENT,
        JFR_CPU_EVENT,
        JFR_WALL_EVENT,    /* -e wall */
        JFR_COUNTER_EVENT, /* such as cache misses, whose interval is no time */
    } event;
    bool has_wall_option; /* --wall, beside an event or alone */
    int64_t interval_ns, wall_interval_ns;
};

/* Takes one jdk.ActiveSetting. `is_of_samples` if it is a setting of jdk.ExecutionSample. */
void jfr_clocks_set(struct jfr_clocks *clocks, struct text name, struct text value,
                    bool is_of_samples);

/* Whether the wall clock is all that async-profiler sampled by. */
bool jfr_clocks_are_wall_only(const struct jfr_clocks *clocks);

/* Whether async-profiler's wall clock took a jdk.ExecutionSample with this thread state. */
bool jfr_clocks_is_wall_sample(const struct jfr_clocks *clocks, struct text state);

/* 0 if it is not known. */
int64_t jfr_clocks_period_ns(const struct jfr_clocks *clocks, bool is_wall);

#endif
