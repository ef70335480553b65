#include "shapes/scheduler/scheduler.h"

#include "base/map.h"
#include "base/number.h"

/*
 * A switch is not an instant: its events, and samples that interrupt it, are microseconds apart,
 * and more when a virtual machine is held up. Events this close belong to the same switch.
 */
#define LONGEST_SWITCH_NS 2000000

enum activity {
    ACTIVITY_UNSEEN,
    ACTIVITY_RUNNING,
    ACTIVITY_WAITING,
    ACTIVITY_ENDED,
};

/* A thread from its creation to its end; its id may then go to another. */
struct life {
    enum activity activity;
    uint32_t root, thread; /* as last reported; the root is NO_ID until then */
    int64_t born_ns;       /* or NO_TIME */
    bool is_exiting;       /* it may still switch, and will not come back from its last wait */
    int64_t seen_ns;       /* when it last surely ran */

    int64_t first_in_ns;     /* if its first event was a switch in; otherwise NO_TIME */
    struct wait_cause first; /* of the wait before that */

    struct wait_cause cause; /* of the wait at hand */
    int64_t out_ns;
    int64_t stirred_ns; /* the first sign of running since, or NO_TIME */
    unsigned witnesses;
    bool is_woken;
};

struct scheduler {
    struct wait_list waits;
    ARRAY(struct life) lives;
    struct map by_id;
    int64_t start_ns, end_ns;
    bool knows_births;
    struct scheduler_tally tally;
};

struct scheduler *scheduler_new(struct reader *reader)
{
    struct scheduler *scheduler = memory_new(1, sizeof *scheduler);
    scheduler->waits.reader = reader;
    scheduler->start_ns = INT64_MAX;
    return scheduler;
}

void scheduler_free(struct scheduler *scheduler)
{
    wait_list_release(&scheduler->waits);
    ARRAY_RELEASE(scheduler->lives);
    map_release(&scheduler->by_id);
    free(scheduler);
}

void scheduler_cover(struct scheduler *scheduler, int64_t time_ns)
{
    if (time_ns < 0)
        return;
    scheduler->start_ns = MIN(scheduler->start_ns, time_ns);
    scheduler->end_ns = MAX(scheduler->end_ns, time_ns);
}

static struct life *add_life(struct scheduler *scheduler, int64_t id, int64_t born_ns)
{
    struct life life = {.root = NO_ID, .born_ns = born_ns, .first_in_ns = NO_TIME};
    map_put(&scheduler->by_id, (uint64_t)id, (uint32_t)scheduler->lives.count);
    ARRAY_PUSH(scheduler->lives, life);
    return &ARRAY_LAST(scheduler->lives);
}

static struct life *known_life(struct scheduler *scheduler, int64_t id)
{
    uint32_t place = map_get(&scheduler->by_id, (uint64_t)id);
    return place == NO_ID ? NULL : &scheduler->lives.at[place];
}

static struct life *life_of(struct scheduler *scheduler, struct scheduler_task task,
                            int64_t time_ns)
{
    struct life *life = known_life(scheduler, task.id);
    life = life ? life : add_life(scheduler, task.id, NO_TIME);
    if (task.root != NO_ID) {
        life->root = task.root;
        life->thread = task.thread;
    }
    scheduler_cover(scheduler, time_ns);
    return life;
}

/* Adds what a report of a switch says to what other reports of it said. */
static void add_to_cause(struct wait_cause *cause, const struct scheduler_switch *report)
{
    if (cause->node == NO_ID)
        cause->node = report->node;
    if (cause->state == WAIT_STATE_UNKNOWN ||
        (cause->state == WAIT_STATE_SLEEPING && report->state == WAIT_STATE_DISK))
        cause->state = report->state;
    if (cause->kind == WAIT_UNKNOWN)
        cause->kind = report->kind;
}

static void add_wait(struct scheduler *scheduler, struct wait_cause cause, int64_t start_ns,
                     int64_t end_ns)
{
    if (cause.state == WAIT_STATE_PREEMPTED)
        cause.kind = WAIT_CPU;
    if (cause.root != NO_ID)
        wait_list_add(&scheduler->waits, &cause, start_ns, end_ns);
}

static void end_wait(struct scheduler *scheduler, struct life *life, int64_t time_ns)
{
    scheduler->tally.outs++;
    scheduler->tally.outs_with_stacks += life->cause.node != NO_ID;
    add_wait(scheduler, life->cause, life->out_ns, time_ns);
    life->activity = ACTIVITY_RUNNING;
}

static void count_guess(struct scheduler *scheduler, int64_t start_ns, int64_t end_ns)
{
    scheduler->tally.guessed_ns =
        number_add_clamped(scheduler->tally.guessed_ns, MAX(end_ns - start_ns, 0));
}

/* The thread has run since its switch out, at `latest_ns` if not before. */
static void guess_end_of_wait(struct scheduler *scheduler, struct life *life, int64_t latest_ns)
{
    int64_t end_ns = life->stirred_ns == NO_TIME ? latest_ns : life->stirred_ns;
    scheduler->tally.missing_ins++;
    count_guess(scheduler, life->out_ns, end_ns);
    end_wait(scheduler, life, end_ns);
}

/* Nothing more will be heard of the thread. */
static void end_life(struct scheduler *scheduler, struct life *life, int64_t time_ns)
{
    if (life->activity == ACTIVITY_WAITING && life->stirred_ns != NO_TIME)
        guess_end_of_wait(scheduler, life, time_ns);
    else if (life->activity == ACTIVITY_WAITING && !life->is_exiting)
        end_wait(scheduler, life, time_ns);
    life->activity = ACTIVITY_ENDED;
    life->is_exiting = true;
}

static bool is_same_switch(const struct life *life, const struct scheduler_switch *out)
{
    return out->witness && !(life->witnesses & out->witness) &&
           out->time_ns - life->out_ns <= LONGEST_SWITCH_NS;
}

void scheduler_switch_out(struct scheduler *scheduler, const struct scheduler_switch *out)
{
    if (out->time_ns < 0)
        return;
    struct life *life = life_of(scheduler, out->task, out->time_ns);
    if (life->activity == ACTIVITY_WAITING && !is_same_switch(life, out))
        guess_end_of_wait(scheduler, life, out->time_ns);
    if (life->activity != ACTIVITY_WAITING) {
        life->activity = ACTIVITY_WAITING;
        life->cause =
            (struct wait_cause){.root = life->root, .thread = life->thread, .node = NO_ID};
        life->witnesses = 0;
        life->is_woken = false;
    }
    add_to_cause(&life->cause, out);
    life->witnesses |= out->witness;
    life->out_ns = life->seen_ns = out->time_ns;
    life->stirred_ns = NO_TIME;
}

static void guess_start_of_wait(struct scheduler *scheduler, const struct life *life,
                                const struct scheduler_switch *in)
{
    struct wait_cause cause = {.root = life->root, .thread = life->thread, .node = NO_ID};
    add_to_cause(&cause, in);
    scheduler->tally.missing_outs++;
    count_guess(scheduler, life->seen_ns, in->time_ns);
    add_wait(scheduler, cause, life->seen_ns, in->time_ns);
}

void scheduler_switch_in(struct scheduler *scheduler, const struct scheduler_switch *in)
{
    if (in->time_ns < 0)
        return;
    struct life *life = life_of(scheduler, in->task, in->time_ns);
    if (life->activity == ACTIVITY_WAITING && life->stirred_ns != NO_TIME &&
        in->time_ns - life->stirred_ns > LONGEST_SWITCH_NS)
        guess_end_of_wait(scheduler, life, in->time_ns);
    if (life->activity == ACTIVITY_UNSEEN) {
        life->first_in_ns = in->time_ns;
        life->first = (struct wait_cause){.node = in->node,
                                          .state = in->state,
                                          .kind = in->kind,
                                          .waker = life->cause.waker,
                                          .waker_function = life->cause.waker_function};
        if (life->is_woken && life->first.state == WAIT_STATE_UNKNOWN)
            life->first.state = WAIT_STATE_SLEEPING;
    } else if (life->activity == ACTIVITY_WAITING) {
        add_to_cause(&life->cause, in);
        scheduler->tally.returns++;
        end_wait(scheduler, life, in->time_ns);
    } else if (life->activity == ACTIVITY_RUNNING && in->time_ns > life->seen_ns) {
        guess_start_of_wait(scheduler, life, in);
    }
    life->activity = ACTIVITY_RUNNING;
    life->seen_ns = in->time_ns;
}

void scheduler_see(struct scheduler *scheduler, struct scheduler_task task, int64_t time_ns)
{
    if (time_ns < 0)
        return;
    struct life *life = life_of(scheduler, task, time_ns);
    if (life->activity == ACTIVITY_UNSEEN)
        life->activity = ACTIVITY_RUNNING;
    if (life->activity == ACTIVITY_WAITING && life->stirred_ns == NO_TIME &&
        time_ns - life->out_ns > LONGEST_SWITCH_NS)
        life->stirred_ns = time_ns;
    life->seen_ns = MAX(life->seen_ns, time_ns);
}

void scheduler_wake(struct scheduler *scheduler, int64_t id, uint32_t waker, uint32_t function)
{
    struct life *life = life_of(scheduler, (struct scheduler_task){id, NO_ID, 0}, NO_TIME);
    bool is_asleep =
        life->activity == ACTIVITY_UNSEEN ||
        (life->activity == ACTIVITY_WAITING && life->cause.state != WAIT_STATE_PREEMPTED);
    if (!is_asleep || life->is_woken)
        return;
    life->is_woken = true;
    life->cause.waker = waker;
    life->cause.waker_function = function;
}

void scheduler_begin(struct scheduler *scheduler, int64_t id, int64_t time_ns)
{
    struct life *earlier = known_life(scheduler, id);
    scheduler->knows_births = true;
    scheduler_cover(scheduler, time_ns);
    if (earlier && time_ns < 0)
        return;
    if (earlier)
        end_life(scheduler, earlier, time_ns);
    add_life(scheduler, id, time_ns < 0 ? NO_TIME : time_ns);
}

void scheduler_end(struct scheduler *scheduler, int64_t id, int64_t time_ns)
{
    if (time_ns >= 0)
        end_life(scheduler, life_of(scheduler, (struct scheduler_task){id, NO_ID, 0}, time_ns),
                 time_ns);
}

/* A new thread waits for a processor. An older one was asleep when the recording started. */
static void add_first_wait(struct scheduler *scheduler, const struct life *life)
{
    struct wait_cause cause = life->first;
    bool is_new = life->born_ns != NO_TIME;
    if (!is_new && !scheduler->knows_births && cause.state == WAIT_STATE_UNKNOWN) {
        int64_t soon_ns = (scheduler->end_ns - scheduler->start_ns) / 100;
        scheduler->tally.late_threads += life->first_in_ns - scheduler->start_ns > soon_ns;
        return;
    }
    cause.root = life->root;
    cause.thread = life->thread;
    if (cause.state == WAIT_STATE_UNKNOWN)
        cause.state = is_new ? WAIT_STATE_PREEMPTED : WAIT_STATE_SLEEPING;
    add_wait(scheduler, cause, is_new ? life->born_ns : scheduler->start_ns, life->first_in_ns);
}

const struct wait_list *scheduler_close(struct scheduler *scheduler, struct scheduler_tally *tally)
{
    for (size_t i = 0; i < scheduler->lives.count; i++) {
        struct life *life = &scheduler->lives.at[i];
        scheduler->tally.quiet_threads += life->activity == ACTIVITY_UNSEEN && !life->is_woken;
        if (life->first_in_ns != NO_TIME && life->root != NO_ID)
            add_first_wait(scheduler, life);
        end_life(scheduler, life, scheduler->end_ns);
    }
    *tally = scheduler->tally;
    return &scheduler->waits;
}
