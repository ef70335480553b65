/*
 * Turns a system's context switches into waits: from each switch out to the thread's next switch
 * in, on the stack that switched out.
 *
 * Report each thread's events in the order of time, with times from 0 up; others are ignored. Leave
 * idle tasks out. At the end call scheduler_close, and use its list of waits (see waits.h).
 *
 * Where events were lost, a wait lasts from the last sign that the thread ran to the first sign
 * that it runs again, and the tally says how often that was so.
 */
#ifndef PROF_SCHEDULER_H
#define PROF_SCHEDULER_H

#include "shapes/scheduler/waits.h"

struct scheduler_task {
    int64_t id;
    uint32_t root;   /* the node that its stacks hang from; NO_ID if only the id is known here */
    uint32_t thread; /* in the profile */
};

struct scheduler_switch {
    struct scheduler_task task;
    int64_t time_ns;
    uint32_t node; /* its stack, or NO_ID. Linux records it on the way out, Windows on the way in */
    enum wait_state state;
    enum wait_kind kind;
    /* Where several kinds of event report each switch out, give each kind a bit of its own. */
    unsigned witness;
};

struct scheduler_tally {
    uint64_t returns;      /* switches in that ended a wait */
    uint64_t missing_ins;  /* waits that ended without one */
    uint64_t missing_outs; /* switches in of a thread that seemed to be running */
    int64_t guessed_ns;    /* what those two kinds of wait weigh */
    uint64_t outs, outs_with_stacks;
    uint64_t late_threads;  /* that first ran well after the start, and may not have existed */
    uint64_t quiet_threads; /* that existed, and have no event at all */
};

struct scheduler *scheduler_new(struct reader *reader);
void scheduler_free(struct scheduler *scheduler);

void scheduler_switch_out(struct scheduler *scheduler, const struct scheduler_switch *out);
void scheduler_switch_in(struct scheduler *scheduler, const struct scheduler_switch *in);

/* Any other event of the thread, such as a sample, which shows that it was running. */
void scheduler_see(struct scheduler *scheduler, struct scheduler_task task, int64_t time_ns);

/* Says who ends the thread's wait. The two are strings of the profile, or 0. */
void scheduler_wake(struct scheduler *scheduler, int64_t id, uint32_t waker, uint32_t function);

/*
 * A thread was created; with NO_TIME, it was there before the recording. Call it for all threads or
 * for none: once it is called, any thread that it did not date counts as there from the start.
 */
void scheduler_begin(struct scheduler *scheduler, int64_t id, int64_t time_ns);
void scheduler_end(struct scheduler *scheduler, int64_t id, int64_t time_ns);

/* Widens the recording to hold a time, such as an idle task's. The calls above do it themselves. */
void scheduler_cover(struct scheduler *scheduler, int64_t time_ns);

/* Ends the waits that are still open. The list lives as long as the scheduler. */
const struct wait_list *scheduler_close(struct scheduler *scheduler, struct scheduler_tally *tally);

#endif
