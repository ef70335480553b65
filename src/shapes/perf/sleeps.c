#include "shapes/perf/sleeps.h"

void perf_sleeps_begin(struct perf_sleeps *sleeps, int64_t id, struct wait_cause cause)
{
    uint32_t *place = map_at(&sleeps->places, (uint64_t)id);
    if (*place == NO_ID) {
        *place = (uint32_t)sleeps->causes.count;
        ARRAY_PUSH(sleeps->causes, cause);
    }
    sleeps->causes.at[*place] = cause;
}

void perf_sleeps_end(struct perf_sleeps *sleeps, int64_t id, int64_t time_ns, int64_t delay_ns)
{
    uint32_t place = map_get(&sleeps->places, (uint64_t)id);
    if (place == NO_ID || sleeps->causes.at[place].root == NO_ID || time_ns < 0 || delay_ns <= 0)
        return;
    wait_list_add(&sleeps->list, &sleeps->causes.at[place], time_ns - delay_ns, time_ns);
    sleeps->causes.at[place].root = NO_ID;
}

void perf_sleeps_release(struct perf_sleeps *sleeps)
{
    wait_list_release(&sleeps->list);
    map_release(&sleeps->places);
    ARRAY_RELEASE(sleeps->causes);
}
