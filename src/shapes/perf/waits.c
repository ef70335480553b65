#include "shapes/perf/waits.h"

#include "base/map.h"
#include "shapes/perf/causes.h"
#include "shapes/perf/sleeps.h"
#include "shapes/perf/wall.h"

#include <inttypes.h>

#define IDLE_TID 0

enum witness {
    WITNESS_TRACEPOINT = 1,
    WITNESS_COUNTER = 2,
    WITNESS_RECORD = 4,
};

/* What causes.h says of a stack, as it is kept: an enum wait_kind, and these. */
enum {
    STACK_IS_EXITING = 0x100,
    STACK_IS_IN_INTERRUPT = 0x200,
    STACK_KIND_BITS = 0xff,
};

struct perf_waits {
    struct reader reader;
    struct scheduler *scheduler;
    struct perf_sleeps sleeps;
    struct perf_switch_evidence evidence;
    struct map stacks;     /* by node */
    struct map idle_cells; /* a set */
    /* In a container, tracepoints' fields have the host's ids and all else has the container's. */
    struct map inner_tids;
    int64_t last_next_tid; /* that a tracepoint switched in */
    int64_t last_record_ns;
    struct buffer name;
};

char perf_state_letter(uint64_t prev_state)
{
    /* The higher bits, which mark preemption, have moved between versions of Linux. */
    enum {
        UNINTERRUPTIBLE = 2,
        DEAD_OR_ZOMBIE = 0x30,
        ALL_STATES = 0xff,
    };
    if (!(prev_state & ALL_STATES))
        return 'R';
    if (prev_state & DEAD_OR_ZOMBIE)
        return 'X';
    return prev_state & UNINTERRUPTIBLE ? 'D' : 'S';
}

static enum wait_state state_of(char letter)
{
    return !letter         ? WAIT_STATE_UNKNOWN
           : letter == 'R' ? WAIT_STATE_PREEMPTED
           : letter == 'D' ? WAIT_STATE_DISK
                           : WAIT_STATE_SLEEPING;
}

struct perf_waits *perf_waits_new(const struct reader *reader)
{
    struct perf_waits *waits = memory_new(1, sizeof *waits);
    waits->reader = *reader;
    waits->reader.input = NULL;
    waits->scheduler = scheduler_new(&waits->reader);
    waits->sleeps.list.reader = &waits->reader;
    return waits;
}

void perf_waits_free(struct perf_waits *waits)
{
    scheduler_free(waits->scheduler);
    perf_sleeps_release(&waits->sleeps);
    map_release(&waits->stacks);
    map_release(&waits->idle_cells);
    map_release(&waits->inner_tids);
    buffer_release(&waits->name);
    free(waits);
}

static uint32_t examine(struct perf_waits *waits, uint32_t node)
{
    const struct profile *profile = waits->reader.profile;
    uint32_t *known = map_at(&waits->stacks, node);
    if (*known == NO_ID)
        *known = perf_wait_kind(profile, node) |
                 (perf_is_exiting(profile, node) ? STACK_IS_EXITING : 0U) |
                 (perf_is_in_interrupt(profile, node) ? STACK_IS_IN_INTERRUPT : 0U);
    return *known;
}

static int64_t inner_tid(struct perf_waits *waits, int64_t host_tid)
{
    uint32_t tid = map_get(&waits->inner_tids, (uint64_t)host_tid);
    return tid == NO_ID ? host_tid : tid;
}

static void switch_out(struct perf_waits *waits, const struct perf_wait_sample *sample,
                       struct scheduler_task task, char letter)
{
    uint32_t node = waits->reader.profile->cells.at[sample->cell].node;
    uint32_t stack = examine(waits, node);
    waits->evidence.has_samples = true;
    if (task.id <= IDLE_TID)
        return;
    if (letter == 'X' || letter == 'Z' || letter == 'x' || (stack & STACK_IS_EXITING)) {
        scheduler_end(waits->scheduler, task.id, sample->time_ns);
        return;
    }
    struct scheduler_switch out = {.task = task,
                                   .time_ns = sample->time_ns,
                                   .node = node == task.root ? NO_ID : node,
                                   .state = state_of(letter),
                                   .kind = stack & STACK_KIND_BITS,
                                   .witness = sample->kind == PERF_EVENT_SWITCH ? WITNESS_TRACEPOINT
                                                                                : WITNESS_COUNTER};
    scheduler_switch_out(waits->scheduler, &out);
    if (letter && out.state != WAIT_STATE_PREEMPTED)
        perf_sleeps_begin(
            &waits->sleeps, sample->fields->prev_pid,
            (struct wait_cause){task.root, task.thread, out.node, out.state, out.kind});
}

static void read_sched_switch(struct perf_waits *waits, const struct perf_wait_sample *sample)
{
    const struct perf_sched_fields *fields = sample->fields;
    struct scheduler_task task = sample->task;
    /* A thread that has exited no longer has an id of its own, or a name. */
    if (task.id == UNKNOWN_PID)
        task.id = inner_tid(waits, fields->prev_pid);
    else if (task.id > IDLE_TID && fields->prev_pid > IDLE_TID && fields->prev_pid != task.id)
        map_put(&waits->inner_tids, (uint64_t)fields->prev_pid, (uint32_t)task.id);
    waits->evidence.is_system_wide |= fields->prev_pid == IDLE_TID;
    switch_out(waits, sample, task, fields->prev_state);
    if (waits->evidence.records || fields->next_pid <= IDLE_TID)
        return;
    waits->last_next_tid = inner_tid(waits, fields->next_pid);
    struct scheduler_switch in = {{waits->last_next_tid, NO_ID, 0}, sample->time_ns, NO_ID};
    scheduler_switch_in(waits->scheduler, &in);
}

/* Threads are not always kept, but the root has the command's name too. */
static void describe_waker(const struct profile *profile, struct scheduler_task task,
                           struct buffer *out)
{
    if (task.thread != NO_THREAD) {
        profile_describe_thread(profile, task.thread, out);
        return;
    }
    buffer_add(out, task.root == ROOT_NODE
                        ? TEXT("Thread")
                        : profile_frame_name(profile, profile->nodes.at[task.root].frame));
    buffer_printf(out, " (%" PRId64 ")", task.id);
}

static void read_waking(struct perf_waits *waits, const struct perf_wait_sample *sample)
{
    struct profile *profile = waits->reader.profile;
    uint32_t waker = 0;
    uint32_t function = 0;
    if (sample->fields->pid <= IDLE_TID)
        return;
    if (reader_wants_metadata(&waits->reader)) {
        uint32_t node = profile->cells.at[sample->cell].node;
        waits->name.size = 0;
        if (sample->task.id == IDLE_TID || (examine(waits, node) & STACK_IS_IN_INTERRUPT))
            buffer_add_string(&waits->name, "(interrupt)");
        else
            describe_waker(profile, sample->task, &waits->name);
        waker = profile_string(profile, buffer_text(&waits->name));
        function = perf_waking_function(profile, node);
    }
    scheduler_wake(waits->scheduler, inner_tid(waits, sample->fields->pid), waker, function);
}

void perf_waits_sample(struct perf_waits *waits, const struct perf_wait_sample *sample)
{
    if (sample->kind == PERF_EVENT_OFF_CPU)
        return;
    scheduler_cover(waits->scheduler, sample->time_ns);
    if (sample->kind == PERF_EVENT_SWITCH)
        read_sched_switch(waits, sample);
    else if (sample->kind == PERF_EVENT_SWITCH_COUNT)
        switch_out(waits, sample, sample->task, 0);
    else if (sample->task.id > IDLE_TID)
        scheduler_see(waits->scheduler, sample->task, sample->time_ns);
    else if (sample->task.id == IDLE_TID && sample->kind == PERF_EVENT_CLOCK)
        map_put(&waits->idle_cells, sample->cell, 0);
    if (sample->kind == PERF_EVENT_WAKING)
        read_waking(waits, sample);
    if (sample->kind == PERF_EVENT_SLEPT && sample->fields)
        perf_sleeps_end(&waits->sleeps, sample->fields->pid, sample->time_ns,
                        sample->fields->delay_ns);
}

void perf_waits_switch(struct perf_waits *waits, struct scheduler_task task, int64_t time_ns,
                       bool is_out, bool is_preempted)
{
    struct scheduler_switch report = {task, time_ns, NO_ID, .witness = WITNESS_RECORD};
    waits->evidence.records++;
    waits->evidence.steps_back += time_ns < waits->last_record_ns;
    waits->last_record_ns = time_ns;
    scheduler_cover(waits->scheduler, time_ns);
    if (task.id <= IDLE_TID)
        return;
    if (is_out) {
        report.state = is_preempted ? WAIT_STATE_PREEMPTED : WAIT_STATE_SLEEPING;
        scheduler_switch_out(waits->scheduler, &report);
    } else if (task.id != waits->last_next_tid) {
        scheduler_switch_in(waits->scheduler, &report);
    }
    /* The very first switch's tracepoint comes before any record, and has already reported it. */
    if (task.id == waits->last_next_tid)
        waits->last_next_tid = IDLE_TID;
}

void perf_waits_fork(struct perf_waits *waits, int64_t tid, int64_t time_ns)
{
    scheduler_begin(waits->scheduler, tid, time_ns ? time_ns : NO_TIME);
}

void perf_waits_exit(struct perf_waits *waits, int64_t tid, int64_t time_ns)
{
    scheduler_end(waits->scheduler, tid, time_ns);
}

bool perf_waits_have_switches(const struct perf_waits *waits)
{
    return waits->evidence.has_samples || waits->evidence.records;
}

int perf_waits_finish(struct perf_waits *waits)
{
    if (waits->reader.profile->fault.failed)
        return 0;
    const struct wait_list *list = scheduler_close(waits->scheduler, &waits->evidence.tally);
    waits->evidence.has_only_sleeps =
        waits->sleeps.list.sums.count && !perf_knows_returns(&waits->evidence);
    if (waits->evidence.has_only_sleeps)
        list = &waits->sleeps.list;
    return perf_add_wait_metrics(&waits->reader, list, &waits->evidence, &waits->idle_cells);
}
