/*
 * The metrics `off-cpu` and `wall` of a perf recording. Both perf readers report every sample and
 * the records below, in the order of time, and this feeds the scheduler with what they mean.
 *
 * Three things may report one switch out: a sample of sched:sched_switch or of context-switches has
 * the stack, and a record of --switch-events says whether the thread was preempted. The switch in
 * is such a record too; in a recording of the whole system, sched_switch's `next_pid` will do.
 */
#ifndef PROF_PERF_WAITS_H
#define PROF_PERF_WAITS_H

#include "shapes/perf/events.h"
#include "shapes/scheduler/scheduler.h"

/* The fields of the scheduler's tracepoints. Ids are UNKNOWN_PID where they were not given. */
struct perf_sched_fields {
    int64_t prev_pid, next_pid; /* of sched_switch */
    char prev_state;            /* its first letter as perf script prints it, or 0 */
    int64_t pid;                /* of sched_waking and the next two */
    int64_t delay_ns;           /* of sched_stat_sleep and sched_stat_blocked, or 0 */
};

/* `task.id` is the tid, here and below. */
struct perf_wait_sample {
    enum perf_event_kind kind;
    struct scheduler_task task;
    int64_t time_ns;
    uint32_t cell;
    const struct perf_sched_fields *fields; /* for the scheduler's tracepoints */
};

/* The letter for sched_switch's prev_state as perf.data has it. */
char perf_state_letter(uint64_t prev_state);

/* The reader's options, profile and warnings are used; its place in the input is not. */
struct perf_waits *perf_waits_new(const struct reader *reader);
void perf_waits_free(struct perf_waits *waits);

void perf_waits_sample(struct perf_waits *waits, const struct perf_wait_sample *sample);

/* PERF_RECORD_SWITCH and PERF_RECORD_SWITCH_CPU_WIDE. */
void perf_waits_switch(struct perf_waits *waits, struct scheduler_task task, int64_t time_ns,
                       bool is_out, bool is_preempted);

/*
 * PERF_RECORD_FORK, with the new thread's tid. For threads that were there before it, perf makes up
 * FORK and COMM records with a time of 0: report both here.
 */
void perf_waits_fork(struct perf_waits *waits, int64_t tid, int64_t time_ns);
void perf_waits_exit(struct perf_waits *waits, int64_t tid, int64_t time_ns);

/* Whether a switch was reported, after which no event may be left out or come out of its turn. */
bool perf_waits_have_switches(const struct perf_waits *waits);

/*
 * Adds pauses and metrics, or says what the recording lacks. Fails if --metric asks for one that
 * cannot be had. Call it just before perf_events_finish.
 */
int perf_waits_finish(struct perf_waits *waits);

#endif
