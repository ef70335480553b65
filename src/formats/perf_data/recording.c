#include "formats/perf_data/recording.h"

#include "base/worker.h"
#include "parse/cursor.h"

#include <inttypes.h>

#define PROTECTION_EXECUTE 4
#define PROTECTION_SIMPLEPERF_JIT 0x4000
#define KSYMBOL_UNREGISTER 1
#define MMAP_BUILD_ID_BYTES 20

/* In a task's `waiting`, each is followed by its record's body. */
struct waiting_sample {
    struct stamp stamp;
    struct record record;
};

void perf_recording_init(struct perf_recording *recording, struct reader *reader)
{
    *recording = (struct perf_recording){
        .reader = reader, .header = {.reader = reader}, .tasks = {.reader = reader}};
    modules_init(&recording->modules, &recording->header);
    recording->backlog = backlog_new(&recording->modules, &recording->spaces);
}

void perf_recording_release(struct perf_recording *recording)
{
    backlog_free(recording->backlog);
    modules_release(&recording->modules);
    header_release(&recording->header);
    tasks_release(&recording->tasks);
    spaces_release(&recording->spaces);
    map_release(&recording->pids_with_carried_code);
}

/* simpleperf carries a process's own list of compiled code, but no record that maps that code. */
static void map_carried_code(struct perf_recording *recording, int32_t pid)
{
    uint32_t *is_mapped = map_at(&recording->pids_with_carried_code, (uint32_t)pid);
    if (*is_mapped == true)
        return;
    *is_mapped = true;
    backlog_pause(recording->backlog);
    struct buffer path = {0};
    buffer_printf(&path, "perf-%" PRId32 ".map", pid);
    struct mapped_file file = {
        .pid = pid, .path = buffer_text(&path), .has_absolute_symbols = true};
    const struct carried_file *carried = carried_files_find(&recording->header.carried, file.path);
    uint32_t *space = tasks_space(&recording->tasks, pid);
    for (size_t i = 0; carried && i < carried->symbols.symbols.count; i++) {
        const struct symbol *symbol = &carried->symbols.symbols.at[i];
        *space = spaces_map(&recording->spaces, *space, symbol->start, symbol->size,
                            modules_add_file(&recording->modules, &file));
    }
    buffer_release(&path);
}

static void add_sample(struct perf_recording *recording, struct task *task,
                       const struct perf_sample *sample, struct text deferred)
{
    if (recording->header.is_of_simpleperf)
        map_carried_code(recording, sample->stamp.pid);
    tasks_show(&recording->tasks, task);
    struct stack_context context = {task->root, task->thread,
                                    *tasks_space(&recording->tasks, sample->stamp.pid),
                                    recording->kernel_space};
    recording->sample_count++;
    backlog_add_sample(recording->backlog, sample, deferred, context);
}

static void add_waiting_samples(struct perf_recording *recording, struct task *task,
                                struct text chain)
{
    for (struct cursor cursor = cursor_over(buffer_text(&task->waiting)); cursor.rest.size;) {
        struct waiting_sample waiting;
        struct perf_sample sample;
        memcpy(&waiting, cursor_bytes(&cursor, sizeof waiting).at, sizeof waiting);
        waiting.record.is_lasting = false;
        waiting.record.body = cursor_bytes(&cursor, waiting.record.body.size);
        if (record_parse_sample(&recording->header.events, &waiting.record, waiting.stamp, &sample))
            add_sample(recording, task, &sample, chain);
    }
    task->waiting.size = 0;
    task->cookie = 0;
}

static bool read_sample(struct perf_recording *recording, const struct record *record,
                        struct stamp stamp)
{
    struct perf_sample sample;
    if (!record_parse_sample(&recording->header.events, record, stamp, &sample))
        return false;
    struct task *task = tasks_find_stamped(&recording->tasks, sample.stamp);
    uint64_t cookie = chain_deferred_cookie(sample.chain);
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
static void read_deferred_chain(struct perf_recording *recording, struct cursor *body,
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

/* What MMAP2 has more than MMAP. */
static void read_mapping_details(struct cursor *body, uint16_t misc, struct mapped_file *file)
{
    if (misc & MISC_MMAP_BUILD_ID) {
        size_t size = (uint8_t)cursor_u32(body);
        file->build_id = text_head(cursor_bytes(body, MMAP_BUILD_ID_BYTES), size);
    } else {
        file->identity.major = cursor_u32(body);
        file->identity.minor = cursor_u32(body);
        file->identity.inode = cursor_u64(body);
        cursor_u64(body); /* the inode's generation */
    }
    uint32_t protection = cursor_u32(body);
    file->is_executable = protection & PROTECTION_EXECUTE;
    file->has_absolute_symbols = protection & PROTECTION_SIMPLEPERF_JIT;
    cursor_u32(body); /* flags */
}

/* No record tells of munmap or of what exec drops: as in perf, a mapping lasts until replaced. */
static void read_mapping(struct perf_recording *recording, const struct record *record,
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
    if (record->type == RECORD_MMAP2)
        read_mapping_details(body, record->misc, &file);
    file.path = cursor_string(body);
    if (body->failed || mode > MODE_USER)
        return;
    /* The kernel's mapping is empty where its addresses were hidden from perf. */
    if (file.is_kernel && !file.size)
        file.size = UINT64_MAX;
    backlog_pause(recording->backlog);
    struct perf_mapping mapping = modules_add_file(&recording->modules, &file);
    uint32_t *space =
        file.is_kernel ? &recording->kernel_space : tasks_space(&recording->tasks, file.pid);
    *space = spaces_map(&recording->spaces, *space, file.start, file.size, mapping);
}

static void read_kernel_function(struct perf_recording *recording, struct cursor *body)
{
    uint64_t start = cursor_u64(body);
    uint32_t size = cursor_u32(body);
    cursor_u16(body); /* the type */
    uint16_t flags = cursor_u16(body);
    struct text name = cursor_string(body);
    if (body->failed || (flags & KSYMBOL_UNREGISTER))
        return;
    backlog_pause(recording->backlog);
    recording->kernel_space = spaces_map(&recording->spaces, recording->kernel_space, start, size,
                                         modules_add_kernel_function(&recording->modules, name));
}

/* For a thread that was already running, perf makes up a name and a fork, both without a time. */
static void read_command(struct perf_recording *recording, struct cursor *body, struct stamp stamp)
{
    int32_t pid = read_id(body);
    int32_t tid = read_id(body);
    struct text command = cursor_string(body);
    if (body->failed)
        return;
    tasks_rename(&recording->tasks, pid, tid, command);
    if (!stamp.time_ns)
        backlog_add_birth(recording->backlog, tid, 0);
}

static void read_fork_or_exit(struct perf_recording *recording, const struct record *record,
                              struct cursor *body, struct stamp stamp)
{
    int32_t pid = read_id(body);
    int32_t parent_pid = read_id(body);
    int32_t tid = read_id(body);
    int32_t parent_tid = read_id(body);
    if (body->failed)
        return;
    if (record->type == RECORD_EXIT) {
        backlog_add_exit(recording->backlog, tid, stamp.time_ns);
        return;
    }
    /* After a fork that it made up, perf lists the mappings. */
    tasks_fork(&recording->tasks, tasks_find(&recording->tasks, parent_pid, parent_tid), pid, tid,
               !(record->misc & MISC_FORK_EXEC));
    backlog_add_birth(recording->backlog, tid, stamp.time_ns);
}

static void read_switch(struct perf_recording *recording, const struct record *record,
                        struct stamp stamp)
{
    struct task *task = tasks_find_stamped(&recording->tasks, stamp);
    tasks_show(&recording->tasks, task);
    backlog_add_switch(recording->backlog, task, stamp.time_ns, record->misc);
}

void perf_recording_add(void *context, const struct record *record, struct stamp stamp)
{
    struct perf_recording *recording = context;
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
        read_command(recording, &body, stamp);
        break;
    case RECORD_FORK:
    case RECORD_EXIT:
        read_fork_or_exit(recording, record, &body, stamp);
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
        /* perf record --filter counts here what it dropped on purpose. */
        if (!(record->misc & MISC_LOST_TO_FILTER))
            recording->lost_samples += cursor_u64(&body);
        break;
    default:
        if (record->type > RECORD_NEWEST_OF_KERNEL)
            header_tell_unknown(&recording->header, record->type);
        break;
    }
    if (body.failed)
        reader_lose(recording->reader, "skipped a damaged record of type %" PRIu32, record->type);
}

static void *close_modules(void *modules)
{
    modules_close(modules);
    return NULL;
}

int perf_recording_finish(struct perf_recording *recording)
{
    for (size_t i = 0; i < recording->tasks.list.count; i++)
        add_waiting_samples(recording, &recording->tasks.list.at[i], TEXT(""));
    /* As it ends, perf repeats as lost samples what the kernel reported as lost records. */
    uint64_t lost = MAX(recording->lost_records, recording->lost_samples);
    if (lost)
        reader_lose(recording->reader,
                    "perf lost %" PRIu64 " samples and kept %" PRIu64
                    "; record with a larger -m or a lower -F",
                    lost, recording->sample_count);
    if (recording->reader->error->failed)
        return -1;
    backlog_close(recording->backlog);
    /* Closing large binaries takes about as long as growing the tree, and makes room for it. */
    struct worker closer;
    worker_start(&closer, close_modules, &recording->modules, recording->reader->options->jobs > 1);
    int status = backlog_finish(recording->backlog);
    worker_wait(&closer);
    return status;
}
