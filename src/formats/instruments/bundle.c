/*
 * A Time Profiler recording in a .trace bundle, as Instruments 8 to 10 lay it out.
 *
 *     form.template                                   symbols and threads: see form.c
 *     corespace/runN/core/stores/ANY/schema.xml       names a table; "time-profile" is wanted
 *     corespace/runN/core/stores/ANY/bulkstore        its rows, in room padded with zeros
 *     corespace/runN/core/uniquing/arrayUniquer/...   arrays of 64-bit numbers, and their index
 *
 * Numbers are little-endian, and any of these files may be a zlib stream. A row names its thread
 * and its backtrace by array: a thread is (id, process), a process is (id, device), and a backtrace
 * is a list of fragments, which are arrays of addresses, the leaf first.
 */
#include "formats/instruments/bundle.h"

#include "formats/instruments/form.h"
#include "input/unpack.h"
#include "parse/cursor.h"
#include "shapes/native.h"
#include "shapes/xcode.h"

#include <inttypes.h>

#define STORE_MAGIC 0x12340a0aU
#define ROW_BYTES 33
#define TIME_BITS 50 /* of a row's first 9 bytes; the rest are its thread */
#define INDEX_HEADER_BYTES 40
#define INDEX_BLOCK_BITS 20
#define ZLIB_FIRST_BYTE 0x78
#define MOST_BACKTRACE_NESTING 4
#define ARRAYS "/core/uniquing/arrayUniquer/integeruniquer."

struct bundle {
    struct reader *reader;
    struct archive *archive;
    struct form form;
    struct buffer path, bytes;
    struct buffer run, index, arrays; /* the run's folder, and its files */
    struct map nodes;                 /* by process and backtrace */
    ARRAY(uint32_t) frames;
    struct object metadata;
    uint32_t time, samples;
    size_t run_count;
};

bool bundle_claims(const struct archive *archive)
{
    return archive_find(archive, "form.template") != NOT_FOUND &&
           archive_find(archive, "integeruniquer.index") != NOT_FOUND;
}

static int load_member(struct bundle *bundle, size_t member, struct buffer *into)
{
    struct input input;
    if (archive_open_member(bundle->archive, member, &input) == 0) {
        if (text_first(input_peek(&input, 1)) == ZLIB_FIRST_BYTE)
            input_inflate(&input);
        buffer_set(into, input_peek_all(&input));
    }
    input_release(&input);
    return bundle->reader->error->failed ? -1 : 0;
}

static int by_name(const void *name, const void *member)
{
    return text_compare(*(const struct text *)name, ((const struct member *)member)->name);
}

static int load_file(struct bundle *bundle, struct text folder, const char *name,
                     struct buffer *into)
{
    const struct archive *archive = bundle->archive;
    buffer_set(&bundle->path, folder);
    buffer_add_string(&bundle->path, name);
    struct text path = buffer_text(&bundle->path);
    const struct member *member =
        bsearch(&path, archive->members.at, archive->members.count, sizeof *member, by_name);
    if (!member)
        return reader_fail(bundle->reader, "%s is missing; copy the whole bundle",
                           buffer_string(&bundle->path));
    return load_member(bundle, (size_t)(member - archive->members.at), into);
}

/* False if the number names no array. */
static bool find_array(const struct bundle *bundle, uint64_t number, struct cursor *items)
{
    struct text entries = text_after(buffer_text(&bundle->index), INDEX_HEADER_BYTES);
    *items = cursor_over(TEXT(""));
    if (number >= entries.size / 8)
        return false;
    struct cursor entry = cursor_over(text_after(entries, (size_t)number * 8));
    uint64_t offset = cursor_u32(&entry);
    offset += (uint64_t)cursor_u32(&entry) << INDEX_BLOCK_BITS;
    struct cursor array = cursor_over(buffer_text(&bundle->arrays));
    cursor_bytes(&array, offset);
    *items = cursor_over(cursor_bytes(&array, (uint64_t)cursor_u32(&array) * 8));
    return !array.failed;
}

static uint64_t first_item(const struct bundle *bundle, uint64_t array)
{
    struct cursor items;
    find_array(bundle, array, &items);
    return cursor_u64(&items);
}

static uint32_t frame_at(struct bundle *bundle, uint64_t pid, uint64_t address)
{
    uint32_t frame = form_frame(&bundle->form, pid, address);
    if (frame != NO_ID)
        return frame;
    if (!bundle->form.functions.count && !bundle->nodes.entries.count && !bundle->frames.count)
        reader_warn(bundle->reader, "there are no symbols that prof can read, so frames are "
                                    "addresses; `xctrace export` gives names");
    return native_address_frame(bundle->reader, address, (struct frame_texts){0});
}

/* No code lies as low as an array's number, so the two cannot be confused. NO_ID if damaged. */
static uint32_t expand_backtrace(struct bundle *bundle, uint64_t pid, uint32_t backtrace)
{
    struct cursor open[MOST_BACKTRACE_NESTING + 1];
    if (!find_array(bundle, backtrace, &open[0]))
        return NO_ID;
    bundle->frames.count = 0;
    for (size_t depth = 1, steps = 0; depth;) {
        if (!open[depth - 1].rest.size) {
            depth--;
            continue;
        }
        if (++steps > MOST_BACKTRACE_ADDRESSES || depth > MOST_BACKTRACE_NESTING)
            return NO_ID;
        uint64_t item = cursor_u64(&open[depth - 1]);
        if (item && find_array(bundle, item, &open[depth])) {
            depth++;
        } else if (item) {
            uint32_t frame = frame_at(bundle, pid, item);
            ARRAY_PUSH(bundle->frames, frame);
        }
    }
    return profile_reversed_stack(bundle->reader->profile, ROOT_NODE, bundle->frames.at,
                                  bundle->frames.count);
}

static uint32_t node_of(struct bundle *bundle, uint32_t process, uint32_t backtrace)
{
    uint32_t node = map_get(&bundle->nodes, pair_key(process, backtrace));
    if (node == NO_ID) {
        node = expand_backtrace(bundle, first_item(bundle, process), backtrace);
        if (node == NO_ID) {
            reader_lose(bundle->reader, "backtrace %" PRIu32 " is missing or damaged", backtrace);
            node = ROOT_NODE;
        }
        map_put(&bundle->nodes, pair_key(process, backtrace), node);
    }
    return node;
}

/* False for the padding after the last row. */
static bool read_row(struct bundle *bundle, struct cursor row, uint64_t number)
{
    struct reader *reader = bundle->reader;
    uint64_t low = cursor_u64(&row);
    int64_t time_ns = (int64_t)(low & ((UINT64_C(1) << TIME_BITS) - 1));
    uint64_t thread_array = low >> TIME_BITS | (uint64_t)cursor_u8(&row) << (64 - TIME_BITS);
    uint32_t process = cursor_u32(&row);
    uint32_t core = cursor_u32(&row);
    cursor_u32(&row); /* the thread's state */
    int64_t weight_ns = (int64_t)(cursor_u64(&row) & INT64_MAX);
    uint32_t backtrace = cursor_u32(&row);
    if (!low && !weight_ns)
        return false;

    uint64_t tid = first_item(bundle, thread_array);
    uint32_t *thread = map_at(&bundle->form.threads, tid);
    if (*thread == NO_ID)
        *thread = profile_thread(reader->profile, (int64_t)first_item(bundle, process),
                                 (int64_t)tid, TEXT(""), TEXT(""));
    if (reader_wants_metadata(reader)) {
        object_add_text(&bundle->metadata, "run",
                        text_after(text_basename(buffer_text(&bundle->run)), 3));
        object_add_integer(&bundle->metadata, "core", (int32_t)core);
    }
    uint32_t cell = reader_cell(reader, node_of(bundle, process, backtrace), *thread,
                                object_finish(&bundle->metadata), number);
    profile_add(reader->profile, cell, bundle->time, weight_ns, time_ns);
    profile_add(reader->profile, cell, bundle->samples, 1, time_ns);
    return true;
}

static int read_table(struct bundle *bundle)
{
    struct cursor header = cursor_over(buffer_text(&bundle->bytes));
    uint32_t magic = cursor_u32(&header);
    cursor_bytes(&header, 8);
    struct text rows = text_after(buffer_text(&bundle->bytes), cursor_u32(&header));
    if (magic != STORE_MAGIC || cursor_u32(&header) != ROW_BYTES)
        return reader_fail(bundle->reader, "its time profile is laid out in a way that prof does "
                                           "not know; read what `xctrace export` makes of it");
    for (uint64_t number = 1; rows.size >= ROW_BYTES && read_row(bundle, cursor_over(rows), number);
         number++)
        rows = text_after(rows, ROW_BYTES);
    if (rows.size && rows.size < ROW_BYTES)
        reader_lose(bundle->reader, "the time profile ends inside a row");
    return 0;
}

/* Each view of a run may have a table of the same samples, so only a run's first is read. */
static int read_store(struct bundle *bundle, size_t schema)
{
    struct text store = bundle->archive->members.at[schema].name;
    struct text run = text_head(store, text_find_last(store, "/core/stores/"));
    if (!text_drop_suffix(&store, "/schema.xml") || !text_starts(text_basename(run), "run") ||
        text_equal(run, buffer_text(&bundle->run)))
        return 0;
    if (load_member(bundle, schema, &bundle->bytes) != 0)
        return -1;
    if (!text_contains(buffer_text(&bundle->bytes), "name=\"time-profile\""))
        return 0;
    buffer_set(&bundle->run, run);
    map_release(&bundle->nodes);
    if (++bundle->run_count == 2)
        reader_warn(bundle->reader, "its runs are summed; choose one with, say, --label run=1");
    if (load_file(bundle, run, ARRAYS "index", &bundle->index) != 0 ||
        load_file(bundle, run, ARRAYS "data", &bundle->arrays) != 0 ||
        load_file(bundle, store, "/bulkstore", &bundle->bytes) != 0)
        return -1;
    return read_table(bundle);
}

int bundle_read(struct reader *reader, struct archive *archive)
{
    struct bundle bundle = {.reader = reader, .archive = archive};
    bundle.time = profile_metric(reader->profile, TEXT("time"), UNIT_NANOSECONDS);
    bundle.samples = profile_samples_metric(reader->profile, TEXT("samples"));
    profile_mark_sampled(reader->profile, bundle.time, bundle.samples);
    int status = load_member(&bundle, archive_find(archive, "form.template"), &bundle.bytes);
    if (status == 0)
        status = form_read(&bundle.form, reader, buffer_text(&bundle.bytes));
    for (size_t i = 0; status == 0 && i < archive->members.count; i++)
        status = read_store(&bundle, i);
    if (status == 0 && !bundle.run_count)
        status = reader_fail(reader, "there is no Time Profiler table in this bundle; open it in "
                                     "Instruments, and save Edit > Deep Copy of its call tree");
    form_release(&bundle.form);
    buffer_release(&bundle.path);
    buffer_release(&bundle.bytes);
    buffer_release(&bundle.run);
    buffer_release(&bundle.index);
    buffer_release(&bundle.arrays);
    map_release(&bundle.nodes);
    ARRAY_RELEASE(bundle.frames);
    object_release(&bundle.metadata);
    return status;
}
