/* perf's events as metrics: one for each, weighted by period, and `samples` for the chosen one. */
#ifndef PROF_PERF_EVENTS_H
#define PROF_PERF_EVENTS_H

#include "reader/reader.h"

struct perf_event {
    uint32_t period_metric, count_metric;
};

/* `name` is as perf script prints it, without the last colon; it may be empty. */
struct perf_event perf_event_named(struct profile *profile, struct text name, bool has_period);

/* `period` is 1 where the recording has none. */
static inline void perf_event_add(struct profile *profile, struct perf_event event, uint32_t cell,
                                  int64_t period, int64_t time_ns)
{
    profile_add(profile, cell, event.period_metric, period, time_ns);
    profile_add(profile, cell, event.count_metric, 1, time_ns);
}

/* After the last sample: chooses the event, and leaves its count as `samples`. */
int perf_events_finish(struct reader *reader);

#endif
