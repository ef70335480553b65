#include "formats/perf_data/container.h"

#include "input/file.h"
#include "parse/cursor.h"

#include <inttypes.h>
#include <sys/mman.h>

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#define NEWEST_VERSION 2
#define RECORDS_AHEAD 8
#define PIPE_HEADER_BYTES 16
/* A multiple of any page size. Between one and two times this of a mapped file stay in memory. */
#define KEPT_BYTES ((size_t)4 << 20)
#define FILE_HEADER_BYTES 104
#define SECTION_BYTES 16
#define SMALLEST_ATTRIBUTES_BYTES 64
#define UNPACK_BYTES ((size_t)256 << 10)
#define LARGEST_RECORD_BYTES ((size_t)64 << 20)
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
        buffer_add(copy, text_head(text_after(input_peek_all(input), (size_t)section.offset),
                                   (size_t)section.size));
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
        is_sound = place.size <= ids_room && copy_section(container->input, place, &ids);
        if (is_sound)
            header_add_event(container->header, attributes, buffer_text(&ids));
        ids_room -= place.size;
    }
    buffer_release(&entries);
    buffer_release(&ids);
    if (!is_sound)
        return reader_fail(container->header->reader,
                           "the list of events is damaged or cut short; record again");
    return 0;
}

static bool has_feature(struct text set, size_t feature)
{
    return (uint8_t)set.at[feature / 8] >> feature % 8 & 1;
}

/* After the records comes a table with a section for each feature in the set. */
static int read_features(struct container *container, struct text set, uint64_t offset)
{
    struct buffer table = {0};
    struct buffer bytes = {0};
    struct section place = {offset, 0};
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        place.size += has_feature(set, feature) ? SECTION_BYTES : 0;
    bool is_whole = copy_section(container->input, place, &table);
    struct cursor cursor = cursor_over(buffer_text(&table));
    int status = 0;
    for (size_t feature = 0; cursor.rest.size && feature < FEATURE_COUNT && status == 0;
         feature++) {
        if (!has_feature(set, feature))
            continue;
        if (!copy_section(container->input, read_section(&cursor), &bytes))
            is_whole = false;
        else if (feature == FEATURE_FIRST_RECORDS)
            container->first_records_left =
                buffer_set(&container->first_records, buffer_text(&bytes));
        else
            status = header_add_feature(container->header, feature, buffer_text(&bytes));
    }
    if (!is_whole)
        reader_lose(container->header->reader,
                    "the file is cut short after its samples, so build ids and the names of "
                    "events may be missing");
    buffer_release(&table);
    buffer_release(&bytes);
    return status;
}

/* Most of a DWARF recording is copies of stacks, of which unwinding reads only a few words. */
static void map_file(struct container *container)
{
    const struct input *input = container->input;
    if (input->descriptor < 0 || input->file_start || input->file_end > SIZE_MAX / 4)
        return;
    void *at = mmap(NULL, (size_t)input->file_end, PROT_READ, MAP_PRIVATE, input->descriptor, 0);
    if (at != MAP_FAILED)
        container->mapped = (struct text){at, (size_t)input->file_end};
}

/* A page that is still needed comes back by itself. */
static void drop_old_pages(struct container *container)
{
    if (container->offset - container->dropped_size < 2 * KEPT_BYTES)
        return;
    container->dropped_size += KEPT_BYTES;
    madvise((void *)container->mapped.at, container->dropped_size, MADV_DONTNEED);
    if (container->input->context.read_bytes)
        *container->input->context.read_bytes += KEPT_BYTES;
}

static struct text peek(struct container *container, size_t wanted)
{
    return container->mapped.at ? text_after(container->mapped, (size_t)container->offset)
                                : input_peek(container->input, wanted);
}

static bool take(struct container *container, size_t size, struct text *bytes)
{
    *bytes = text_head(peek(container, size), size);
    if (bytes->size < size)
        return false;
    container->offset += size;
    if (!container->mapped.at) {
        input_consume(container->input, size);
        return true;
    }
    drop_old_pages(container);
    /* Records with copies of stacks are far apart, but all of one size. */
    __builtin_prefetch(
        bytes->at + MIN(RECORDS_AHEAD * size, container->mapped.size - (size_t)container->offset));
    return true;
}

static int open_file(struct container *container, struct cursor *cursor)
{
    struct input *input = container->input;
    struct reader *reader = container->header->reader;
    uint64_t entry_size = cursor_u64(cursor);
    struct section events = read_section(cursor);
    struct section records = read_section(cursor);
    read_section(cursor); /* no longer used */
    char features[FEATURE_COUNT / 8] = {0};
    struct text set = cursor_bytes(cursor, sizeof features);
    if (set.size)
        memcpy(features, set.at, set.size);
    set = (struct text){features, sizeof features};
    uint64_t file_size = size_of_file(input);
    if (cursor->failed || records.offset > file_size)
        return reader_fail(reader, "the header is damaged or cut short; record again");
    if (read_events(container, events, entry_size) != 0)
        return -1;
    /* perf writes the size of the records, and the features, only as it ends. */
    container->header->is_folder = has_feature(set, FEATURE_FOLDER);
    container->is_unfinished = !records.size || records.size > file_size - records.offset;
    if (container->is_unfinished) {
        reader_lose(reader, "the recording is cut short%s; showing the samples that it holds",
                    records.size ? "" : ", as perf was killed or is still running");
    } else {
        container->end = input->offset + records.offset + records.size;
        if (read_features(container, set, records.offset + records.size) != 0)
            return -1;
    }
    container->offset += records.offset;
    if (!container->mapped.at)
        input_skip(input, records.offset);
    return 0;
}

int container_version(struct text head)
{
    if (!text_drop_prefix(&head, PERF_DATA_MAGIC) &&
        !text_starts(text_after(head, 1), PERF_DATA_BIG_ENDIAN_MAGIC))
        return 0;
    int version = is_digit(text_first(head)) ? text_first(head) - '0' : 0;
    return version >= NEWEST_VERSION ? version : 0;
}

void container_open_bare(struct container *container, struct header *header, struct input *input)
{
    *container = (struct container){
        .header = header, .input = input, .offset = input->offset, .end = NO_END};
    map_file(container);
}

int container_open(struct container *container, struct header *header, struct input *input)
{
    container_open_bare(container, header, input);
    struct cursor cursor = cursor_over(input_peek(input, FILE_HEADER_BYTES));
    struct text magic = cursor_bytes(&cursor, WORD_BYTES);
    if (!container_version(magic))
        return reader_fail(header->reader, "a perf.data file starts with " PERF_DATA_MAGIC "2");
    if (!text_starts(magic, PERF_DATA_MAGIC))
        return header_refuse(header, "read a recording from a big-endian machine", "");
    reader_check_version(header->reader, "perf.data", container_version(magic), NEWEST_VERSION);
    if (cursor_u64(&cursor) != PIPE_HEADER_BYTES)
        return open_file(container, &cursor);
    take(container, PIPE_HEADER_BYTES, &magic);
    return 0;
}

static void stop_unpacking(struct container *container)
{
#ifdef HAVE_ZSTD
    ZSTD_freeDCtx(container->unpacker);
#endif
    container->unpacker = NULL;
    container->packed = (struct text){0};
    container->unpacked_start = 0;
    buffer_release(&container->unpacked);
}

void container_release(struct container *container)
{
    stop_unpacking(container);
    buffer_release(&container->first_records);
    buffer_release(&container->joined);
    if (container->mapped.at)
        munmap((void *)container->mapped.at, container->mapped.size);
}

/* Returns the size of the record at the start of `bytes`, which may hold only part of it. */
static size_t parse_record(struct text bytes, struct record *record)
{
    struct cursor cursor = cursor_over(bytes);
    record->type = cursor_u32(&cursor);
    record->misc = cursor_u16(&cursor);
    size_t size = cursor_u16(&cursor);
    if (record->type >= RECORD_FIRST_OF_SIMPLEPERF && record->type <= UINT16_MAX)
        size |= (size_t)record->misc << 16;
    record->is_lasting = false;
    record->body = text_after(text_head(bytes, size), RECORD_HEADER_BYTES);
    return cursor.failed ? RECORD_HEADER_BYTES : size;
}

/* Returns false, as there is no telling where the next record starts. */
static bool stop_at_damage(struct container *container, const char *fault)
{
    if (!container->is_unfinished)
        reader_lose(container->header->reader,
                    "at offset %" PRIu64 " %s; showing the samples before it", container->offset,
                    fault);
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
            record->type == RECORD_COMPRESSED2 || record->type == RECORD_TRACING_DATA ||
            size > LARGEST_RECORD_BYTES)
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

static bool take_first(struct container *container, struct record *record)
{
    struct text left = container->first_records_left;
    if (!left.size)
        return false;
    size_t size = parse_record(left, record);
    bool is_sound = size >= RECORD_HEADER_BYTES && size <= left.size;
    container->first_records_left = text_after(left, is_sound ? size : left.size);
    if (!is_sound)
        reader_lose(container->header->reader,
                    "simpleperf's list of mappings is damaged, so some functions have no names");
    return is_sound;
}

static bool take_stored(struct container *container, struct record *record)
{
    struct text bytes = peek(container, RECORD_HEADER_BYTES);
    if (container->offset >= container->end || !bytes.size)
        return container->unpacked_start < container->unpacked.size &&
               stop_at_damage(container, "the compressed data is cut short");
    size_t size = parse_record(bytes, record);
    if (size < RECORD_HEADER_BYTES || size > LARGEST_RECORD_BYTES ||
        size > container->end - container->offset)
        return stop_at_damage(container, "a record is damaged");
    if (!take(container, size, &bytes))
        return stop_at_damage(container, "the recording is cut short");
    record->body = text_after(bytes, RECORD_HEADER_BYTES);
    record->is_lasting = container->mapped.at;
    return true;
}

static void join_record(struct container *container, const struct record *piece)
{
    struct buffer *joined = &container->joined;
    struct record whole;
    if (piece->type == RECORD_SPLIT && joined->size <= LARGEST_RECORD_BYTES) {
        buffer_add(joined, piece->body);
        return;
    }
    if (parse_record(buffer_text(joined), &whole) == joined->size)
        header_add_record(container->header, &whole);
    else
        reader_lose(container->header->reader, "skipped a damaged record of simpleperf's");
    joined->size = 0;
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
    } else if (record->type == RECORD_SPLIT || record->type == RECORD_SPLIT_END) {
        join_record(container, record);
    } else if (record->type != RECORD_TRACING_DATA || record->body.size > WORD_BYTES) {
        /* perf puts tracing data after its record, and older versions of simpleperf inside. */
        header_add_record(container->header, record);
    } else if (take(container, cursor_u32(&cursor), &bytes)) {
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
            take_first(container, record) || take_stored(container, record))) {
        if (record->type < RECORD_ATTR || record->type == RECORD_FINISHED_ROUND)
            return true;
        read_own_record(container, record);
    }
    stop_unpacking(container);
    return false;
}
