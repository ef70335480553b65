#include "shapes/perf/causes.h"

/* The functions that tell lie near the leaf. */
#define MOST_FRAMES 48

/* Each is the start of a name, without its leading underscores. */
static const char *const sleeps[] = {"do_nanosleep", "hrtimer_nanosleep", "clock_nanosleep",
                                     "nanosleep", NULL};
static const char *const locks[] = {"lll_lock_wait",
                                    "pthread_mutex_",
                                    "pthread_rwlock_",
                                    "futex_lock_pi",
                                    "mutex_lock",
                                    "rwsem_down_",
                                    "locks_lock_inode_wait",
                                    "fcntl_setlk",
                                    "std::sys::sync::mutex::",
                                    "std::sys::sync::rwlock::",
                                    "parking_lot::raw_",
                                    NULL};
static const char *const conditions[] = {"pthread_cond_",
                                         "pthread_join",
                                         "pthread_clockjoin",
                                         "pthread_barrier_wait",
                                         "new_sem_wait",
                                         "do_wait",
                                         "do_sigtimedwait",
                                         "sigsuspend",
                                         "std::sys::sync::condvar::",
                                         NULL};
static const char *const transfers[] = {
    "io_schedule",  "blk_io_schedule",      "jbd2_log_wait_commit",
    "pipe_read",    "pipe_write",           "anon_pipe_",
    "sk_wait_data", "sk_stream_wait_",      "unix_stream_",
    "n_tty_",       "skb_wait_for_more",    "inet_stream_connect",
    "rpc_wait_bit", "sock_alloc_send_pskb", NULL};
static const char *const event_loops[] = {
    "ep_poll",   "do_epoll_wait",   "epoll_wait",    "epoll_pwait",       "do_sys_poll",
    "do_select", "inet_csk_accept", "runtime.stopm", "smpboot_thread_fn", NULL};

/* glibc's own names for its functions start with __GI_ and more underscores. */
static struct text bare_name(const struct profile *profile, uint32_t node)
{
    struct text name = profile_frame_name(profile, profile->nodes.at[node].frame);
    while (text_drop_prefix(&name, "_") || text_drop_prefix(&name, "GI_"))
        continue;
    return name;
}

static bool is_function(const struct profile *profile, uint32_t node)
{
    return node != ROOT_NODE &&
           !(profile_function_of(profile, profile->nodes.at[node].frame)->traits &
             FUNCTION_IS_GROUP);
}

static bool starts_with_any(struct text name, const char *const *starts)
{
    while (*starts && !text_starts(name, *starts))
        starts++;
    return *starts;
}

/* How far from the leaf the first such function is, or MOST_FRAMES. */
static int find_function(const struct profile *profile, uint32_t node, const char *const *starts)
{
    for (int i = 0; i < MOST_FRAMES && is_function(profile, node); i++) {
        if (starts_with_any(bare_name(profile, node), starts))
            return i;
        node = profile->nodes.at[node].parent;
    }
    return MOST_FRAMES;
}

enum wait_kind perf_wait_kind(const struct profile *profile, uint32_t node)
{
    static const struct {
        enum wait_kind kind;
        const char *const *starts;
    } signs[] = {{WAIT_SLEEP, sleeps},
                 {WAIT_LOCK, locks},
                 {WAIT_CONDITION, conditions},
                 {WAIT_IO, transfers},
                 {WAIT_IDLE, event_loops}};
    enum wait_kind kind = WAIT_UNKNOWN;
    int nearest = MOST_FRAMES;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        int distance = find_function(profile, node, signs[i].starts);
        if (distance < nearest) {
            nearest = distance;
            kind = signs[i].kind;
        }
    }
    return kind;
}

bool perf_is_exiting(const struct profile *profile, uint32_t node)
{
    static const char *const ends[] = {"do_task_dead", NULL};
    return find_function(profile, node, ends) < MOST_FRAMES;
}

bool perf_is_in_interrupt(const struct profile *profile, uint32_t node)
{
    static const char *const entries[] = {"hrtimer_interrupt", "handle_irq_event", "irq_exit",
                                          "asm_sysvec_",       "common_interrupt", NULL};
    return find_function(profile, node, entries) < MOST_FRAMES;
}

static bool is_in_c_library(const struct profile *profile, uint32_t frame)
{
    static const char *const libraries[] = {"libc.so",   "libc-",     "libpthread", "ld-musl",
                                            "libstdc++", "libc++.so", NULL};
    return starts_with_any(text_basename(profile_module_path(profile, frame)), libraries);
}

uint32_t perf_waking_function(const struct profile *profile, uint32_t node)
{
    static const char *const machinery[] = {"try_to_wake_up", "ttwu_",       "wake_up", "swake_up",
                                            "default_wake_",  "autoremove_", "perf_",   NULL};
    bool is_interrupt = perf_is_in_interrupt(profile, node);
    uint32_t fallback = 0;
    for (int i = 0; i < MOST_FRAMES && is_function(profile, node); i++) {
        uint32_t frame = profile->nodes.at[node].frame;
        const struct function *function = profile_function_of(profile, frame);
        enum frame_kind kind = profile->frames.at[frame].kind;
        bool is_named = !(function->traits & FUNCTION_IS_UNNAMED) && kind != FRAME_UNKNOWN;
        if (is_named && !fallback && !starts_with_any(bare_name(profile, node), machinery))
            fallback = function->name;
        if (is_named && !is_interrupt && kind != FRAME_KERNEL && kind != FRAME_INLINED &&
            !is_in_c_library(profile, frame))
            return function->name;
        node = profile->nodes.at[node].parent;
    }
    return fallback;
}
