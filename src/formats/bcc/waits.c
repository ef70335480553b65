#include "formats/bcc/waits.h"

/* Locks and conditions both end in futex_wait, so only the C library's frames tell them apart. */
static const struct wait_function causes[] = {
    {"preempt_schedule", "preempted", WAIT_CPU},
    {"_cond_resched", "preempted", WAIT_CPU},
    {"__cond_resched", "preempted", WAIT_CPU},
    {"exit_to_user_mode_", "preempted", WAIT_CPU},
    {"exit_to_usermode_loop", "preempted", WAIT_CPU},
    {"io_schedule", "disk", WAIT_IO},
    {"do_nanosleep", "sleeping", WAIT_SLEEP},
    {"hrtimer_nanosleep", "sleeping", WAIT_SLEEP},
    {"__mutex_lock", "sleeping", WAIT_LOCK},
    {"rwsem_down_", "sleeping", WAIT_LOCK},
    {"__lll_lock_wait", "sleeping", WAIT_LOCK},
    {"pthread_mutex_lock", "sleeping", WAIT_LOCK},
    {"pthread_rwlock_", "sleeping", WAIT_LOCK},
    {"___pthread_mutex_lock", "sleeping", WAIT_LOCK},
    {"pthread_cond_", "sleeping", WAIT_CONDITION},
    {"__pthread_cond_", "sleeping", WAIT_CONDITION},
    {"___pthread_cond_", "sleeping", WAIT_CONDITION},
    {"pthread_join", "sleeping", WAIT_CONDITION},
    {"__pthread_clockjoin", "sleeping", WAIT_CONDITION},
    {"do_wait", "sleeping", WAIT_CONDITION},
    {"wait_for_completion", "sleeping", WAIT_CONDITION},
    {"ep_poll", "sleeping", WAIT_IDLE},
    {"do_epoll_wait", "sleeping", WAIT_IDLE},
    {"inet_csk_accept", "sleeping", WAIT_IDLE},
    {"do_select", "sleeping", WAIT_IO},
    {"do_sys_poll", "sleeping", WAIT_IO},
    {"pipe_read", "sleeping", WAIT_IO},
    {"pipe_write", "sleeping", WAIT_IO},
    {"sk_wait_data", "sleeping", WAIT_IO},
    {"sk_stream_wait_", "sleeping", WAIT_IO},
    {"unix_stream_", "sleeping", WAIT_IO},
    {"n_tty_read", "sleeping", WAIT_IO},
};

const struct wait_function *bcc_find_wait_cause(struct text function)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (text_starts(function, causes[i].prefix))
            return &causes[i];
    return NULL;
}
