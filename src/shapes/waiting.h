/*
 * How every reader says that a thread waited. A wait weighs the same in the metrics `wall` and
 * `off-cpu`; running weighs only in `wall`. Its metadata has the labels `state` and `wait`.
 */
#ifndef PROF_WAITING_H
#define PROF_WAITING_H

#include "base/object.h"
#include "model/profile.h"

/* What a thread waited for, where the input tells. */
enum wait_kind {
    WAIT_UNKNOWN,
    WAIT_IDLE,      /* for work, as a pool's thread or an event loop does */
    WAIT_LOCK,      /* for a lock that another holds */
    WAIT_CONDITION, /* for a signal, a result or another thread's end */
    WAIT_SLEEP,     /* for time to pass */
    WAIT_IO,
    WAIT_CPU, /* it could run, and had no processor */
};

/* Why the system's scheduler took a thread off its processor. */
enum wait_state {
    WAIT_STATE_UNKNOWN,
    WAIT_STATE_SLEEPING,
    WAIT_STATE_PREEMPTED,
    WAIT_STATE_DISK, /* a sleep that no signal ends, as for a disk */
};

/* Adds the label `state`, unless it is unknown. */
void waiting_add_state(struct object *metadata, enum wait_state state);

/* Adds the label `wait`, unless the kind is unknown. */
void waiting_add_label(struct object *metadata, enum wait_kind kind);

/* Adds the metric `off-cpu` in the unit of `wall`, as the part of it that is waiting. */
uint32_t waiting_metric(struct profile *profile, uint32_t wall);

/* Adds `off-cpu` in measured nanoseconds, for an input that has no `wall`. */
uint32_t waiting_metric_alone(struct profile *profile);

#endif
