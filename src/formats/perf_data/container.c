#include "formats/perf_data/container.h"

#include "input/file.h"
#include "parse/cursor.h"

#include <inttypes.h>

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#define PIPE_HEADER_BYTES 16
#define FILE_HEADER_BYTES 104
#define SECTION_BYTES 16
#define SMALLEST_ATTRIBUTES_BYTES 64
#define UNPACK_BYTES ((size_t)256 << 10)
#define NO_END UINT64_MAX

struct section {
    uint64_t offset, size;
};

static struct section read_section(struct cursor *cursor)
{
    uint64_t offset = cursor_u64(cursor);
    return (struct section){offset, cursor_u64(cursor)};
}

/*
 * Records cannot be understood without the sections that follow them, so a file that does not
 * come as a file is held whole. Nothing of the input is consumed yet.
 */
static uint64_t size_of_file(struct input *input)
{
    return input->descriptor < 0 ? input_peek_all(input).size
                                 : input->file_end - input->file_start - input->offset;
}

/* False, with nothing copied, if the section is not within the file. */
static bool copy_section(struct input *input, struct section section, struct buffer *copy)
{
    uint64_t file_size = size_of_file(input);
    copy->size = 0;
    if (section.offset > file_size || section.size > file_size - section.offset)
        return false;
    if (input->descriptor < 0) {
        buffer_add(copy,
                   text_head(text_after(input_peek_all(input), section.offset), section.size));
        return true;
    }
    struct input range;
    struct input_context context = input->context;
    context.read_bytes = NULL;
    uint64_t start = input->file_start + input->offset + section.offset;
    input_open_range(&range, input, start, start + section.size, context);
    buffer_add(copy, input_peek_all(&range));
    input_release(&range);
    return true;
}

static int read_events(struct container *container, struct section section, uint64_t entry_size)
{
    struct buffer entries = {0};
    struct buffer ids = {0};
    uint64_t ids_room = size_of_file(container->input);
    bool is_sound = entry_size >= SMALLEST_ATTRIBUTES_BYTES + SECTION_BYTES &&
                    copy_section(container->input, section, &entries) && entries.size >= entry_size;
    struct cursor cursor = cursor_over(buffer_text(&entries));
    while (is_sound && cursor.rest.size >= entry_size) {
        struct text attributes = cursor_bytes(&cursor, entry_size - SECTION_BYTES);
        struct section place = read_section(&cursor);
        is_sound = place.size <= ids_room && copy_section(container->input, place, &ids) &&
                   header_add_event(container->header, attributes, buffer_text(&ids)) == 0;
        ids_room -= place.size;
    }
    buffer_release(&entries);
    buffer_release(&ids);
    if (!is_sound)
        return reader_fail(container->header->reader,
                           "the list of events is damaged or cut short; record again");
    return 0;
}

/* After the records comes a table with a section for each feature in the set. */
static int read_features(struct container *container, uint64_t features, uint64_t offset)
{
    struct buffer table = {0};
    struct buffer bytes = {0};
    struct section place = {offset, SECTION_BYTES * (uint64_t)__builtin_popcountll(features)};
    bool is_whole = copy_section(container->input, place, &table);
    struct cursor cursor = cursor_over(buffer_text(&table));
    int status = 0;
    for (; cursor.rest.size && status == 0; features &= features - 1) {
        if (copy_section(container->input, read_section(&cursor), &bytes))
            status = header_add_feature(container->header, (uint64_t)__builtin_ctzll(features),
                                        buffer_text(&bytes));
        else
            is_whole = false;
    }
    if (!is_whole)
        reader_lose(container->header->reader,
                    "the file is cut short after its samples, so build ids and the names of "
                    "events may be missing");
    buffer_release(&table);
    buffer_release(&bytes);
    return status;
}

static int open_file(struct container *container, struct cursor *cursor)
{
    struct input *input = container->input;
    struct reader *reader = container->header->reader;
    uint64_t entry_size = cursor_u64(cursor);
    struct section events = read_section(cursor);
    struct section records = read_section(cursor);
    read_section(cursor); /* no longer used */
    uint64_t features = cursor_u64(cursor);
    uint64_t file_size = size_of_file(input);
    if (cursor->failed || records.offset > file_size)
        return reader_fail(reader, "the header is damaged or cut short; record again");
    if (read_events(container, events, entry_size) != 0)
        return -1;
    /* perf writes the size of the records, and the features, only as it ends. */
    bool is_folder = features >> FEATURE_FOLDER & 1;
    container->is_unfinished = !records.size || records.size > file_size - records.offset;
    if (is_folder)
        return header_add_feature(container->header, FEATURE_FOLDER, TEXT(""));
    if (container->is_unfinished) {
        reader_lose(reader, "the recording is cut short%s; showing the samples that it holds",
                    records.size ? "" : ", as perf was killed or is still running");
    } else {
        container->end = input->offset + records.offset + records.size;
        if (read_features(container, features, records.offset + records.size) != 0)
            return -1;
    }
    input_skip(input, records.offset);
    return 0;
}

int container_open(struct container *container, struct header *header, struct input *input)
{
    *container = (struct container){.header = header, .input = input, .end = NO_END};
    struct cursor cursor = cursor_over(input_peek(input, FILE_HEADER_BYTES));
    struct text magic = cursor_bytes(&cursor, strlen(PERF_DATA_MAGIC));
    if (text_is(magic, PERF_DATA_BIG_ENDIAN_MAGIC))
        return header_refuse(header, "read a recording from a big-endian machine", "");
    if (!text_is(magic, PERF_DATA_MAGIC))
        return reader_fail(header->reader, "a perf.data file starts with " PERF_DATA_MAGIC);
    if (cursor_u64(&cursor) != PIPE_HEADER_BYTES)
        return open_file(container, &cursor);
    input_consume(input, PIPE_HEADER_BYTES);
    return 0;
}

void container_release(struct container *container)
{
#ifdef HAVE_ZSTD
    ZSTD_freeDCtx(container->unpacker);
#endif
    buffer_release(&container->unpacked);
}

/* Returns the size of the record at the start of `bytes`, which may hold only part of it. */
static size_t parse_record(struct text bytes, struct record *record)
{
    struct cursor cursor = cursor_over(bytes);
    record->type = cursor_u32(&cursor);
    record->misc = cursor_u16(&cursor);
    size_t size = cursor_u16(&cursor);
    record->body = text_after(text_head(bytes, size), RECORD_HEADER_BYTES);
    return cursor.failed ? RECORD_HEADER_BYTES : size;
}

/* Returns false, as there is no telling where the next record starts. */
static bool stop_at_damage(struct container *container, const char *fault)
{
    if (!container->is_unfinished)
        reader_lose(container->header->reader,
                    "at offset %" PRIu64 " %s; showing the samples before it",
                    container->input->offset, fault);
    container->end = 0;
    container->may_unpack_more = false;
    container->unpacked.size = container->unpacked_start = 0;
    return false;
}

/* All the compressed records are one stream, and what they hold may straddle them. */
static void unpack_more(struct container *container)
{
#ifdef HAVE_ZSTD
    struct buffer *unpacked = &container->unpacked;
    if (!container->unpacker && !(container->unpacker = ZSTD_createDCtx()))
        memory_exhausted();
    unpacked->size -= container->unpacked_start;
    if (unpacked->size)
        memmove(unpacked->at, unpacked->at + container->unpacked_start, unpacked->size);
    container->unpacked_start = 0;
    ZSTD_inBuffer in = {container->packed.at, container->packed.size, 0};
    ZSTD_outBuffer out = {buffer_room(unpacked, UNPACK_BYTES), UNPACK_BYTES, 0};
    size_t result = ZSTD_decompressStream(container->unpacker, &out, &in);
    unpacked->size += out.pos;
    container->packed = text_after(container->packed, in.pos);
    container->may_unpack_more = container->packed.size || out.pos == out.size;
    if (ZSTD_isError(result))
        stop_at_damage(container, "the compressed data is damaged");
#else
    container->may_unpack_more = false;
    reader_fail(container->header->reader, "the recording is compressed (-z), and this prof was "
                                           "built without zstd (package libzstd-dev)");
#endif
}

static bool take_unpacked(struct container *container, struct record *record)
{
    for (;;) {
        struct text held = text_after(buffer_text(&container->unpacked), container->unpacked_start);
        size_t size = parse_record(held, record);
        if (size < RECORD_HEADER_BYTES || record->type == RECORD_COMPRESSED ||
            record->type == RECORD_COMPRESSED2 || record->type == RECORD_TRACING_DATA)
            return stop_at_damage(container, "a compressed record is damaged");
        if (size <= held.size) {
            container->unpacked_start += size;
            return true;
        }
        if (!container->may_unpack_more)
            return false;
        unpack_more(container);
    }
}

static bool take_stored(struct container *container, struct record *record)
{
    struct input *input = container->input;
    struct text bytes = input_peek(input, RECORD_HEADER_BYTES);
    if (input->offset >= container->end || !bytes.size)
        return container->unpacked_start < container->unpacked.size &&
               stop_at_damage(container, "the compressed data is cut short");
    size_t size = parse_record(bytes, record);
    if (size < RECORD_HEADER_BYTES || size > container->end - input->offset)
        return stop_at_damage(container, "a record is damaged");
    if (!input_take(input, size, &bytes))
        return stop_at_damage(container, "the recording is cut short");
    parse_record(bytes, record);
    return true;
}

static void read_own_record(struct container *container, const struct record *record)
{
    struct cursor cursor = cursor_over(record->body);
    struct text bytes;
    if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2) {
        /* The newer kind is padded, and gives its size. */
        uint64_t size = record->type == RECORD_COMPRESSED ? cursor.rest.size : cursor_u64(&cursor);
        container->packed = cursor_bytes(&cursor, size);
        container->may_unpack_more = true;
    } else if (record->type != RECORD_TRACING_DATA) {
        header_add_record(container->header, record);
    } else if (input_take(container->input, cursor_u32(&cursor), &bytes)) {
        header_add_feature(container->header, FEATURE_TRACING_DATA, bytes);
    } else {
        stop_at_damage(container, "the recording is cut short");
    }
}

bool container_next(struct container *container, struct record *record)
{
    const struct reader *reader = container->header->reader;
    while (!reader->error->failed && !reader->profile->fault.failed &&
           ((container->packed.at && take_unpacked(container, record)) ||
            take_stored(container, record))) {
        if (record->type < RECORD_ATTR || record->type == RECORD_FINISHED_ROUND)
            return true;
        read_own_record(container, record);
    }
    return false;
}
