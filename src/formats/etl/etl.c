/*
 * .etl, Windows' event trace log, which PerfView and WPR write. The container has no public
 * specification; the events' layouts are in TraceEvent, in github.com/microsoft/perfview.
 *
 *     buffer: 72 bytes of header | record | record | ...      (perhaps packed with XPRESS)
 *     record: a header of one of four shapes | payload | padding to 8 bytes
 *
 * Each buffer is one processor's, so records are not in order of time. A 32-bit process logs
 * 32-bit pointers on a 64-bit system too. Native functions are named only in PDB files.
 */
#include "base/number.h"
#include "formats/etl/kernel.h"
#include "formats/etl/xpress.h"
#include "formats/format.h"
#include "reader/held.h"
#include "shapes/dotnet/fields.h"

#include <inttypes.h>

#define BUFFER_HEADER_BYTES 72
#define LARGEST_BUFFER_BYTES ((uint32_t)64 << 20)
#define BUFFER_IS_PACKED 0x40
#define RECORD_HAS_EXTRAS 1
#define END_OF_RECORDS UINT32_MAX
#define SYSTEM_HEADER_BYTES 32
#define MANIFEST_HEADER_BYTES 80
#define ALLOCATION_TICK 10
#define DEFAULT_PERIOD_NS 1000000

/* A record's third byte. */
enum record_kind {
    SYSTEM_32 = 0x01,
    SYSTEM_64 = 0x02,
    COMPACT_32 = 0x03,
    COMPACT_64 = 0x04,
    PERFINFO_32 = 0x10,
    PERFINFO_64 = 0x11,
    MANIFEST_32 = 0x12,
    MANIFEST_64 = 0x13,
};

enum clock_source {
    CLOCK_IS_SYSTEM_TIME = 2,
    CLOCK_IS_CYCLES = 3
};

/* The providers' GUIDs, as they lie in a record. */
#define RUNTIME_GUID "\x23\x0d\x3c\xe1\xbc\xcc\x12\x4e\x93\x1b\xd9\xcc\x2e\xee\x27\xe4"
#define RUNDOWN_GUID "\x1c\x02\x69\xa6\x50\xc4\x09\x46\xa0\x35\x5a\xf5\x9a\xf4\xdf\x18"

struct etl {
    struct reader *reader;
    struct kernel kernel;
    struct buffer expanded;
    uint64_t lost_events, lost_buffers;
    bool has_allocations;
};

/* 0 if the bytes end before the number does. */
static uint64_t number_at(struct text bytes, size_t offset, size_t size)
{
    struct cursor cursor = cursor_over(text_after(bytes, offset));
    return cursor_little(&cursor, size);
}

static int64_t time_at(const struct etl *etl, struct text record, size_t offset)
{
    return ticks_to_ns(number_at(record, offset, 8), etl->kernel.start_ticks,
                       etl->kernel.ticks_per_second);
}

/* 0 for a record that is not the kernel's. */
static size_t kernel_header_size(uint8_t kind)
{
    if (kind == SYSTEM_32 || kind == SYSTEM_64)
        return SYSTEM_HEADER_BYTES;
    if (kind == COMPACT_32 || kind == COMPACT_64)
        return 24;
    return kind == PERFINFO_32 || kind == PERFINFO_64 ? 16 : 0;
}

static bool read_kernel_record(struct etl *etl, uint8_t kind, struct text bytes)
{
    bool is_perfinfo = kind == PERFINFO_32 || kind == PERFINFO_64;
    struct kernel_record record = {
        .hook = (uint16_t)number_at(bytes, 6, 2),
        .version = (uint8_t)text_first(bytes),
        .pointer_size = kind == SYSTEM_64 || kind == COMPACT_64 || kind == PERFINFO_64 ? 8 : 4,
        .time_ns = time_at(etl, bytes, is_perfinfo ? 8 : 16),
        .fields = cursor_over(bytes)};
    cursor_bytes(&record.fields, kernel_header_size(kind));
    kernel_add(&etl->kernel, &record);
    return !record.fields.failed;
}

static bool read_manifest_record(struct etl *etl, struct text bytes)
{
    struct text provider = text_head(text_after(bytes, 24), 16);
    bool is_rundown = text_equal(provider, TEXT(RUNDOWN_GUID));
    if (!is_rundown && !text_equal(provider, TEXT(RUNTIME_GUID)))
        return true;
    struct cursor payload = cursor_over(bytes);
    cursor_bytes(&payload, MANIFEST_HEADER_BYTES);
    for (bool has_extra = number_at(bytes, 4, 2) & RECORD_HAS_EXTRAS; has_extra;) {
        size_t size = (size_t)number_at(payload.rest, 0, 2);
        has_extra = number_at(payload.rest, 4, 2) & 1;
        cursor_bytes(&payload, MAX(size, 8));
    }
    etl->has_allocations |= !is_rundown && number_at(bytes, 40, 2) == ALLOCATION_TICK;
    struct code_event event = {(uint32_t)number_at(bytes, 12, 4), time_at(etl, bytes, 16), false};
    return !payload.failed &&
           code_add_runtime_event(&etl->kernel.tally.code,
                                  is_rundown ? RUNTIME_RUNDOWN : RUNTIME_LIVE,
                                  (uint32_t)number_at(bytes, 40, 2), event, payload.rest);
}

static void read_records(struct etl *etl, struct text rest)
{
    while (rest.size >= 8 && number_at(rest, 0, 4) != END_OF_RECORDS) {
        uint8_t kind = (uint8_t)rest.at[2];
        bool is_kernel = kernel_header_size(kind);
        size_t size = (size_t)number_at(rest, is_kernel ? 4 : 0, 2);
        if (size < 8 || size > rest.size) {
            reader_lose(etl->reader, "skipped the rest of a damaged buffer");
            return;
        }
        struct text record = text_head(rest, size);
        bool is_manifest = kind == MANIFEST_32 || kind == MANIFEST_64;
        if ((is_kernel && !read_kernel_record(etl, kind, record)) ||
            (is_manifest && !read_manifest_record(etl, record)))
            reader_lose(etl->reader, "skipped a damaged event");
        rest = text_after(rest, size + -size % 8);
    }
}

/* False at the end of what can be read. */
static bool read_buffer(struct etl *etl)
{
    struct input *input = etl->reader->input;
    struct text bytes = input_peek(input, BUFFER_HEADER_BYTES);
    size_t size = (size_t)number_at(bytes, 0, 4);
    size_t used = (size_t)number_at(bytes, 48, 4);
    bool is_packed = number_at(bytes, 52, 2) & BUFFER_IS_PACKED;
    /* A file of a fixed size is filled up with zeros. */
    if (!bytes.size || (bytes.size >= BUFFER_HEADER_BYTES && !size && !used))
        return false;
    if (bytes.size >= BUFFER_HEADER_BYTES &&
        (MIN(size, used) < BUFFER_HEADER_BYTES || MAX(size, used) > LARGEST_BUFFER_BYTES)) {
        reader_lose(etl->reader, "the trace is damaged; read what comes before");
        return false;
    }
    if (bytes.size < BUFFER_HEADER_BYTES || !input_take(input, size, &bytes)) {
        reader_lose(etl->reader, "the trace is cut short; read what comes before");
        return false;
    }
    struct text body = text_after(bytes, BUFFER_HEADER_BYTES);
    if (!is_packed)
        read_records(etl, text_head(body, used - BUFFER_HEADER_BYTES));
    else if (xpress_expand(&etl->expanded, body, used - BUFFER_HEADER_BYTES))
        read_records(etl, buffer_text(&etl->expanded));
    else
        reader_lose(etl->reader, "skipped a buffer that cannot be unpacked");
    return true;
}

/* The first record, whose payload is a TRACE_LOGFILE_HEADER; or nothing if this is no .etl. */
static struct text find_file_header(struct text head)
{
    struct text record = text_after(head, BUFFER_HEADER_BYTES);
    uint64_t kind = number_at(record, 2, 1);
    uint64_t pointer_size = number_at(record, SYSTEM_HEADER_BYTES + 44, 4);
    bool is_header = (kind == SYSTEM_32 || kind == SYSTEM_64) && number_at(record, 3, 1) == 0xc0 &&
                     number_at(record, 6, 2) == HOOK_FILE_HEADER &&
                     (pointer_size == 4 || pointer_size == 8);
    return is_header ? text_head(record, (size_t)number_at(record, 4, 2)) : TEXT("");
}

static void keep_facts(struct etl *etl, struct text header)
{
    struct buffer value = {0};
    buffer_printf(&value, "Windows %" PRIu64 ".%" PRIu64 ".%" PRIu64, number_at(header, 4, 1),
                  number_at(header, 5, 1), number_at(header, 8, 4));
    profile_add_fact(etl->reader->profile, TEXT("os"), buffer_text(&value));
    value.size = 0;
    number_format(&value, (int64_t)number_at(header, 12, 4), 0);
    profile_add_fact(etl->reader->profile, TEXT("cpus"), buffer_text(&value));
    buffer_release(&value);
}

static int read_file_header(struct etl *etl)
{
    struct text record = find_file_header(input_peek(etl->reader->input, 1024));
    struct text header = text_after(record, SYSTEM_HEADER_BYTES);
    /* Two pointers and the time zone lie before this part. */
    struct text clocks = text_after(header, 240 + 2 * (size_t)number_at(header, 44, 4));
    uint64_t clock = number_at(clocks, 16, 4);
    etl->kernel.start_ticks = number_at(record, 16, 8);
    etl->kernel.ticks_per_second = clock == CLOCK_IS_SYSTEM_TIME ? 10000000
                                   : clock == CLOCK_IS_CYCLES ? number_at(header, 52, 4) * 1000000
                                                              : number_at(clocks, 0, 8);
    if (!etl->kernel.ticks_per_second)
        return reader_fail(etl->reader, "the .etl header is missing, cut short or damaged");
    etl->lost_events = number_at(header, 48, 4);
    etl->lost_buffers = number_at(clocks, 20, 4);
    keep_facts(etl, header);
    return 0;
}

static void finish(struct etl *etl)
{
    struct reader *reader = etl->reader;
    struct kernel *kernel = &etl->kernel;
    /* What remains to be said is about no place in the file. */
    reader->input = NULL;
    if (!kernel->samples && !kernel->switches)
        reader_warn(reader, "the trace has no CPU samples; record with `PerfView collect` "
                            "or `wpr -start CPU`, and let it merge the files");
    kernel_join(kernel);
    if (etl->lost_events || etl->lost_buffers)
        reader_lose(reader,
                    "Windows lost %" PRIu64 " events and %" PRIu64 " buffers while recording; "
                    "raise PerfView's /BufferSizeMB",
                    etl->lost_events, etl->lost_buffers);
    if (kernel->idle_samples)
        reader_warn(reader, "left out the samples of idle processors, %" PRIu64 " in all",
                    kernel->idle_samples);
    if (kernel->tally.code.met_nameless)
        reader_warn(reader, "native code is named by its module; for its functions, look up "
                            "symbols in PerfView and give prof what File > Save View writes");
    if (etl->has_allocations)
        reader_warn(reader, "left out the trace's allocations; save PerfView's view of them, and "
                            "give that to prof with --unit bytes");
}

static int read_buffers(struct etl *etl)
{
    while (read_buffer(etl))
        if (held_check(etl->reader, HELD_BYTES(etl->kernel.facts), "events") != 0)
            return -1;
    return etl->reader->error->failed ? -1 : 0;
}

static int etl_read(struct reader *reader)
{
    struct etl etl = {.reader = reader,
                      .kernel = {.tally = {.reader = reader, .code.reader = reader},
                                 .period_ns = DEFAULT_PERIOD_NS}};
    int status = read_file_header(&etl);
    if (status == 0)
        status = read_buffers(&etl);
    if (status == 0)
        finish(&etl);
    kernel_release(&etl.kernel);
    buffer_release(&etl.expanded);
    return status;
}

static enum bid etl_bid(const struct probe *probe)
{
    return find_file_header(probe->head).size ? BID_CERTAIN : BID_NONE;
}

const struct format etl_format = {
    .name = "etl",
    .summary = "Windows event traces with CPU samples: PerfView's .etl and .etl.zip",
    .bid = etl_bid,
    .member_ending = ".etl",
    .read = etl_read,
};
