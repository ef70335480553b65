/*
 * What `perf record` writes: see tools/perf/Documentation/perf.data-file-format.txt in Linux, and
 * perf_event_open(2).
 *
 *     "PERFILE2", the events' attributes, records, and then features such as build ids
 *     COMM   pid tid "encode"
 *     MMAP2  pid tid address size offset "/opt/demo/encode"
 *     SAMPLE ip pid tid time period [call chain] [registers, a copy of the stack]
 *
 * A sample holds addresses only, which mean something given the mappings of that process at that
 * time, and records lie in the order of their CPUs rather than of time. So they go from container.c
 * through order.c to here, where they change the tasks and their address spaces; stacks.c turns a
 * sample's addresses into frames. The aim is the very stacks of `perf script | prof collapse`.
 */
#include "formats/format.h"
#include "formats/perf_data/order.h"
#include "formats/perf_data/stacks.h"
#include "formats/perf_data/tasks.h"
#include "parse/cursor.h"
#include "shapes/perf/events.h"

#include <inttypes.h>

#define PROTECTION_EXECUTE 4
#define KSYMBOL_UNREGISTER 1
#define MMAP_BUILD_ID_BYTES 20

struct metrics {
    bool are_added;
    struct perf_event event;
};

/* In a task's `waiting`, each is followed by its record's body. */
struct waiting_sample {
    struct stamp stamp;
    struct record record;
};

struct recording {
    struct reader *reader;
    struct header header;
    struct tasks tasks;
    struct spaces spaces;
    uint32_t kernel_space;
    struct modules modules;
    struct stacks *stacks;
    ARRAY(struct metrics) metrics; /* by event */
    struct map counter_ids;
    ARRAY(uint64_t) counters; /* the last value of each */
    uint64_t sample_count;
    uint64_t lost_records, lost_samples;
    struct object metadata;
};

static int64_t time_of(struct stamp stamp)
{
    return stamp.time_ns ? (int64_t)stamp.time_ns : NO_TIME;
}

static void add_weight(struct recording *recording, uint32_t event, uint32_t cell, uint64_t period,
                       struct stamp stamp)
{
    struct profile *profile = recording->reader->profile;
    ARRAY_EXTEND(recording->metrics, recording->header.events.list.count);
    struct metrics *metrics = &recording->metrics.at[event];
    if (!metrics->are_added) {
        struct buffer name = {0};
        event_list_name(&recording->header.events, event, &name);
        *metrics = (struct metrics){true, perf_event_named(profile, buffer_text(&name), true)};
        buffer_release(&name);
    }
    perf_event_add(profile, metrics->event, cell, (int64_t)MIN(period, INT64_MAX), time_of(stamp));
}

/* With -e '{a,b}:S' only a is sampled, and each counter weighs what it has grown by since. */
static void add_counters(struct recording *recording, const struct perf_sample *sample,
                         uint32_t cell)
{
    struct event_list *events = &recording->header.events;
    struct text rest = sample->counters;
    for (uint64_t id, value;
         record_take_counter(&events->list.at[sample->stamp.event], &rest, &id, &value);) {
        uint32_t event = map_get(&events->by_id, id);
        if (event == NO_ID)
            continue;
        /* Where counters are inherited, each thread counts by itself under the same id. */
        uint32_t thread = events->list.at[event].is_inherited ? (uint32_t)sample->stamp.tid : 0;
        uint32_t *slot = map_at(&recording->counter_ids, pair_key((uint32_t)id, thread));
        if (*slot == NO_ID) {
            *slot = (uint32_t)recording->counters.count;
            ARRAY_PUSH(recording->counters, 0);
        }
        uint64_t *last = &recording->counters.at[*slot];
        if (value > *last)
            add_weight(recording, event, cell, value - *last, sample->stamp);
        *last = value;
    }
}

static void add_sample(struct recording *recording, struct task *task,
                       const struct perf_sample *sample, struct text deferred)
{
    struct reader *reader = recording->reader;
    const struct recorded_event *event = &recording->header.events.list.at[sample->stamp.event];
    tasks_show(&recording->tasks, task);
    struct stack_context context = {task->root, task->thread,
                                    *tasks_space(&recording->tasks, sample->stamp.pid),
                                    recording->kernel_space};
    recording->sample_count++;
    uint32_t cell;
    if (event_is_tracepoint(event) && reader_wants_metadata(reader)) {
        tracepoints_metadata(&recording->header.tracepoints, event->config, sample->raw,
                             &recording->metadata);
        cell =
            reader_cell(reader, stacks_node(recording->stacks, sample, deferred, context),
                        task->thread, object_finish(&recording->metadata), recording->sample_count);
    } else {
        cell = stacks_cell(recording->stacks, sample, deferred, context);
    }
    if (sample->counters.size)
        add_counters(recording, sample, cell);
    else
        add_weight(recording, sample->stamp.event, cell, sample->period, sample->stamp);
}

static bool parse_sample(struct recording *recording, const struct record *record,
                         struct stamp stamp, struct perf_sample *sample)
{
    sample->stamp = stamp;
    return stamp.event != NO_ID &&
           record_parse_sample(&recording->header.events.list.at[stamp.event], record, sample);
}

static void add_waiting_samples(struct recording *recording, struct task *task, struct text chain)
{
    for (struct cursor cursor = cursor_over(buffer_text(&task->waiting)); cursor.rest.size;) {
        struct waiting_sample waiting;
        struct perf_sample sample;
        memcpy(&waiting, cursor_bytes(&cursor, sizeof waiting).at, sizeof waiting);
        waiting.record.body = cursor_bytes(&cursor, waiting.record.body.size);
        if (parse_sample(recording, &waiting.record, waiting.stamp, &sample))
            add_sample(recording, task, &sample, chain);
    }
    task->waiting.size = 0;
    task->cookie = 0;
}

static bool read_sample(struct recording *recording, const struct record *record,
                        struct stamp stamp)
{
    struct perf_sample sample;
    if (!parse_sample(recording, record, stamp, &sample))
        return false;
    struct task *task = tasks_find(&recording->tasks, stamp.pid, stamp.tid);
    uint64_t cookie = stacks_deferred_cookie(sample.chain);
    if (cookie != task->cookie)
        add_waiting_samples(recording, task, TEXT(""));
    task->cookie = cookie;
    if (cookie) {
        struct waiting_sample waiting = {stamp, *record};
        buffer_add(&task->waiting, (struct text){(const char *)&waiting, sizeof waiting});
        buffer_add(&task->waiting, record->body);
    } else {
        add_sample(recording, task, &sample, TEXT(""));
    }
    return true;
}

/* Since Linux 6.19 the user's part of a chain may follow, once the thread leaves the kernel. */
static void read_deferred_chain(struct recording *recording, struct cursor *body,
                                struct stamp stamp)
{
    struct task *task = tasks_find(&recording->tasks, stamp.pid, stamp.tid);
    uint64_t cookie = cursor_u64(body);
    size_t depth = cursor_check_count(body, cursor_u64(body), sizeof(uint64_t));
    if (cookie == task->cookie)
        add_waiting_samples(recording, task, cursor_bytes(body, depth * sizeof(uint64_t)));
}

static int32_t read_id(struct cursor *body)
{
    return (int32_t)cursor_u32(body);
}

/* No record tells of munmap or of what exec drops: as in perf, a mapping lasts until replaced. */
static void read_mapping(struct recording *recording, const struct record *record,
                         struct cursor *body)
{
    enum cpu_mode mode = record->misc & MISC_MODE;
    struct mapped_file file = {.pid = read_id(body),
                               .is_kernel = mode == MODE_KERNEL,
                               .is_executable = !(record->misc & MISC_MMAP_DATA)};
    read_id(body); /* the thread */
    file.start = cursor_u64(body);
    file.size = cursor_u64(body);
    file.offset = cursor_u64(body);
    if (record->type == RECORD_MMAP2) {
        size_t size = (uint8_t)cursor_u32(body);
        struct text id = cursor_bytes(body, MMAP_BUILD_ID_BYTES); /* or the device and inode */
        file.build_id = text_head(id, record->misc & MISC_MMAP_BUILD_ID ? size : 0);
        file.is_executable = cursor_u32(body) & PROTECTION_EXECUTE;
        cursor_u32(body); /* flags */
    }
    file.path = cursor_string(body);
    if (body->failed || mode > MODE_USER)
        return;
    /* The kernel's mapping is empty where its addresses were hidden from perf. */
    if (file.is_kernel && !file.size)
        file.size = UINT64_MAX;
    struct perf_mapping mapping = modules_add_file(&recording->modules, &file);
    uint32_t *space =
        file.is_kernel ? &recording->kernel_space : tasks_space(&recording->tasks, file.pid);
    *space = spaces_map(&recording->spaces, *space, file.start, file.size, mapping);
}

static void read_kernel_function(struct recording *recording, struct cursor *body)
{
    uint64_t start = cursor_u64(body);
    uint32_t size = cursor_u32(body);
    cursor_u16(body); /* the type */
    uint16_t flags = cursor_u16(body);
    struct text name = cursor_string(body);
    if (!body->failed && !(flags & KSYMBOL_UNREGISTER))
        recording->kernel_space =
            spaces_map(&recording->spaces, recording->kernel_space, start, size,
                       modules_add_kernel_function(&recording->modules, name));
}

static void read_command(struct recording *recording, struct cursor *body)
{
    int32_t pid = read_id(body);
    int32_t tid = read_id(body);
    struct text command = cursor_string(body);
    if (!body->failed)
        tasks_rename(&recording->tasks, pid, tid, command);
}

static void read_fork(struct recording *recording, const struct record *record, struct cursor *body)
{
    int32_t pid = read_id(body);
    int32_t parent_pid = read_id(body);
    int32_t tid = read_id(body);
    int32_t parent_tid = read_id(body);
    /* For a process that was already running, perf makes up a fork and lists its mappings. */
    if (!body->failed)
        tasks_fork(&recording->tasks, tasks_find(&recording->tasks, parent_pid, parent_tid), pid,
                   tid, !(record->misc & MISC_FORK_EXEC));
}

static void read_switch(struct recording *recording, const struct record *record,
                        struct stamp stamp)
{
    struct profile *profile = recording->reader->profile;
    if (!(profile->keep & KEEP_ORDER))
        return;
    struct task *task = tasks_find(&recording->tasks, stamp.pid, stamp.tid);
    bool is_out = record->misc & MISC_SWITCH_OUT;
    if (!is_out && task->paused_ns != NO_TIME) {
        tasks_show(&recording->tasks, task);
        profile_add_pause(profile, task->thread, task->paused_ns, time_of(stamp),
                          task->was_preempted ? TEXT("preempted") : TEXT("off CPU"));
    }
    task->paused_ns = is_out ? time_of(stamp) : NO_TIME;
    task->was_preempted = record->misc & MISC_SWITCH_PREEMPTED;
}

static void read_record(void *context, const struct record *record, struct stamp stamp)
{
    struct recording *recording = context;
    struct cursor body = cursor_over(record->body);
    switch (record->type) {
    case RECORD_SAMPLE:
        body.failed = !read_sample(recording, record, stamp);
        break;
    case RECORD_CALLCHAIN_DEFERRED:
        read_deferred_chain(recording, &body, stamp);
        break;
    case RECORD_MMAP:
    case RECORD_MMAP2:
        read_mapping(recording, record, &body);
        break;
    case RECORD_KSYMBOL:
        read_kernel_function(recording, &body);
        break;
    case RECORD_COMM:
        read_command(recording, &body);
        break;
    case RECORD_FORK:
        read_fork(recording, record, &body);
        break;
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        read_switch(recording, record, stamp);
        break;
    case RECORD_LOST:
        cursor_u64(&body); /* the event */
        recording->lost_records += cursor_u64(&body);
        break;
    case RECORD_LOST_SAMPLES:
        recording->lost_samples += cursor_u64(&body);
        break;
    default:
        break;
    }
    if (body.failed)
        reader_lose(recording->reader, "skipped a damaged record of type %" PRIu32, record->type);
}

static void read_records(struct recording *recording, struct container *container)
{
    modules_init(&recording->modules, &recording->header);
    recording->stacks = stacks_new(&recording->modules, &recording->spaces);
    order_records(container, read_record, recording);
    for (size_t i = 0; i < recording->tasks.list.count; i++)
        add_waiting_samples(recording, &recording->tasks.list.at[i], TEXT(""));
    /* As it ends, perf repeats as lost samples what the kernel reported as lost records. */
    uint64_t lost = MAX(recording->lost_records, recording->lost_samples);
    if (lost)
        reader_lose(recording->reader,
                    "perf lost %" PRIu64 " samples and kept %" PRIu64
                    "; record with a larger -m or a lower -F",
                    lost, recording->sample_count);
    stacks_finish(recording->stacks);
    stacks_free(recording->stacks);
    modules_release(&recording->modules);
}

static int read_perf_data(struct reader *reader)
{
    /* Records are handled long after they were read, so the input's offset would mislead. */
    struct reader whole_file = *reader;
    whole_file.input = NULL;
    struct recording recording = {
        .reader = &whole_file, .header = {.reader = &whole_file}, .tasks = {.reader = &whole_file}};
    struct container container;
    if (container_open(&container, &recording.header, reader->input) == 0)
        read_records(&recording, &container);
    container_release(&container);
    header_release(&recording.header);
    tasks_release(&recording.tasks);
    spaces_release(&recording.spaces);
    ARRAY_RELEASE(recording.metrics);
    ARRAY_RELEASE(recording.counters);
    map_release(&recording.counter_ids);
    object_release(&recording.metadata);
    return reader->error->failed ? -1 : perf_events_finish(reader);
}

static enum bid bid_perf_data(const struct probe *probe)
{
    /* The header's size follows, so no text that starts with the word has a zero here. */
    struct text size = text_head(text_after(probe->head, strlen(PERF_DATA_MAGIC)), 8);
    bool has_magic = text_starts(probe->head, PERF_DATA_MAGIC) ||
                     text_starts(probe->head, PERF_DATA_BIG_ENDIAN_MAGIC);
    return has_magic && text_find_byte(size, '\0') != NOT_FOUND ? BID_CERTAIN : BID_NONE;
}

static bool claims_threads_folder(const struct archive *archive)
{
    return !archive->zip && archive_find(archive, "data.0") != NOT_FOUND;
}

static int refuse_threads_folder(struct reader *reader, struct archive *archive)
{
    (void)archive;
    return header_add_feature(&(struct header){.reader = reader}, FEATURE_FOLDER, TEXT(""));
}

const struct format perf_data_format = {
    .name = "perf-data",
    .summary = "the perf.data that Linux's `perf record` writes",
    .bid = bid_perf_data,
    .claims_archive = claims_threads_folder,
    .read = read_perf_data,
    .read_archive = refuse_threads_folder,
};
