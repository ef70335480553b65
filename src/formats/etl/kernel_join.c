/*
 * A sample's stack comes after it, in up to two parts. The kernel's part is logged at once. The
 * user's part waits until the thread leaves the kernel, and then serves all samples since it
 * entered. Either may be just a key, which is spelled out only when the kernel's cache drops it.
 *
 * A context switch has the stack of the thread that comes back, and so ends a wait on that stack.
 */
#include "formats/etl/kernel.h"

#include "shapes/scheduler/scheduler.h"

#include <inttypes.h>

#define UNKNOWN_PROCESS UINT32_MAX

/* Or any other event that the scheduler needs to hear of. */
struct kernel_event {
    const struct kernel_fact *fact;
    uint32_t thread; /* an index of `threads` */
    uint32_t kernel_stack, user_stack;
    uint32_t next_waiting;
    bool has_kernel_part;
};

/* Ids are used again, so one tid may be several of these in turn. */
struct life {
    uint32_t pid, tid;
    uint32_t name, process; /* strings of the profile */
    uint32_t first_waiting; /* the list of samples that lack their user part */
};

struct joiner {
    struct kernel *kernel;
    ARRAY(struct kernel_event) samples;
    ARRAY(struct life) threads;
    struct map sample_ids;       /* by time and tid */
    struct map thread_ids;       /* by tid: its latest life */
    struct map process_names;    /* by pid: the latest */
    struct scheduler *scheduler; /* NULL without context switches */
};

static int by_time(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct kernel_fact *)a)->time_ns,
                   ((const struct kernel_fact *)b)->time_ns);
}

/* Goes backwards, as a key means the next stack that is defined for it. */
static void spell_out_keys(struct kernel *kernel)
{
    struct map stacks = {0};
    for (size_t i = kernel->facts.count; i-- > 0;) {
        struct kernel_fact *fact = &kernel->facts.at[i];
        if (fact->kind == FACT_STACK_KEY) {
            map_put(&stacks, fact->key, fact->value);
        } else if (fact->key) {
            uint32_t stack = map_get(&stacks, fact->key);
            fact->value = stack == NO_ID ? 0 : stack;
        }
    }
    map_release(&stacks);
}

/* A thread that was running before the trace may be seen before its process is known. */
static uint32_t find_thread(struct joiner *joiner, uint32_t tid, uint32_t pid)
{
    uint32_t *id = map_at(&joiner->thread_ids, tid);
    uint32_t known_pid = *id == NO_ID ? UNKNOWN_PROCESS : joiner->threads.at[*id].pid;
    if (*id == NO_ID ||
        (pid != UNKNOWN_PROCESS && known_pid != UNKNOWN_PROCESS && pid != known_pid)) {
        *id = (uint32_t)joiner->threads.count;
        ARRAY_PUSH(joiner->threads, (struct life){UNKNOWN_PROCESS, tid, 0, NO_ID, NO_ID});
    }
    struct life *thread = &joiner->threads.at[*id];
    if (pid != UNKNOWN_PROCESS) {
        thread->pid = pid;
        thread->process = map_get(&joiner->process_names, pid);
    }
    return *id;
}

static uint64_t sample_key(int64_t time_ns, uint32_t tid)
{
    return hash_number(tid) ^ (uint64_t)time_ns;
}

static void join_sample(struct joiner *joiner, const struct kernel_fact *fact)
{
    struct kernel_event sample = {.fact = fact,
                                  .thread = find_thread(joiner, fact->tid, UNKNOWN_PROCESS)};
    if (fact->kind == FACT_SAMPLE || fact->kind == FACT_SWITCH_IN)
        map_put(&joiner->sample_ids, sample_key(fact->time_ns, fact->tid),
                (uint32_t)joiner->samples.count);
    ARRAY_PUSH(joiner->samples, sample);
}

static void join_stack(struct joiner *joiner, const struct kernel_fact *fact)
{
    uint32_t id = map_get(&joiner->sample_ids, sample_key(fact->sample_ns, fact->tid));
    struct kernel_event *sample = id == NO_ID ? NULL : &joiner->samples.at[id];
    uint32_t thread_id = sample ? sample->thread : map_get(&joiner->thread_ids, fact->tid);
    if (thread_id == NO_ID)
        return;
    if (joiner->threads.at[thread_id].pid == UNKNOWN_PROCESS)
        find_thread(joiner, fact->tid, fact->pid);
    uint32_t *waiting = &joiner->threads.at[thread_id].first_waiting;
    if (fact->kind == FACT_USER_STACK) {
        if (sample && !sample->user_stack)
            sample->user_stack = fact->value;
        for (; *waiting != NO_ID; *waiting = joiner->samples.at[*waiting].next_waiting)
            joiner->samples.at[*waiting].user_stack = fact->value;
    } else if (sample && !sample->has_kernel_part) {
        sample->has_kernel_part = true;
        sample->kernel_stack = fact->value;
        if (!sample->user_stack) {
            sample->next_waiting = *waiting;
            *waiting = id;
        }
    }
}

static void join_fact(struct joiner *joiner, const struct kernel_fact *fact)
{
    enum fact_kind kind = fact->kind;
    if (kind == FACT_PROCESS) {
        map_put(&joiner->process_names, fact->pid, fact->value);
    } else if (kind == FACT_THREAD_START || kind == FACT_THREAD || kind == FACT_THREAD_NAME) {
        uint32_t thread = find_thread(joiner, fact->tid, fact->pid);
        if (fact->value)
            joiner->threads.at[thread].name = fact->value;
        if (joiner->scheduler && kind != FACT_THREAD_NAME)
            join_sample(joiner, fact);
    } else if (kind == FACT_KERNEL_STACK || kind == FACT_USER_STACK) {
        join_stack(joiner, fact);
    } else if (kind != FACT_STACK_KEY) {
        join_sample(joiner, fact);
    }
}

static uint32_t intern_thread(struct joiner *joiner, const struct life *life)
{
    uint32_t process =
        life->process != NO_ID ? life->process : map_get(&joiner->process_names, life->pid);
    struct thread thread = {.pid = life->pid == UNKNOWN_PROCESS ? UNKNOWN_PID : (int64_t)life->pid,
                            .tid = life->tid,
                            .name = life->name,
                            .process = process == NO_ID ? 0 : process};
    return profile_intern_thread(joiner->kernel->tally.reader->profile, thread);
}

static struct text metadata_of(const struct reader *reader, uint8_t flags)
{
    if (!reader_wants_metadata(reader) || !(flags & (SAMPLE_IN_DPC | SAMPLE_IN_INTERRUPT)))
        return TEXT("");
    return flags & SAMPLE_IN_DPC ? TEXT("{\"state\":\"DPC\"}") : TEXT("{\"state\":\"interrupt\"}");
}

static void count_sample(struct joiner *joiner, size_t index)
{
    struct tally *tally = &joiner->kernel->tally;
    const struct kernel_event *sample = &joiner->samples.at[index];
    const struct life *thread = &joiner->threads.at[sample->thread];
    uint32_t stack = tally_join_stacks(tally, sample->user_stack, sample->kernel_stack);
    struct tally_sample found = {.pid = thread->pid,
                                 .stack = stack ? stack : sample->fact->value,
                                 .thread = intern_thread(joiner, thread),
                                 .metadata = metadata_of(tally->reader, sample->fact->flags),
                                 .time_ns = sample->fact->time_ns,
                                 .position = index + 1};
    uint32_t slot = tally_slot(tally, &found);
    tally_add(tally, slot, TALLY_SAMPLES, 1, found.time_ns);
    tally_add(tally, slot, TALLY_TIME, joiner->kernel->period_ns, found.time_ns);
}

static void tell_scheduler(struct joiner *joiner, const struct kernel_event *sample)
{
    struct tally *tally = &joiner->kernel->tally;
    const struct kernel_fact *fact = sample->fact;
    const struct life *thread = &joiner->threads.at[sample->thread];
    if (fact->kind == FACT_THREAD_START || fact->kind == FACT_THREAD) {
        scheduler_begin(joiner->scheduler, sample->thread,
                        fact->kind == FACT_THREAD_START ? fact->time_ns : NO_TIME);
        return;
    }
    struct scheduler_switch change = {
        .task = {sample->thread, ROOT_NODE, intern_thread(joiner, thread)},
        .time_ns = fact->time_ns,
        .node = NO_ID};
    uint32_t stack = tally_join_stacks(tally, sample->user_stack, sample->kernel_stack);
    if (fact->kind == FACT_SAMPLE) {
        scheduler_see(joiner->scheduler, change.task, fact->time_ns);
    } else if (fact->kind == FACT_THREAD_EXIT) {
        scheduler_end(joiner->scheduler, sample->thread, fact->time_ns);
    } else if (fact->kind == FACT_SWITCH_OUT) {
        change.kind = fact->flags;
        change.state = change.kind == WAIT_CPU ? WAIT_STATE_PREEMPTED : WAIT_STATE_SLEEPING;
        scheduler_switch_out(joiner->scheduler, &change);
    } else {
        change.node = tally_node(tally, thread->pid, stack, fact->time_ns);
        change.kind = tally_wait_kind(tally, change.node);
        scheduler_switch_in(joiner->scheduler, &change);
    }
}

static void finish(struct joiner *joiner)
{
    struct tally *tally = &joiner->kernel->tally;
    struct scheduler_tally counts = {0};
    tally_finish(tally, joiner->scheduler ? scheduler_close(joiner->scheduler, &counts) : NULL);
    if (counts.missing_ins || counts.missing_outs)
        reader_lose(tally->reader,
                    "%" PRIu64 " waits lack their switch in or out, so they are estimated from the "
                    "events around them",
                    counts.missing_ins + counts.missing_outs);
    if (joiner->scheduler)
        scheduler_free(joiner->scheduler);
}

void kernel_join(struct kernel *kernel)
{
    struct joiner joiner = {.kernel = kernel};
    if (kernel->switches)
        joiner.scheduler = scheduler_new(kernel->tally.reader);
    ARRAY_SORT(kernel->facts, by_time, NULL);
    spell_out_keys(kernel);
    for (size_t i = 0; i < kernel->facts.count; i++)
        join_fact(&joiner, &kernel->facts.at[i]);
    for (size_t i = 0; i < joiner.samples.count; i++) {
        if (joiner.samples.at[i].fact->kind == FACT_SAMPLE)
            count_sample(&joiner, i);
        if (joiner.scheduler)
            tell_scheduler(&joiner, &joiner.samples.at[i]);
    }
    finish(&joiner);
    ARRAY_RELEASE(joiner.samples);
    ARRAY_RELEASE(joiner.threads);
    map_release(&joiner.sample_ids);
    map_release(&joiner.thread_ids);
    map_release(&joiner.process_names);
}
