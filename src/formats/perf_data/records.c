#include "formats/perf_data/records.h"

#include "parse/cursor.h"

#include <inttypes.h>

#define REGISTERS_ABI_32 1
#define SOFTWARE_BPF_OUTPUT 10

enum event_type {
    TYPE_HARDWARE,
    TYPE_SOFTWARE,
    TYPE_TRACEPOINT,
};

enum event_flag {
    FLAG_INHERIT = 1 << 1,
    FLAG_EXCLUDE_KERNEL = 1 << 5,
    FLAG_FREQUENCY = 1 << 10,
    FLAG_SAMPLE_ID_ALL = 1 << 18,
};

enum read_field {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4,
    READ_ALL_KNOWN = (1 << 5) - 1,
};

enum branch_field {
    BRANCH_CALL_STACK = 1 << 11,
    BRANCH_HARDWARE_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
};

/* The bytes of so many fields as there are bits in the set. */
static size_t size_of_fields(uint64_t set)
{
    return WORD_BYTES * (size_t)__builtin_popcountll(set);
}

static uint64_t optional_word(struct cursor *cursor, uint64_t is_present, uint64_t otherwise)
{
    return is_present ? cursor_u64(cursor) : otherwise;
}

void event_list_add(struct event_list *events, struct text attributes, struct text ids)
{
    /* What an older version lacks at the end reads as zeros. */
    struct cursor cursor = cursor_over(attributes);
    struct recorded_event event = {.type = cursor_u32(&cursor)};
    cursor_u32(&cursor); /* size */
    event.config = cursor_u64(&cursor);
    event.period = cursor_u64(&cursor);
    event.fields = cursor_u64(&cursor);
    event.read_format = cursor_u64(&cursor);
    uint64_t flags = cursor_u64(&cursor);
    cursor_bytes(&cursor, 3 * WORD_BYTES); /* wake-ups and breakpoints */
    event.branch_format = cursor_u64(&cursor);
    event.registers = cursor_u64(&cursor);
    event.is_user_only = flags & FLAG_EXCLUDE_KERNEL;
    event.is_inherited = flags & FLAG_INHERIT;
    event.stamps_all = flags & FLAG_SAMPLE_ID_ALL;
    if ((flags & FLAG_FREQUENCY) || !event.period)
        event.period = 1;
    for (cursor = cursor_over(ids); cursor.rest.size >= WORD_BYTES;)
        map_put(&events->by_id, cursor_u64(&cursor), (uint32_t)events->list.count);
    ARRAY_PUSH(events->list, event);
}

void event_list_release(struct event_list *events)
{
    ARRAY_RELEASE(events->list);
    map_release(&events->by_id);
    pool_release(&events->names);
}

bool event_is_tracepoint(const struct recorded_event *event)
{
    return event->type == TYPE_TRACEPOINT;
}

bool event_has_branches(const struct recorded_event *event)
{
    return (event->fields & SAMPLE_BRANCH_STACK) && !(event->branch_format & BRANCH_CALL_STACK);
}

bool event_is_newer(const struct recorded_event *event)
{
    return event->fields > SAMPLE_ALL_KNOWN || event->read_format > READ_ALL_KNOWN;
}

void event_list_name(const struct event_list *events, uint32_t id, struct buffer *out)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                           "context-switches", "cpu-migrations", "minor-faults",
                                           "major-faults"};
    const struct recorded_event *event = &events->list.at[id];
    uint32_t number = (uint32_t)event->config; /* above it, a hybrid CPU's kind of core */
    if (event->name)
        buffer_add(out, pool_text(&events->names, event->name));
    else if (event->type == TYPE_HARDWARE && number < COUNT_OF(hardware))
        buffer_add_string(out, hardware[number]);
    else if (event->type == TYPE_SOFTWARE && number < COUNT_OF(software))
        buffer_add_string(out, software[number]);
    else
        buffer_printf(out, "event-%" PRIu32 "-0x%" PRIx64, event->type, event->config);
    if (!event->name && event->is_user_only)
        buffer_add_string(out, ":u");
}

/* Events may differ in layout, but perf sees to it that all have their id in the same place. */
static uint32_t find_event(struct event_list *events, const struct record *record)
{
    if (!events->list.count)
        return NO_ID;
    uint64_t fields = events->list.at[0].fields;
    bool is_sample = record->type == RECORD_SAMPLE;
    if (events->list.count == 1 || !(fields & (SAMPLE_ID | SAMPLE_IDENTIFIER)) ||
        (!is_sample && !events->list.at[0].stamps_all))
        return 0;
    uint64_t before = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR;
    uint64_t after = SAMPLE_STREAM_ID | SAMPLE_CPU;
    if (fields & SAMPLE_IDENTIFIER)
        before = after = 0;
    size_t offset = is_sample ? size_of_fields(fields & before)
                              : record->body.size - size_of_fields(fields & after) - WORD_BYTES;
    struct cursor cursor = cursor_over(text_after(record->body, offset));
    uint64_t id = cursor_u64(&cursor);
    return id ? map_get(&events->by_id, id) : 0; /* the records that perf makes up have none */
}

/* Between the time and the CPU, a sample has one field more than other records. */
static void read_stamp(struct cursor *cursor, uint64_t fields, struct stamp *stamp)
{
    uint64_t ids = optional_word(cursor, fields & SAMPLE_TID, UINT64_MAX);
    stamp->pid = (int32_t)(uint32_t)ids;
    stamp->tid = (int32_t)(uint32_t)(ids >> 32);
    uint64_t time_ns = optional_word(cursor, fields & SAMPLE_TIME, 0);
    stamp->time_ns = time_ns == UINT64_MAX ? 0 : time_ns;
    cursor_bytes(cursor, size_of_fields(fields & (SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID)));
    stamp->cpu = (int32_t)(uint32_t)optional_word(cursor, fields & SAMPLE_CPU, UINT64_MAX);
}

struct stamp record_stamp(struct event_list *events, const struct record *record)
{
    const uint64_t trailer =
        SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
    struct stamp stamp = {find_event(events, record), -1, -1, -1, 0};
    if (stamp.event == NO_ID)
        return stamp;
    const struct recorded_event *event = &events->list.at[stamp.event];
    bool is_sample = record->type == RECORD_SAMPLE;
    size_t offset = is_sample ? size_of_fields(event->fields & (SAMPLE_IDENTIFIER | SAMPLE_IP))
                              : record->body.size - size_of_fields(event->fields & trailer);
    struct cursor cursor = cursor_over(text_after(record->body, offset));
    if (is_sample || event->stamps_all)
        read_stamp(&cursor, is_sample ? event->fields : event->fields & trailer, &stamp);
    return stamp;
}

static struct text read_array(struct cursor *cursor, uint64_t count, size_t item_size)
{
    return cursor_bytes(cursor, cursor_check_count(cursor, count, item_size) * item_size);
}

/* A group has its times before the counters, and a lone counter has them after its value. */
static size_t size_of_counter(uint64_t format)
{
    uint64_t times = format & READ_GROUP ? 0 : READ_TIME_ENABLED | READ_TIME_RUNNING;
    return WORD_BYTES + size_of_fields(format & (times | READ_ID | READ_LOST));
}

static struct text read_counters(struct cursor *cursor, uint64_t format)
{
    uint64_t count = optional_word(cursor, format & READ_GROUP, 1);
    if (format & READ_GROUP)
        cursor_bytes(cursor, size_of_fields(format & (READ_TIME_ENABLED | READ_TIME_RUNNING)));
    struct text counters = read_array(cursor, count, size_of_counter(format));
    return format & READ_ID ? counters : TEXT("");
}

bool record_take_counter(const struct recorded_event *event, struct text *counters, uint64_t *id,
                         uint64_t *value)
{
    size_t size = size_of_counter(event->read_format);
    size_t id_offset = size - size_of_fields(event->read_format & (READ_ID | READ_LOST));
    struct cursor cursor = cursor_over(*counters);
    *value = cursor_u64(&cursor);
    cursor = cursor_over(text_after(*counters, id_offset));
    *id = cursor_u64(&cursor);
    *counters = text_after(*counters, size);
    return !cursor.failed;
}

static struct text read_calls(struct cursor *cursor, uint64_t format)
{
    uint64_t count = cursor_u64(cursor);
    optional_word(cursor, format & BRANCH_HARDWARE_INDEX, 0);
    struct text branches = read_array(cursor, count, BRANCH_BYTES);
    read_array(cursor, format & BRANCH_COUNTERS ? count : 0, WORD_BYTES);
    return format & BRANCH_CALL_STACK ? branches : TEXT("");
}

/* Since perf 6.16, --off-cpu puts the thread, the period and the chain inside the raw bytes. */
static bool has_sample_in_raw(const struct event_list *events, const struct recorded_event *event)
{
    return event->type == TYPE_SOFTWARE && event->config == SOFTWARE_BPF_OUTPUT &&
           (event->fields & SAMPLE_RAW) &&
           text_starts(pool_text(&events->names, event->name), "offcpu-time");
}

static bool parse_sample_in_raw(struct perf_sample *sample)
{
    struct cursor cursor = cursor_over(sample->raw);
    sample->stamp.pid = (int32_t)cursor_u32(&cursor);
    sample->stamp.tid = (int32_t)cursor_u32(&cursor);
    sample->period = cursor_u64(&cursor);
    sample->chain = read_array(&cursor, cursor_u64(&cursor), WORD_BYTES);
    sample->ip = 0;
    sample->raw = sample->registers = sample->stack = TEXT("");
    return !cursor.failed;
}

/* Nothing that prof uses comes after the stack. */
bool record_parse_sample(const struct event_list *events, const struct record *record,
                         struct stamp stamp, struct perf_sample *sample)
{
    if (stamp.event == NO_ID)
        return false;
    const struct recorded_event *event = &events->list.at[stamp.event];
    uint64_t fields = event->fields;
    struct cursor cursor = cursor_over(record->body);
    sample->stamp = stamp;
    sample->mode = record->misc & MISC_MODE;
    sample->is_lasting = record->is_lasting;
    optional_word(&cursor, fields & SAMPLE_IDENTIFIER, 0);
    sample->ip = optional_word(&cursor, fields & SAMPLE_IP, 0);
    cursor_bytes(&cursor, size_of_fields(fields & (SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR |
                                                   SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU)));
    sample->period = optional_word(&cursor, fields & SAMPLE_PERIOD, event->period);
    sample->counters = fields & SAMPLE_READ ? read_counters(&cursor, event->read_format) : TEXT("");
    uint64_t depth = optional_word(&cursor, fields & SAMPLE_CALLCHAIN, 0);
    sample->chain = read_array(&cursor, depth, WORD_BYTES);
    sample->raw = cursor_bytes(&cursor, fields & SAMPLE_RAW ? cursor_u32(&cursor) : 0);
    sample->calls =
        fields & SAMPLE_BRANCH_STACK ? read_calls(&cursor, event->branch_format) : TEXT("");
    uint64_t abi = optional_word(&cursor, fields & SAMPLE_REGS_USER, 0);
    sample->is_32_bit = abi == REGISTERS_ABI_32;
    sample->register_set = event->registers;
    sample->registers = cursor_bytes(&cursor, abi ? size_of_fields(event->registers) : 0);
    struct text room = cursor_bytes(&cursor, optional_word(&cursor, fields & SAMPLE_STACK_USER, 0));
    uint64_t used = optional_word(&cursor, room.size, 0);
    sample->stack = text_head(room, (size_t)MIN(used, room.size));
    return !cursor.failed && (!has_sample_in_raw(events, event) || parse_sample_in_raw(sample));
}
