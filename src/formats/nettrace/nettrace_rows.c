#include "formats/nettrace/nettrace.h"
#include "shapes/dotnet/fields.h"

#define ACTIVITY_ID_BYTES 16
#define BLOCK_IS_COMPRESSED 1

/* Which fields a compressed row has. The others are as in the row before. */
enum row_flag {
    ROW_TYPE = 1,
    ROW_SEQUENCE = 2,
    ROW_THREAD = 4,
    ROW_STACK = 8,
    ROW_ACTIVITY = 16,
    ROW_RELATED_ACTIVITY = 32,
    ROW_PAYLOAD_SIZE = 128,
};

struct row {
    uint32_t type, sequence, stack;
    uint64_t thread, capturing_thread, ticks, payload_size;
    struct text payload;
};

void nettrace_define_type(struct nettrace *trace, uint32_t id, struct eventpipe_type type)
{
    uint32_t *index = map_at(&trace->type_ids, id);
    if (*index == NO_ID)
        *index = (uint32_t)trace->types.count;
    ARRAY_EXTEND(trace->types, (size_t)*index + 1);
    trace->types.at[*index] = type;
}

void nettrace_reach_sequence(struct nettrace *trace, uint64_t thread, uint32_t sequence)
{
    uint32_t *last = map_at(&trace->sequences, thread);
    uint32_t seen = *last == NO_ID ? 0 : *last;
    /* A lower number means a new thread with an old id. */
    if (sequence > seen)
        trace->dropped_events += sequence - seen;
    *last = sequence;
}

static void take_compressed_row(const struct nettrace *trace, struct cursor *block, struct row *row)
{
    uint8_t flags = cursor_u8(block);
    if (flags & ROW_TYPE)
        row->type = (uint32_t)cursor_varint(block);
    if (flags & ROW_SEQUENCE) {
        row->sequence += (uint32_t)cursor_varint(block);
        row->capturing_thread = cursor_varint(block);
        cursor_varint(block); /* the processor */
    }
    row->sequence++;
    if (flags & ROW_THREAD)
        row->thread = cursor_varint(block);
    if (flags & ROW_STACK)
        row->stack = (uint32_t)cursor_varint(block);
    row->ticks += cursor_varint(block);
    if ((flags & ROW_ACTIVITY) && trace->has_tables)
        cursor_varint(block); /* a list of labels */
    else if (flags & ROW_ACTIVITY)
        cursor_bytes(block, ACTIVITY_ID_BYTES);
    if ((flags & ROW_RELATED_ACTIVITY) && !trace->has_tables)
        cursor_bytes(block, ACTIVITY_ID_BYTES);
    if (flags & ROW_PAYLOAD_SIZE)
        row->payload_size = cursor_varint(block);
    row->payload = cursor_bytes(block, row->payload_size);
}

static void take_plain_row(const struct nettrace *trace, struct cursor *block, struct row *row)
{
    cursor_u32(block); /* its size */
    row->type = cursor_u32(block) & INT32_MAX;
    row->sequence = cursor_u32(block);
    row->thread = cursor_u64(block);
    row->capturing_thread = cursor_u64(block);
    cursor_u32(block); /* the processor */
    row->stack = cursor_u32(block);
    row->ticks = cursor_u64(block);
    cursor_bytes(block, trace->has_tables ? sizeof(uint32_t) : (size_t)2 * ACTIVITY_ID_BYTES);
    row->payload = cursor_bytes(block, cursor_u32(block));
    if (!trace->has_tables)
        cursor_bytes(block, MIN(-row->payload.size % 4, block->rest.size));
}

static void read_rows(struct nettrace *trace, struct cursor *block,
                      bool (*take)(struct nettrace *, const struct row *))
{
    struct cursor header = *block;
    cursor_bytes(block, cursor_u16(&header));
    bool is_compressed = cursor_u16(&header) & BLOCK_IS_COMPRESSED;
    for (struct row row = {0}; block->rest.size;) {
        if (is_compressed)
            take_compressed_row(trace, block, &row);
        else
            take_plain_row(trace, block, &row);
        if (!block->failed && !take(trace, &row))
            cursor_fail(block);
    }
}

static uint32_t find_thread(struct nettrace *trace, uint64_t id)
{
    uint32_t *thread = map_at(&trace->thread_ids, id);
    if (*thread == NO_ID)
        *thread = eventpipe_thread(&trace->pipe, trace->pid,
                                   trace->has_tables ? UNKNOWN_PID : (int64_t)id, TEXT(""));
    return *thread;
}

static bool take_event(struct nettrace *trace, const struct row *row)
{
    nettrace_reach_sequence(trace, row->capturing_thread, row->sequence - (row->sequence > 0));
    map_put(&trace->sequences, row->capturing_thread, row->sequence);
    struct pipe_event event = {
        .ticks = row->ticks, .position = ++trace->events, .payload = row->payload};
    uint32_t type = map_get(&trace->type_ids, row->type);
    if (type == NO_ID) {
        reader_lose(trace->reader, "skipped an event of a type that the trace does not define");
        return true;
    }
    event.type = trace->types.at[type];
    if (event.type.kind == EVENT_IGNORED)
        return true;
    event.thread = find_thread(trace, row->thread);
    event.stack = row->stack ? map_get(&trace->stack_ids, row->stack) : 0;
    if (event.stack == NO_ID) {
        reader_lose(trace->reader, "an event's stack is missing from the trace");
        event.stack = 0;
    }
    eventpipe_add(&trace->pipe, &event);
    return true;
}

void nettrace_read_events(struct nettrace *trace, struct cursor *block)
{
    read_rows(trace, block, take_event);
}

static bool take_type(struct nettrace *trace, const struct row *row)
{
    struct cursor fields = cursor_over(row->payload);
    uint32_t id = cursor_u32(&fields);
    trace->provider.size = 0;
    cursor_wide_string(&fields, &trace->provider);
    uint32_t event_id = cursor_u32(&fields);
    nettrace_define_type(trace, id,
                         eventpipe_type(buffer_text(&trace->provider), event_id, TEXT("")));
    return !fields.failed;
}

void nettrace_read_type_events(struct nettrace *trace, struct cursor *block)
{
    read_rows(trace, block, take_type);
}

void nettrace_read_stacks(struct nettrace *trace, struct cursor *block)
{
    uint32_t id = cursor_u32(block);
    for (uint32_t count = cursor_u32(block); count && !block->failed; count--) {
        struct text addresses = cursor_bytes(block, cursor_u32(block));
        map_put(&trace->stack_ids, id++,
                tally_stack(&trace->pipe.tally, addresses, trace->pipe.pointer_size));
    }
}
