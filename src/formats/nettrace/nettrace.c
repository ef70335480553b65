/*
 * .nettrace, which .NET's EventPipe and dotnet-trace write. NetTraceFormat.md (version 6) and
 * NetTraceFormat_v5.md in github.com/microsoft/perfview specify it.
 *
 *     "Nettrace", version | trace header | event types | stacks | events | sequence point | ...
 *
 * Versions 4 and 5 wrap each block in a FastSerialization object; version 6 gives it a size and a
 * kind. Stack ids are used again after a sequence point. Most methods are named only by the rundown
 * at the end of the file, which a killed process never writes.
 */
#include "formats/nettrace/nettrace.h"

#include "base/number.h"
#include "formats/format.h"

#include <inttypes.h>

#define MAGIC "Nettrace"
#define OBJECTS_BANNER "!FastSerialization.1"
#define NEWEST_VERSION 6
#define NEWEST_OBJECT_VERSION 5
#define TRACE_OBJECT_BYTES 48
#define LONGEST_OBJECT_NAME 256
#define DEFAULT_PERIOD_NS 1000000

enum block_kind {
    BLOCK_END,
    BLOCK_TRACE,
    BLOCK_EVENTS,
    BLOCK_TYPES,
    BLOCK_SEQUENCE_POINT,
    BLOCK_STACKS,
    BLOCK_THREADS,
    BLOCK_ENDED_THREADS,
    BLOCK_OTHER,
};

enum object_tag {
    TAG_NULL = 1,
    TAG_BEGIN = 5,
    TAG_END = 6
};
enum thread_item {
    THREAD_NAME = 1,
    THREAD_PID,
    THREAD_TID,
    THREAD_PAIR
};
enum {
    FORGET_THREADS = 1,
    FORGET_TYPES = 2
};

enum step {
    STEP_BLOCK,
    STEP_CUT_SHORT,
    STEP_DAMAGED
};

struct nettrace_block {
    enum block_kind kind;
    struct cursor body;
    uint32_t version; /* of an object; that of the first is the file's */
};

static bool take(struct input *input, size_t size, struct cursor *bytes)
{
    *bytes = (struct cursor){0};
    return input_take(input, size, &bytes->rest);
}

static enum step next_block(struct input *input, struct nettrace_block *block)
{
    struct cursor header;
    if (!take(input, 4, &header))
        return STEP_CUT_SHORT;
    size_t size = (size_t)cursor_little(&header, 3);
    uint8_t kind = cursor_u8(&header);
    block->kind = MIN(kind, BLOCK_OTHER);
    return take(input, size, &block->body) ? STEP_BLOCK : STEP_CUT_SHORT;
}

static enum block_kind kind_of_object(struct text name)
{
    static const char *const names[] = {[BLOCK_TRACE] = "Trace",
                                        [BLOCK_EVENTS] = "EventBlock",
                                        [BLOCK_TYPES] = "MetadataBlock",
                                        [BLOCK_SEQUENCE_POINT] = "SPBlock",
                                        [BLOCK_STACKS] = "StackBlock"};
    for (enum block_kind kind = BLOCK_TRACE; kind < COUNT_OF(names); kind++)
        if (text_is(name, names[kind]))
            return kind;
    return BLOCK_OTHER;
}

static enum step next_object(struct input *input, struct nettrace_block *block)
{
    struct cursor header;
    block->kind = BLOCK_END;
    if (text_first(input_peek(input, 1)) == TAG_NULL)
        return take(input, 1, &block->body) ? STEP_BLOCK : STEP_CUT_SHORT;
    if (!take(input, 15, &header))
        return STEP_CUT_SHORT;
    bool begins = cursor_u8(&header) == TAG_BEGIN;
    cursor_bytes(&header, 2); /* its type's tags */
    block->version = cursor_u32(&header);
    cursor_u32(&header); /* the oldest reader's version */
    size_t name_size = cursor_u32(&header);
    if (!begins || name_size > LONGEST_OBJECT_NAME)
        return STEP_DAMAGED;
    if (!take(input, name_size + 1, &header))
        return STEP_CUT_SHORT;
    block->kind = kind_of_object(text_head(header.rest, name_size));
    size_t size = TRACE_OBJECT_BYTES;
    if (block->kind != BLOCK_TRACE) {
        if (!take(input, 4, &header))
            return STEP_CUT_SHORT;
        size = cursor_u32(&header) & INT32_MAX;
        input_skip(input, -input->offset % 4);
    }
    if (!take(input, size + 1, &block->body))
        return STEP_CUT_SHORT;
    bool ends = text_last(block->body.rest) == TAG_END;
    block->body.rest.size--;
    return ends ? STEP_BLOCK : STEP_DAMAGED;
}

static struct text take_string(struct cursor *cursor)
{
    return cursor_bytes(cursor, cursor_varint(cursor));
}

static void read_start_time(struct nettrace *trace, struct cursor *body)
{
    enum {
        YEAR,
        MONTH,
        WEEKDAY,
        DAY,
        HOUR,
        MINUTE,
        SECOND,
        MILLISECOND,
        PARTS
    };
    unsigned parts[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = cursor_u16(body);
    struct buffer date = {0};
    buffer_printf(&date, "%04u-%02u-%02uT%02u:%02u:%02uZ", parts[YEAR], parts[MONTH], parts[DAY],
                  parts[HOUR], parts[MINUTE], parts[SECOND]);
    profile_add_fact(trace->reader->profile, TEXT("started"), buffer_text(&date));
    buffer_release(&date);
}

static void read_properties(struct nettrace *trace, struct cursor *body)
{
    for (uint32_t count = cursor_u32(body); count && !body->failed; count--) {
        struct text key = take_string(body);
        struct text value = take_string(body);
        int64_t number;
        bool is_positive = number_parse_integer(value, &number) && number > 0;
        if (is_positive && text_is(key, "ProcessId"))
            trace->pid = number;
        else if (is_positive && text_is(key, "ExpectedCPUSamplingRate"))
            trace->pipe.period_ns = number;
        else
            profile_add_fact(trace->reader->profile,
                             text_is(key, "HardwareThreadCount") ? TEXT("cpus") : key, value);
    }
}

static bool read_header(struct nettrace *trace, struct cursor *body)
{
    struct eventpipe *pipe = &trace->pipe;
    read_start_time(trace, body);
    pipe->start_ticks = cursor_u64(body);
    pipe->ticks_per_second = cursor_u64(body);
    pipe->pointer_size = cursor_u32(body);
    if (trace->has_tables) {
        read_properties(trace, body);
    } else {
        struct buffer cpus = {0};
        trace->pid = cursor_u32(body);
        number_format(&cpus, cursor_u32(body), 0);
        profile_add_fact(trace->reader->profile, TEXT("cpus"), buffer_text(&cpus));
        buffer_release(&cpus);
    }
    return !body->failed && pipe->ticks_per_second &&
           (pipe->pointer_size == 4 || pipe->pointer_size == 8);
}

static void read_type_table(struct nettrace *trace, struct cursor *body)
{
    cursor_bytes(body, cursor_u16(body));
    while (body->rest.size) {
        struct cursor row = cursor_over(cursor_bytes(body, cursor_u16(body)));
        uint32_t id = (uint32_t)cursor_varint(&row);
        struct text provider = take_string(&row);
        uint32_t event_id = (uint32_t)cursor_varint(&row);
        nettrace_define_type(trace, id, eventpipe_type(provider, event_id, take_string(&row)));
        if (row.failed)
            cursor_fail(body);
    }
}

static void read_thread(struct nettrace *trace, struct cursor *row)
{
    uint64_t index = cursor_varint(row);
    int64_t pid = trace->pid;
    int64_t tid = UNKNOWN_PID;
    struct text name = {0};
    while (row->rest.size) {
        uint8_t item = cursor_u8(row);
        if (item == THREAD_NAME) {
            name = take_string(row);
        } else if (item == THREAD_PID) {
            pid = (int64_t)cursor_varint(row);
        } else if (item == THREAD_TID) {
            tid = (int64_t)cursor_varint(row);
        } else if (item == THREAD_PAIR) {
            take_string(row);
            take_string(row);
        } else {
            break; /* from a later minor version, and of unknown size */
        }
    }
    map_put(&trace->thread_ids, index, eventpipe_thread(&trace->pipe, pid, tid, name));
}

static void read_thread_table(struct nettrace *trace, struct cursor *body)
{
    while (body->rest.size) {
        struct cursor row = cursor_over(cursor_bytes(body, cursor_u16(body)));
        read_thread(trace, &row);
        if (row.failed)
            cursor_fail(body);
    }
}

/* Takes a thread and how many events it has logged, and returns the thread. */
static uint64_t read_sequence(struct nettrace *trace, struct cursor *body)
{
    uint64_t thread = trace->has_tables ? cursor_varint(body) : cursor_u64(body);
    uint32_t sequence = trace->has_tables ? (uint32_t)cursor_varint(body) : cursor_u32(body);
    /* It is only a lower bound. */
    uint32_t seen = map_get(&trace->sequences, thread);
    if (!body->failed && (seen == NO_ID || sequence > seen))
        nettrace_reach_sequence(trace, thread, sequence);
    return thread;
}

static void read_sequence_point(struct nettrace *trace, struct cursor *body)
{
    cursor_u64(body); /* its time */
    uint32_t flags = trace->has_tables ? cursor_u32(body) : 0;
    for (uint32_t count = cursor_u32(body); count && !body->failed; count--)
        read_sequence(trace, body);
    map_release(&trace->stack_ids);
    if (flags & FORGET_THREADS) {
        map_release(&trace->thread_ids);
        map_release(&trace->sequences);
    }
    if (flags & FORGET_TYPES) {
        map_release(&trace->type_ids);
        trace->types.count = 0;
    }
}

static void read_block(struct nettrace *trace, enum block_kind kind, struct cursor *body)
{
    if (kind == BLOCK_EVENTS)
        nettrace_read_events(trace, body);
    else if (kind == BLOCK_TYPES && trace->has_tables)
        read_type_table(trace, body);
    else if (kind == BLOCK_TYPES)
        nettrace_read_type_events(trace, body);
    else if (kind == BLOCK_SEQUENCE_POINT)
        read_sequence_point(trace, body);
    else if (kind == BLOCK_STACKS)
        nettrace_read_stacks(trace, body);
    else if (kind == BLOCK_THREADS)
        read_thread_table(trace, body);
    while (kind == BLOCK_ENDED_THREADS && body->rest.size)
        map_put(&trace->sequences, read_sequence(trace, body), 0);
    if (body->failed)
        reader_lose(trace->reader, "skipped the rest of a damaged block");
}

static int read_version(struct nettrace *trace)
{
    struct input *input = trace->reader->input;
    struct cursor start = cursor_over(input_peek(input, 32));
    if (!text_is(cursor_bytes(&start, strlen(MAGIC)), MAGIC))
        return reader_fail(trace->reader, "it does not start as a .nettrace does");
    uint32_t banner_size = cursor_u32(&start);
    trace->has_tables = banner_size == 0;
    uint32_t version = trace->has_tables ? cursor_u32(&start) : 0;
    if (version > NEWEST_VERSION)
        return reader_fail(trace->reader,
                           "this is version %" PRIu32 " of the nettrace format, and prof reads 4 "
                           "to 6; use `dotnet-trace convert --format Speedscope` on it",
                           version);
    input_skip(input, trace->has_tables ? 20 : 12 + strlen(OBJECTS_BANNER));
    return 0;
}

static int read_blocks(struct nettrace *trace)
{
    struct reader *reader = trace->reader;
    enum step (*next)(struct input *, struct nettrace_block *) =
        trace->has_tables ? next_block : next_object;
    struct nettrace_block block = {0};
    enum step step = next(reader->input, &block);
    if (step != STEP_BLOCK || block.kind != BLOCK_TRACE || !read_header(trace, &block.body))
        return reader_fail(reader, "the trace's header is %s",
                           step == STEP_CUT_SHORT ? "cut short" : "damaged");
    reader_check_version(reader, "the nettrace format's objects", block.version,
                         NEWEST_OBJECT_VERSION);
    while ((step = next(reader->input, &block)) == STEP_BLOCK && block.kind != BLOCK_END)
        read_block(trace, block.kind, &block.body);
    const char *fault = step == STEP_CUT_SHORT ? "cut short" : "damaged";
    if (step != STEP_BLOCK && !trace->pipe.tally.slots.count)
        return reader_fail(reader, "the trace is %s before its first sample", fault);
    if (step != STEP_BLOCK)
        reader_lose(reader, "the trace is %s; read what comes before", fault);
    else if (input_peek(reader->input, 1).size)
        reader_lose(reader, "skipped what follows the end of the trace");
    return 0;
}

static int nettrace_read(struct reader *reader)
{
    struct nettrace trace = {.reader = reader,
                             .pid = UNKNOWN_PID,
                             .pipe = {.tally = {.reader = reader, .code.reader = reader},
                                      .period_ns = DEFAULT_PERIOD_NS}};
    int status = read_version(&trace);
    if (status == 0)
        status = read_blocks(&trace);
    /* What remains to be said is about no place in the file. */
    reader->input = NULL;
    if (status == 0 && trace.dropped_events)
        reader_lose(reader, "the recorder dropped %" PRIu64 " events; give it a larger buffer",
                    trace.dropped_events);
    if (status == 0)
        eventpipe_finish(&trace.pipe);
    eventpipe_release(&trace.pipe);
    ARRAY_RELEASE(trace.types);
    map_release(&trace.type_ids);
    map_release(&trace.stack_ids);
    map_release(&trace.thread_ids);
    map_release(&trace.sequences);
    buffer_release(&trace.provider);
    return status;
}

static enum bid nettrace_bid(const struct probe *probe)
{
    struct cursor start = cursor_over(probe->head);
    bool has_magic = text_is(cursor_bytes(&start, strlen(MAGIC)), MAGIC);
    uint32_t banner_size = cursor_u32(&start);
    return has_magic && !start.failed && (!banner_size || banner_size == strlen(OBJECTS_BANNER))
               ? BID_CERTAIN
               : BID_NONE;
}

const struct format nettrace_format = {
    .name = "nettrace",
    .summary = ".NET EventPipe traces, from dotnet-trace or the runtime",
    .bid = nettrace_bid,
    .read = nettrace_read,
};
