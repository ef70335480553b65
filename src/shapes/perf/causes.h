/* What the functions on a Linux stack say of a wait. Only they tell a lock from a sleep. */
#ifndef PROF_PERF_CAUSES_H
#define PROF_PERF_CAUSES_H

#include "shapes/waiting.h"

/* For the stack that switched out. */
enum wait_kind perf_wait_kind(const struct profile *profile, uint32_t node);

/* Whether that stack is a thread's last, from which it never comes back. */
bool perf_is_exiting(const struct profile *profile, uint32_t node);

/* For a stack that woke a thread: whether an interrupt did, and not the thread that it met. */
bool perf_is_in_interrupt(const struct profile *profile, uint32_t node);

/*
 * The string of the function that did the waking: the innermost outside the kernel and the C
 * library, or else the kernel's. 0 if there is none, or frames' kinds are not kept.
 */
uint32_t perf_waking_function(const struct profile *profile, uint32_t node);

#endif
