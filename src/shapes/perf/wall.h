/* Makes `off-cpu` and `wall` of a recording's waits, or tells how to record what they need. */
#ifndef PROF_PERF_WALL_H
#define PROF_PERF_WALL_H

#include "base/map.h"
#include "shapes/scheduler/scheduler.h"

struct perf_switch_evidence {
    bool has_samples;     /* of sched:sched_switch or context-switches */
    bool is_system_wide;  /* an idle task switched out */
    bool has_only_sleeps; /* the waits are those of sleeps.h */
    uint64_t records;     /* of --switch-events */
    uint64_t steps_back;  /* records that are earlier than the one before */
    struct scheduler_tally tally;
};

/* Whether the recording says when its threads ran again. */
bool perf_knows_returns(const struct perf_switch_evidence *evidence);

/* The clock's weight on `idle_cells` stays out of `wall`. */
int perf_add_wait_metrics(struct reader *reader, const struct wait_list *waits,
                          const struct perf_switch_evidence *evidence, struct map *idle_cells);

#endif
