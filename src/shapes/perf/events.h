/*
 * perf's events as metrics. Each has a weight, the sum of its periods, and a count of its samples:
 * `samples` for the chosen event, and "EVENT samples" for the others. Events that differ only by
 * the kind of core, as cpu_core/cycles/ and cpu_atom/cycles/ do, are also summed as `cycles`.
 */
#ifndef PROF_PERF_EVENTS_H
#define PROF_PERF_EVENTS_H

#include "reader/reader.h"

/* What an event says of a thread's time. */
enum perf_event_kind {
    PERF_EVENT_OTHER,
    PERF_EVENT_CLOCK,        /* its period is time on a processor */
    PERF_EVENT_OFF_CPU,      /* offcpu-time, of `perf record --off-cpu`: its period is a wait */
    PERF_EVENT_SWITCH_COUNT, /* context-switches */
    PERF_EVENT_SWITCH,       /* sched:sched_switch */
    PERF_EVENT_WAKING,       /* sched:sched_waking and sched:sched_wakeup */
    PERF_EVENT_SLEPT,        /* sched:sched_stat_sleep and sched:sched_stat_blocked */
};

struct perf_event {
    enum perf_event_kind kind;
    uint32_t period_metric, count_metric;
    uint32_t all_cores_period_metric, all_cores_count_metric; /* or NO_ID */
};

/* `name` is as perf script prints it, without the last colon; it may be empty. */
struct perf_event perf_event_named(struct profile *profile, struct text name, bool has_period);

/* `period` is 1 where the recording has none. */
void perf_event_add(struct profile *profile, struct perf_event event, uint32_t cell, int64_t period,
                    int64_t time_ns);

/* The metric of the first event of a kind that has periods, or NO_ID. */
uint32_t perf_events_find(const struct profile *profile, enum perf_event_kind kind);

/* After the last sample, and after perf_waits_finish: chooses the event. */
int perf_events_finish(struct reader *reader);

#endif
