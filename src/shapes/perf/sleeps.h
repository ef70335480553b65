/*
 * Sleeps as the kernel timed them. sched:sched_stat_sleep and sched:sched_stat_blocked fire in the
 * waker and give the sleeper's id and delay; the sleeper's last sched:sched_switch has its stack.
 * They stand in where a recording does not say when threads came back.
 */
#ifndef PROF_PERF_SLEEPS_H
#define PROF_PERF_SLEEPS_H

#include "base/map.h"
#include "shapes/scheduler/waits.h"

/* All zeros, but for the list's reader, has none. */
struct perf_sleeps {
    struct wait_list list;
    struct map places;               /* by thread id: in `causes` */
    ARRAY(struct wait_cause) causes; /* the root is NO_ID while the thread is awake */
};

void perf_sleeps_begin(struct perf_sleeps *sleeps, int64_t id, struct wait_cause cause);

/* perf may report an end twice. Only the first counts. */
void perf_sleeps_end(struct perf_sleeps *sleeps, int64_t id, int64_t time_ns, int64_t delay_ns);

void perf_sleeps_release(struct perf_sleeps *sleeps);

#endif
