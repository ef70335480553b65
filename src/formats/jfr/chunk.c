#include "formats/jfr/chunk.h"

#include "base/number.h"

#include <inttypes.h>

#define HEADER_BYTES 68
#define NEWEST_MAJOR 2
#define NEWEST_MINOR 1
#define METADATA_EVENT 0
#define CHECKPOINT_EVENT 1

/* From a class to its symbol to a pooled string is the longest way that producers take. */
#define LONGEST_WAY_TO_A_NAME 4

static int read_header(struct jfr_chunk *chunk, struct reader *reader)
{
    struct cursor header = cursor_over(input_peek(reader->input, HEADER_BYTES));
    if (!text_equal(cursor_bytes(&header, JFR_MAGIC.size), JFR_MAGIC))
        return reader_fail(reader, "this is no flight recording: it does not start with FLR");
    uint64_t major = cursor_big(&header, 2);
    uint64_t minor = cursor_big(&header, 2);
    if (!header.failed && !major)
        return reader_fail(reader,
                           "version %" PRIu64 ".%" PRIu64 " of the JFR format is not supported; "
                           "record with OpenJDK 8u262, 11 or later",
                           major, minor);
    reader_check_version(reader, "JFR", (int64_t)major, NEWEST_MAJOR);
    if (major == NEWEST_MAJOR)
        reader_check_version(reader, "JFR 2.x", (int64_t)minor, NEWEST_MINOR);
    uint64_t size = cursor_big(&header, 8);
    cursor_bytes(&header, 16); /* where the last checkpoint and the last metadata lie */
    chunk->start_ns = (int64_t)cursor_big(&header, 8);
    chunk->duration_ns = (int64_t)cursor_big(&header, 8);
    chunk->start_ticks = (int64_t)cursor_big(&header, 8);
    uint64_t ticks_per_second = cursor_big(&header, 8);
    chunk->ticks_per_ns = ticks_per_second ? (double)ticks_per_second / 1e9 : 1;

    /* A JVM that died before its first flush leaves the size unwritten. */
    size_t wanted = size <= HEADER_BYTES || size > SIZE_MAX ? SIZE_MAX : (size_t)size;
    struct text bytes = text_head(input_peek(reader->input, wanted), wanted);
    chunk->size = bytes.size;
    chunk->is_cut_short = bytes.size < wanted;
    chunk->events = text_after(bytes, HEADER_BYTES);
    return reader->error->failed ? -1 : 0;
}

static bool index_checkpoint(struct jfr_chunk *chunk, struct cursor event)
{
    for (int i = 0; i < 3; i++) /* its time, duration and distance from the one before */
        jfr_varint(&event);
    cursor_u8(&event); /* why it was written */
    for (uint64_t pools = jfr_varint(&event); pools && !event.failed; pools--) {
        uint32_t type = map_get(&chunk->types.by_id, jfr_varint(&event));
        if (type >= chunk->pools.count)
            return false;
        for (uint64_t left = jfr_varint(&event); left && !event.failed; left--) {
            uint32_t *place = map_at(&chunk->pools.at[type], jfr_varint(&event));
            struct jfr_constant constant = {.at = event.rest.at, .type = type, .text = NO_ID};
            jfr_read_record(&chunk->types, type, &event, NULL);
            if (*place == NO_ID && !event.failed) {
                *place = (uint32_t)chunk->constants.count;
                ARRAY_PUSH(chunk->constants, constant);
            }
        }
    }
    return !event.failed;
}

/*
 * The header's offsets lead backwards from the chunk's end, which a cut chunk has lost. Walking
 * forwards finds the same events, and costs little.
 */
int jfr_chunk_open(struct jfr_chunk *chunk, struct reader *reader)
{
    *chunk = (struct jfr_chunk){0};
    if (read_header(chunk, reader) != 0)
        return -1;
    ARRAY(struct cursor) checkpoints = {0};
    struct cursor metadata = {0};
    struct text rest = chunk->events;
    for (struct jfr_event event; jfr_next_event(&rest, &event);) {
        if (event.type_id == METADATA_EVENT)
            metadata = event.fields;
        else if (event.type_id == CHECKPOINT_EVENT)
            ARRAY_PUSH(checkpoints, event.fields);
    }
    chunk->events.size -= rest.size;

    int status = 0;
    if (rest.size && !chunk->is_cut_short)
        status = reader_fail(reader, "the event %zu bytes into the chunk has an impossible size",
                             chunk->size - rest.size);
    else if (!metadata.rest.size && chunk->is_cut_short)
        checkpoints.count = 0;
    else if (!jfr_types_read(&chunk->types, metadata))
        status = reader_fail(reader, "the chunk's metadata is missing or malformed");
    ARRAY_EXTEND(chunk->pools, chunk->types.list.count);
    for (size_t i = 0; i < checkpoints.count && status == 0; i++)
        if (!index_checkpoint(chunk, checkpoints.at[i]) && !chunk->is_cut_short)
            status = reader_fail(reader, "the chunk's constants do not fit its metadata");
    ARRAY_RELEASE(checkpoints);
    return status;
}

void jfr_chunk_release(struct jfr_chunk *chunk)
{
    for (size_t i = 0; i < chunk->pools.count; i++)
        map_release(&chunk->pools.at[i]);
    ARRAY_RELEASE(chunk->pools);
    ARRAY_RELEASE(chunk->constants);
    jfr_types_release(&chunk->types);
    pool_release(&chunk->texts);
    buffer_release(&chunk->scratch);
}

int64_t jfr_duration_ns(const struct jfr_chunk *chunk, uint64_t ticks)
{
    const double longest = 4e18;
    double ns = (double)(int64_t)ticks / chunk->ticks_per_ns;
    return (int64_t)MAX(-longest, MIN(ns, longest));
}

int64_t jfr_time_ns(const struct jfr_chunk *chunk, uint64_t ticks)
{
    return number_add_clamped(chunk->start_ns,
                              jfr_duration_ns(chunk, ticks - (uint64_t)chunk->start_ticks));
}

struct cursor jfr_cursor(const struct jfr_chunk *chunk, const char *at)
{
    return cursor_over(text_between(at, chunk->events.at + chunk->events.size));
}

static struct jfr_constant *find_constant(struct jfr_chunk *chunk, uint32_t type, uint64_t key)
{
    uint32_t place = map_get(&chunk->pools.at[type], key);
    return place == NO_ID ? NULL : &chunk->constants.at[place];
}

struct jfr_constant *jfr_constant(struct jfr_chunk *chunk, struct jfr_value value)
{
    if (!value.field || !value.field->is_constant)
        return NULL;
    return find_constant(chunk, value.field->type, value.number);
}

void jfr_read_constant(const struct jfr_chunk *chunk, const struct jfr_constant *constant,
                       struct jfr_record *record)
{
    struct cursor cursor = jfr_cursor(chunk, constant->at);
    jfr_read_record(&chunk->types, constant->type, &cursor, record);
}

static uint32_t text_of_value(struct jfr_chunk *chunk, struct jfr_value value, int depth);
static uint32_t text_of_constant(struct jfr_chunk *chunk, struct jfr_constant *constant, int depth);

// NOLINTNEXTLINE(misc-no-recursion): down to LONGEST_WAY_TO_A_NAME
static uint32_t text_of_string(struct jfr_chunk *chunk, uint32_t type, const char *at, int depth)
{
    struct cursor cursor = jfr_cursor(chunk, at);
    uint64_t key;
    chunk->scratch.size = 0;
    if (jfr_read_string(&cursor, &chunk->scratch, &key))
        return text_of_constant(chunk, find_constant(chunk, type, key), depth);
    return pool_intern(&chunk->texts, buffer_text(&chunk->scratch));
}

// NOLINTNEXTLINE(misc-no-recursion): down to LONGEST_WAY_TO_A_NAME
static uint32_t text_of_constant(struct jfr_chunk *chunk, struct jfr_constant *constant, int depth)
{
    static const enum jfr_role names[] = {JFR_NAME, JFR_OS_NAME, JFR_DESCRIPTION};
    if (!constant || depth > LONGEST_WAY_TO_A_NAME)
        return 0;
    if (constant->text != NO_ID)
        return constant->text;
    constant->text = 0;
    if (chunk->types.list.at[constant->type].encoding == JFR_AS_STRING)
        return constant->text = text_of_string(chunk, constant->type, constant->at, depth + 1);
    struct jfr_record record;
    jfr_read_constant(chunk, constant, &record);
    for (size_t i = 0; i < COUNT_OF(names) && !constant->text; i++)
        constant->text = text_of_value(chunk, jfr_get(&record, names[i]), depth + 1);
    return constant->text;
}

// NOLINTNEXTLINE(misc-no-recursion): down to LONGEST_WAY_TO_A_NAME
static uint32_t text_of_value(struct jfr_chunk *chunk, struct jfr_value value, int depth)
{
    if (value.field && value.field->encoding == JFR_AS_STRING && !value.field->is_array)
        return text_of_string(chunk, value.field->type, value.at, depth);
    return text_of_constant(chunk, jfr_constant(chunk, value), depth);
}

struct text jfr_text(struct jfr_chunk *chunk, struct jfr_value value)
{
    return pool_text(&chunk->texts, text_of_value(chunk, value, 0));
}
