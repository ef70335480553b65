#include "model/profile.h"

#include <inttypes.h>

static bool same_thread(const struct thread *a, const struct thread *b)
{
    return a->pid == b->pid && a->tid == b->tid && a->name == b->name && a->process == b->process &&
           a->input == b->input;
}

uint32_t profile_intern_thread(struct profile *profile, struct thread thread)
{
    if (!(profile->keep & KEEP_THREADS) || same_thread(&thread, &profile->threads.at[NO_THREAD]))
        return NO_THREAD;
    uint64_t hash = hash_number(pair_key(thread.name, thread.process)) + thread.input;
    hash = hash_number(hash_number(hash ^ (uint64_t)thread.pid) ^ (uint64_t)thread.tid);
    struct index_probe probe = index_probe(&profile->thread_index, hash);
    for (uint32_t id; index_next(&probe, &id);)
        if (same_thread(&profile->threads.at[id], &thread))
            return id;
    index_insert(&probe, profile->threads.count);
    ARRAY_PUSH(profile->threads, thread);
    return (uint32_t)profile->threads.count - 1;
}

uint32_t profile_thread(struct profile *profile, int64_t pid, int64_t tid, struct text name,
                        struct text process)
{
    if (!(profile->keep & KEEP_THREADS))
        return NO_THREAD;
    struct thread thread = {.pid = pid, .tid = tid, .name = profile_string(profile, name)};
    thread.process = profile_string(profile, process);
    return profile_intern_thread(profile, thread);
}

void profile_name_thread(struct profile *profile, uint32_t thread, struct text name,
                         struct text process)
{
    if (thread != NO_THREAD && name.size)
        profile->threads.at[thread].name = profile_string(profile, name);
    if (thread != NO_THREAD && process.size)
        profile->threads.at[thread].process = profile_string(profile, process);
}

void profile_describe_thread(const struct profile *profile, uint32_t thread, struct buffer *out)
{
    const struct thread *about = &profile->threads.at[thread];
    uint32_t name = about->name ? about->name : about->process;
    int64_t id = about->tid != UNKNOWN_PID ? about->tid : about->pid;
    if (name)
        buffer_add(out, profile_text(profile, name));
    else
        buffer_add_string(out, id == UNKNOWN_PID ? "(no thread)" : "Thread");
    if (id != UNKNOWN_PID)
        buffer_printf(out, " (%" PRId64 ")", id);
}
