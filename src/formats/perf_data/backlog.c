#include "formats/perf_data/backlog.h"

#include "shapes/perf/waits.h"

#define MANY_ENTRIES ((size_t)128 << 10)
#define MANY_ARGUMENT_BYTES ((size_t)8 << 20)

enum entry_kind {
    ENTRY_SAMPLE,
    ENTRY_COUNTER, /* another weight of the sample before it */
    ENTRY_SWITCH,
    ENTRY_BIRTH,
    ENTRY_EXIT,
};

struct backlog_entry {
    uint64_t time_ns, period;
    int32_t tid;
    uint32_t root, thread;
    uint32_t stack;
    uint32_t event, sampled_event; /* whose weight it is, and which took the sample */
    uint16_t argument_size, misc;
    enum entry_kind kind;
};

struct event_metrics {
    bool are_added;
    struct perf_event event;
};

struct backlog {
    struct reader *reader;
    struct header *header;
    struct stacks *stacks;
    struct perf_waits *waits;
    ARRAY(struct backlog_entry) entries;
    struct buffer arguments;             /* of the entries' tracepoints, one after another */
    ARRAY(struct event_metrics) metrics; /* by event */
    struct map counter_ids;
    ARRAY(uint64_t) counters; /* the last value of each */
    uint64_t sample_count;
    struct object metadata;
};

struct backlog *backlog_new(struct modules *modules, const struct spaces *spaces)
{
    struct backlog *backlog = memory_new(1, sizeof *backlog);
    backlog->header = modules->header;
    backlog->reader = modules->header->reader;
    backlog->stacks = stacks_new(modules, spaces);
    backlog->waits = perf_waits_new(backlog->reader);
    return backlog;
}

void backlog_free(struct backlog *backlog)
{
    stacks_free(backlog->stacks);
    perf_waits_free(backlog->waits);
    ARRAY_RELEASE(backlog->entries);
    buffer_release(&backlog->arguments);
    ARRAY_RELEASE(backlog->metrics);
    map_release(&backlog->counter_ids);
    ARRAY_RELEASE(backlog->counters);
    object_release(&backlog->metadata);
    free(backlog);
}

static int64_t time_of(const struct backlog_entry *entry)
{
    return entry->time_ns && entry->time_ns <= INT64_MAX ? (int64_t)entry->time_ns : NO_TIME;
}

static struct scheduler_task task_of(const struct backlog_entry *entry)
{
    return (struct scheduler_task){entry->tid, entry->root, entry->thread};
}

static struct perf_event metrics_of(struct backlog *backlog, uint32_t event)
{
    ARRAY_EXTEND(backlog->metrics, backlog->header->events.list.count);
    struct event_metrics *metrics = &backlog->metrics.at[event];
    if (!metrics->are_added) {
        struct buffer name = {0};
        event_list_name(&backlog->header->events, event, &name);
        metrics->event = perf_event_named(backlog->reader->profile, buffer_text(&name), true);
        metrics->are_added = true;
        buffer_release(&name);
    }
    return metrics->event;
}

static struct perf_sched_fields read_sched_fields(struct tracepoints *tracepoints, uint64_t id,
                                                  struct text raw)
{
    struct perf_sched_fields fields = {UNKNOWN_PID, UNKNOWN_PID, 0, UNKNOWN_PID};
    int64_t state;
    tracepoints_number(tracepoints, id, raw, "prev_pid", &fields.prev_pid);
    tracepoints_number(tracepoints, id, raw, "next_pid", &fields.next_pid);
    tracepoints_number(tracepoints, id, raw, "pid", &fields.pid);
    tracepoints_number(tracepoints, id, raw, "delay", &fields.delay_ns);
    if (tracepoints_number(tracepoints, id, raw, "prev_state", &state))
        fields.prev_state = perf_state_letter((uint64_t)state);
    return fields;
}

/* Returns the sample's cell. */
static uint32_t place_sample(struct backlog *backlog, const struct backlog_entry *entry,
                             struct text arguments)
{
    struct tracepoints *tracepoints = &backlog->header->tracepoints;
    const struct recorded_event *event = &backlog->header->events.list.at[entry->sampled_event];
    struct perf_wait_sample sample = {.kind = metrics_of(backlog, entry->sampled_event).kind,
                                      .task = task_of(entry),
                                      .time_ns = time_of(entry)};
    backlog->sample_count++;
    if (event_is_tracepoint(event) && reader_wants_metadata(backlog->reader)) {
        tracepoints_metadata(tracepoints, event->config, arguments, &backlog->metadata);
        sample.cell =
            reader_cell(backlog->reader, stacks_node(backlog->stacks, entry->stack), entry->thread,
                        object_finish(&backlog->metadata), backlog->sample_count);
    } else {
        sample.cell = stacks_cell(backlog->stacks, entry->stack);
    }
    struct perf_sched_fields fields;
    if (sample.kind == PERF_EVENT_SWITCH || sample.kind == PERF_EVENT_WAKING ||
        sample.kind == PERF_EVENT_SLEPT) {
        fields = read_sched_fields(tracepoints, event->config, arguments);
        sample.fields = &fields;
    }
    perf_waits_sample(backlog->waits, &sample);
    return sample.cell;
}

static void add_named(struct backlog *backlog)
{
    struct text arguments = buffer_text(&backlog->arguments);
    uint32_t cell = NO_ID;
    for (size_t i = 0; i < backlog->entries.count; i++) {
        const struct backlog_entry *entry = &backlog->entries.at[i];
        if (entry->kind == ENTRY_SAMPLE) {
            cell = place_sample(backlog, entry, text_head(arguments, entry->argument_size));
            arguments = text_after(arguments, entry->argument_size);
        }
        if (entry->kind == ENTRY_SAMPLE || entry->kind == ENTRY_COUNTER)
            perf_event_add(backlog->reader->profile, metrics_of(backlog, entry->event), cell,
                           (int64_t)MIN(entry->period, INT64_MAX), time_of(entry));
        else if (entry->kind == ENTRY_SWITCH)
            perf_waits_switch(backlog->waits, task_of(entry), time_of(entry),
                              entry->misc & MISC_SWITCH_OUT, entry->misc & MISC_SWITCH_PREEMPTED);
        else if (entry->kind == ENTRY_BIRTH)
            perf_waits_fork(backlog->waits, entry->tid, MAX(time_of(entry), 0));
        else
            perf_waits_exit(backlog->waits, entry->tid, time_of(entry));
    }
    backlog->entries.count = backlog->arguments.size = 0;
    stacks_clear(backlog->stacks);
}

static void flush_if_full(struct backlog *backlog)
{
    if (backlog->entries.count >= MANY_ENTRIES || backlog->arguments.size >= MANY_ARGUMENT_BYTES ||
        stacks_are_many(backlog->stacks)) {
        stacks_name(backlog->stacks);
        add_named(backlog);
    }
}

/* With -e '{a,b}:S' only a is sampled, and each counter weighs what it has grown by since. */
static void add_counters(struct backlog *backlog, const struct perf_sample *sample,
                         struct backlog_entry entry)
{
    struct event_list *events = &backlog->header->events;
    struct text rest = sample->counters;
    for (uint64_t id, value;
         record_take_counter(&events->list.at[sample->stamp.event], &rest, &id, &value);) {
        entry.event = map_get(&events->by_id, id);
        if (entry.event == NO_ID)
            continue;
        /* Where counters are inherited, each thread counts by itself under the same id. */
        uint32_t thread = events->list.at[entry.event].is_inherited ? (uint32_t)entry.tid : 0;
        uint32_t *slot = map_at(&backlog->counter_ids, pair_key((uint32_t)id, thread));
        if (*slot == NO_ID) {
            *slot = (uint32_t)backlog->counters.count;
            ARRAY_PUSH(backlog->counters, 0);
        }
        uint64_t *last = &backlog->counters.at[*slot];
        if (value > *last) {
            entry.period = value - *last;
            ARRAY_PUSH(backlog->entries, entry);
            entry.kind = ENTRY_COUNTER;
        }
        *last = value;
    }
}

void backlog_add_sample(struct backlog *backlog, const struct perf_sample *sample,
                        struct text deferred, struct stack_context context)
{
    uint32_t event = sample->stamp.event;
    struct text arguments =
        event_is_tracepoint(&backlog->header->events.list.at[event]) ? sample->raw : TEXT("");
    struct backlog_entry entry = {.kind = ENTRY_SAMPLE,
                                  .time_ns = sample->stamp.time_ns,
                                  .period = sample->period,
                                  .tid = sample->stamp.tid,
                                  .root = context.root,
                                  .thread = context.thread,
                                  .event = event,
                                  .sampled_event = event,
                                  .argument_size = (uint16_t)arguments.size};
    size_t first = backlog->entries.count;
    if (sample->counters.size)
        add_counters(backlog, sample, entry);
    else
        ARRAY_PUSH(backlog->entries, entry);
    if (first == backlog->entries.count)
        return;
    backlog->entries.at[first].stack = stacks_add(backlog->stacks, sample, deferred, context);
    buffer_add(&backlog->arguments, arguments);
    flush_if_full(backlog);
}

static void add_entry(struct backlog *backlog, struct backlog_entry entry)
{
    ARRAY_PUSH(backlog->entries, entry);
    flush_if_full(backlog);
}

void backlog_add_switch(struct backlog *backlog, const struct task *task, uint64_t time_ns,
                        uint16_t misc)
{
    add_entry(backlog, (struct backlog_entry){.kind = ENTRY_SWITCH,
                                              .time_ns = time_ns,
                                              .tid = task->tid,
                                              .root = task->root,
                                              .thread = task->thread,
                                              .misc = misc});
}

void backlog_add_birth(struct backlog *backlog, int32_t tid, uint64_t time_ns)
{
    add_entry(backlog, (struct backlog_entry){.kind = ENTRY_BIRTH, .time_ns = time_ns, .tid = tid});
}

void backlog_add_exit(struct backlog *backlog, int32_t tid, uint64_t time_ns)
{
    add_entry(backlog, (struct backlog_entry){.kind = ENTRY_EXIT, .time_ns = time_ns, .tid = tid});
}

void backlog_pause(struct backlog *backlog)
{
    stacks_pause(backlog->stacks);
}

void backlog_close(struct backlog *backlog)
{
    stacks_name(backlog->stacks);
    stacks_dismiss_crew(backlog->stacks);
}

int backlog_finish(struct backlog *backlog)
{
    add_named(backlog);
    stacks_finish(backlog->stacks);
    /* A recording of an idle program still has its events. */
    if (!backlog->sample_count && backlog->header->events.list.count)
        metrics_of(backlog, 0);
    return perf_waits_finish(backlog->waits) == 0 ? perf_events_finish(backlog->reader) : -1;
}
