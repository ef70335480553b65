/*
 * What `simpleperf report-sample --protobuf` writes and Android Studio saves as a .trace. The
 * layout is in simpleperf/cmd_report_sample.proto, in Android's system/extras.
 *
 *     "SIMPLEPERF", version | size, Record | size, Record | ... | 0
 *
 * A Record is a sample, a context switch, a file with its symbols, a thread, or facts. The files
 * and threads come last, after the samples that name them by number.
 */
#include "base/map.h"
#include "formats/format.h"
#include "parse/protobuf.h"
#include "shapes/java/names.h"
#include "shapes/java/waits.h"
#include "shapes/native.h"
#include "shapes/perf/causes.h"
#include "shapes/perf/events.h"
#include "shapes/scheduler/scheduler.h"

#include <inttypes.h>

#define MAGIC "SIMPLEPERF"
#define NEWEST_VERSION 1

enum record_field {
    RECORD_SAMPLE = 1,
    RECORD_LOST,
    RECORD_FILE,
    RECORD_THREAD,
    RECORD_FACTS,
    RECORD_SWITCH
};
enum simpleperf_sample_field {
    SAMPLE_TIME = 1,
    SAMPLE_TID,
    SAMPLE_CALL,
    SAMPLE_PERIOD,
    SAMPLE_EVENT,
    SAMPLE_FIELDS
};
enum call_field {
    CALL_ADDRESS = 1,
    CALL_FILE,
    CALL_SYMBOL,
    CALL_EXECUTION,
    CALL_FIELDS
};
enum file_field {
    FILE_ID = 1,
    FILE_PATH,
    FILE_SYMBOL,
    FILE_MANGLED_SYMBOL,
    FILE_FIELDS
};
enum thread_field {
    THREAD_TID = 1,
    THREAD_PID,
    THREAD_NAME,
    THREAD_FIELDS
};
enum facts_field {
    FACTS_EVENT = 1,
    FACTS_PACKAGE
};
enum switch_field {
    SWITCH_IS_IN = 1,
    SWITCH_TIME,
    SWITCH_TID,
    SWITCH_FIELDS
};
enum lost_field {
    LOST_SAMPLES = 2,
    LOST_FIELDS
};
enum execution {
    EXECUTION_INTERPRETED = 1,
    EXECUTION_JIT
};
enum witness {
    WITNESS_SAMPLE = 1,
    WITNESS_RECORD = 2
};

struct file {
    struct text path;
    size_t first_symbol, symbol_count;
};

/* A sign that a thread ran, left its processor or came back. */
struct sign {
    enum {
        SIGN_RUNS,
        SIGN_OUT,
        SIGN_IN
    } kind;
    struct scheduler_switch change;
};

struct report {
    struct reader *reader;
    struct text records; /* peeked */
    ARRAY(struct file) files;
    ARRAY(struct text) symbols;
    ARRAY(struct perf_event) events;
    struct map file_places, threads;      /* by id */
    struct map frames[EXECUTION_JIT + 1]; /* by file and symbol */
    ARRAY(uint32_t) stack;
    bool has_switches;
    ARRAY(struct sign) signs; /* held, as samples are not always in order among the switches */
    struct blocking blocking;
    uint32_t clock, wall; /* metrics, or NO_ID */
};

static bool read_file(struct report *report, struct text message)
{
    struct field fields[FILE_FIELDS];
    if (!protobuf_unpack(message, fields, FILE_FIELDS))
        return false;
    bool is_mangled = report->reader->options->no_demangle && fields[FILE_MANGLED_SYMBOL].number;
    struct file file = {fields[FILE_PATH].bytes, report->symbols.count, 0};
    struct cursor rest = cursor_over(message);
    for (struct field symbol;
         protobuf_find(&rest, is_mangled ? FILE_MANGLED_SYMBOL : FILE_SYMBOL, &symbol);)
        ARRAY_PUSH(report->symbols, symbol.bytes);
    file.symbol_count = report->symbols.count - file.first_symbol;
    map_put(&report->file_places, fields[FILE_ID].value, (uint32_t)report->files.count);
    ARRAY_PUSH(report->files, file);
    return true;
}

static bool read_thread(struct report *report, struct text message)
{
    struct field fields[THREAD_FIELDS];
    if (!protobuf_unpack(message, fields, THREAD_FIELDS))
        return false;
    uint32_t tid = (uint32_t)fields[THREAD_TID].value;
    map_put(&report->threads, tid,
            profile_thread(report->reader->profile, (uint32_t)fields[THREAD_PID].value, tid,
                           fields[THREAD_NAME].bytes, TEXT("")));
    return true;
}

static bool read_facts(struct report *report, struct text message)
{
    struct profile *profile = report->reader->profile;
    struct cursor rest = cursor_over(message);
    for (struct field field; protobuf_next(&rest, &field);) {
        if (field.number == FACTS_EVENT)
            ARRAY_PUSH(report->events, perf_event_named(profile, field.bytes, true));
        else if (field.number == FACTS_PACKAGE)
            profile_add_fact(profile, TEXT("package"), field.bytes);
    }
    return !rest.failed;
}

static bool read_loss(struct report *report, struct text message)
{
    uint64_t values[LOST_FIELDS];
    if (!protobuf_unpack_values(message, values, LOST_FIELDS))
        return false;
    if (values[LOST_SAMPLES])
        reader_lose(report->reader, "simpleperf lost %" PRIu64 " samples; lower its -f",
                    values[LOST_SAMPLES]);
    return true;
}

static bool read_definition(struct report *report, const struct field *record)
{
    report->has_switches |= record->number == RECORD_SWITCH;
    return record->number == RECORD_FILE     ? read_file(report, record->bytes)
           : record->number == RECORD_THREAD ? read_thread(report, record->bytes)
           : record->number == RECORD_FACTS  ? read_facts(report, record->bytes)
           : record->number == RECORD_LOST   ? read_loss(report, record->bytes)
                                             : true;
}

static uint32_t make_frame(struct report *report, const uint64_t *call)
{
    uint32_t place = map_get(&report->file_places, call[CALL_FILE]);
    struct file file = place == NO_ID ? (struct file){0} : report->files.at[place];
    struct text name = call[CALL_SYMBOL] < file.symbol_count
                           ? report->symbols.at[file.first_symbol + (size_t)call[CALL_SYMBOL]]
                           : TEXT("");
    enum frame_kind kind = call[CALL_EXECUTION] == EXECUTION_INTERPRETED ? FRAME_INTERPRETED
                           : call[CALL_EXECUTION] == EXECUTION_JIT       ? FRAME_JIT
                                                                         : FRAME_NATIVE;
    bool is_precompiled = text_ends(file.path, ".oat") || text_ends(file.path, ".odex");
    if ((kind != FRAME_NATIVE || is_precompiled) && text_contains(name, ".")) {
        /* Older versions give the whole signature: "void com.shop.Bank.pay(int)" */
        struct text signature = text_take_until(&name, '(');
        struct java_place java = {.module = file.path, .kind = kind};
        java_split_method(&java, text_take_last_word(&signature));
        return java_frame(report->reader->profile, &java);
    }
    if (text_starts(file.path, "[kernel") || text_ends(file.path, ".ko"))
        kind = FRAME_KERNEL;
    return native_frame(report->reader,
                        (struct frame_texts){.name = name,
                                             .address = name.size ? 0 : call[CALL_ADDRESS],
                                             .kind = kind,
                                             .module = file.path});
}

static uint32_t frame_of(struct report *report, const uint64_t *call)
{
    if ((int32_t)call[CALL_SYMBOL] < 0 && (report->reader->profile->keep & KEEP_ADDRESSES))
        return make_frame(report, call);
    size_t execution = call[CALL_EXECUTION] <= EXECUTION_JIT ? (size_t)call[CALL_EXECUTION] : 0;
    uint32_t *frame = map_at(&report->frames[execution],
                             pair_key((uint32_t)call[CALL_FILE], (uint32_t)call[CALL_SYMBOL]));
    if (*frame == NO_ID)
        *frame = make_frame(report, call);
    return *frame;
}

static struct scheduler_task task_of(struct report *report, uint32_t tid)
{
    uint32_t *thread = map_at(&report->threads, tid);
    if (*thread == NO_ID)
        *thread = profile_thread(report->reader->profile, UNKNOWN_PID, tid, TEXT(""), TEXT(""));
    return (struct scheduler_task){tid, ROOT_NODE, *thread};
}

/* NO_ID if the sample is malformed. */
static uint32_t read_stack(struct report *report, struct text sample)
{
    struct cursor rest = cursor_over(sample);
    report->stack.count = 0;
    for (struct field field; protobuf_find(&rest, SAMPLE_CALL, &field);) {
        uint64_t call[CALL_FIELDS];
        if (!protobuf_unpack_values(field.bytes, call, CALL_FIELDS))
            return NO_ID;
        uint32_t frame = frame_of(report, call);
        ARRAY_PUSH(report->stack, frame);
    }
    return profile_reversed_stack(report->reader->profile, ROOT_NODE, report->stack.at,
                                  report->stack.count);
}

/* Java's frames know more than the kernel's: both an idle pool and a lock end in a futex. */
static enum wait_kind wait_on(struct report *report, uint32_t node)
{
    enum wait_kind kind = blocking_kind(&report->blocking, node);
    return kind ? kind : perf_wait_kind(report->reader->profile, node);
}

static bool read_sample(struct report *report, struct text message)
{
    struct profile *profile = report->reader->profile;
    uint64_t sample[SAMPLE_FIELDS];
    if (!protobuf_unpack_values(message, sample, SAMPLE_FIELDS) ||
        sample[SAMPLE_EVENT] >= report->events.count ||
        (sample[SAMPLE_TIME] | sample[SAMPLE_PERIOD]) > INT64_MAX)
        return false;
    uint32_t node = read_stack(report, message);
    if (node == NO_ID)
        return false;
    struct perf_event event = report->events.at[sample[SAMPLE_EVENT]];
    struct scheduler_task task = task_of(report, (uint32_t)sample[SAMPLE_TID]);
    int64_t time_ns = (int64_t)sample[SAMPLE_TIME];
    uint32_t cell = profile_cell(profile, node, task.thread);
    perf_event_add(profile, event, cell, (int64_t)sample[SAMPLE_PERIOD], time_ns);
    if (report->wall != NO_ID && event.period_metric == report->clock)
        profile_add(profile, cell, report->wall, (int64_t)sample[SAMPLE_PERIOD], time_ns);
    struct sign sign = {
        SIGN_RUNS, {.task = task, .time_ns = time_ns, .node = node, .witness = WITNESS_SAMPLE}};
    if (report->has_switches && event.kind == PERF_EVENT_SWITCH) {
        sign.kind = SIGN_OUT;
        sign.change.kind = wait_on(report, node);
    }
    if (report->has_switches)
        ARRAY_PUSH(report->signs, sign);
    return true;
}

static bool read_switch(struct report *report, struct text message)
{
    uint64_t values[SWITCH_FIELDS];
    if (!protobuf_unpack_values(message, values, SWITCH_FIELDS) || values[SWITCH_TIME] > INT64_MAX)
        return false;
    struct scheduler_switch change = {task_of(report, (uint32_t)values[SWITCH_TID]),
                                      (int64_t)values[SWITCH_TIME], NO_ID,
                                      .witness = WITNESS_RECORD};
    ARRAY_PUSH(report->signs, (struct sign){values[SWITCH_IS_IN] ? SIGN_IN : SIGN_OUT, change});
    return true;
}

static bool read_event(struct report *report, const struct field *record)
{
    if (record->number == RECORD_SAMPLE)
        return read_sample(report, record->bytes);
    return record->number != RECORD_SWITCH || read_switch(report, record->bytes);
}

/* What one pass over the records came upon. */
struct pass {
    bool is_cut_short, has_malformed, has_trailer;
};

static struct pass read_records(struct report *report,
                                bool (*read)(struct report *report, const struct field *record))
{
    struct pass pass = {0};
    struct cursor rest = cursor_over(report->records);
    for (struct text bytes; (bytes = cursor_bytes(&rest, cursor_u32(&rest))).size;) {
        struct cursor message = cursor_over(bytes);
        struct field record;
        pass.has_malformed |= !protobuf_next(&message, &record) || !read(report, &record);
    }
    pass.is_cut_short = rest.failed;
    pass.has_trailer = rest.rest.size > 0;
    return pass;
}

static int by_time(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct sign *)a)->change.time_ns,
                   ((const struct sign *)b)->change.time_ns);
}

static void add_waits(struct report *report)
{
    struct reader *reader = report->reader;
    struct scheduler *scheduler = scheduler_new(reader);
    ARRAY_SORT(report->signs, by_time, NULL);
    for (size_t i = 0; i < report->signs.count; i++) {
        const struct sign *sign = &report->signs.at[i];
        if (sign->kind == SIGN_RUNS)
            scheduler_see(scheduler, sign->change.task, sign->change.time_ns);
        else if (sign->kind == SIGN_OUT)
            scheduler_switch_out(scheduler, &sign->change);
        else
            scheduler_switch_in(scheduler, &sign->change);
    }
    struct scheduler_tally tally;
    const struct wait_list *waits = scheduler_close(scheduler, &tally);
    uint32_t off_cpu = report->wall == NO_ID ? waiting_metric_alone(reader->profile)
                                             : waiting_metric(reader->profile, report->wall);
    wait_list_weigh(waits, off_cpu, report->wall);
    wait_list_add_pauses(waits);
    if (tally.missing_ins || tally.missing_outs)
        reader_lose(reader,
                    "%" PRIu64 " waits lack their switch in or out, so they are "
                    "estimated from the events around them",
                    tally.missing_ins + tally.missing_outs);
    if (tally.outs > tally.outs_with_stacks)
        reader_warn(reader,
                    "%" PRIu64 " of %" PRIu64
                    " switches have no sample, so they wait in (no stack)",
                    tally.outs - tally.outs_with_stacks, tally.outs);
    scheduler_free(scheduler);
}

static int read_report(struct report *report)
{
    struct reader *reader = report->reader;
    struct profile *profile = reader->profile;
    struct pass first = read_records(report, read_definition);
    if (first.is_cut_short && !report->files.count)
        return reader_fail(reader, "the report is cut short before the names of its functions");
    if (!report->events.count) /* the oldest versions do not say */
        ARRAY_PUSH(report->events, perf_event_named(profile, TEXT(""), true));
    report->clock = perf_events_find(profile, PERF_EVENT_CLOCK);
    if (report->has_switches && report->clock != NO_ID)
        report->wall = profile_metric(profile, TEXT("wall"), UNIT_NANOSECONDS);
    if (read_records(report, read_event).has_malformed || first.has_malformed)
        reader_lose(reader, "skipped records that are malformed");
    if (first.has_trailer)
        reader_lose(reader, "skipped what follows the end of the report");
    if (first.is_cut_short)
        reader_lose(reader, "the report is cut short, so some functions may lack their names");
    if (report->has_switches)
        add_waits(report);
    return perf_events_finish(reader);
}

static int read_simpleperf(struct reader *reader)
{
    struct cursor file = cursor_over(input_peek_all(reader->input));
    if (!text_is(cursor_bytes(&file, strlen(MAGIC)), MAGIC))
        return reader_fail(reader, "it does not start as simpleperf's report does");
    reader_check_version(reader, "simpleperf's report", cursor_u16(&file), NEWEST_VERSION);
    struct report report = {.reader = reader,
                            .records = file.rest,
                            .blocking = {.profile = reader->profile, .rules = java_waits},
                            .wall = NO_ID};
    int status = read_report(&report);
    ARRAY_RELEASE(report.files);
    ARRAY_RELEASE(report.symbols);
    ARRAY_RELEASE(report.events);
    ARRAY_RELEASE(report.stack);
    map_release(&report.file_places);
    map_release(&report.threads);
    blocking_release(&report.blocking);
    for (size_t i = 0; i < COUNT_OF(report.frames); i++)
        map_release(&report.frames[i]);
    ARRAY_RELEASE(report.signs);
    return status;
}

static enum bid bid_simpleperf(const struct probe *probe)
{
    struct text head = probe->head;
    /* The high byte of the version tells it from text. */
    return text_drop_prefix(&head, MAGIC) && head.size >= 2 && !head.at[1] ? BID_CERTAIN : BID_NONE;
}

const struct format simpleperf_format = {
    .name = "simpleperf",
    .summary = "Android's simpleperf report-sample --protobuf, as Android Studio saves it",
    .bid = bid_simpleperf,
    .read = read_simpleperf,
};
