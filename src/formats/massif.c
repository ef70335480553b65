/*
 * Heap snapshots from `valgrind --tool=massif`, as massif/ms_main.c and coregrind/m_xtree.c write
 * them and ms_print reads them.
 *
 *     cmd: ./demo
 *     time_unit: i
 *     snapshot=7
 *     mem_heap_B=3000
 *     heap_tree=peak
 *     n2: 3000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n1: 2900 0x109161: grow(int) (demo.cpp:4)
 *       n0: 2900 0x1091A0: main (demo.cpp:9)
 *      n0: 100 in 2 places, all below massif's threshold (1.00%)
 *
 * Trees run from the allocator to its callers. Only some snapshots have one, and each of those is a
 * metric. A program that never frees anything has no snapshot marked as its peak.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/outline.h"
#include "shapes/valgrind.h"

#include <inttypes.h>

/* Each costs a weight for every stack. Massif keeps no more than this unless it is told to. */
#define MOST_SNAPSHOTS 100

/* Trees repeat their frames, so the first of them show what was inlined. */
#define PEEKED_BYTES ((size_t)32 << 20)

struct massif {
    struct reader *reader;
    struct outline outline;
    struct valgrind_files files;
    struct buffer scratch;
    int64_t snapshot, heap_bytes;
    int64_t owed_rows;  /* of the current tree */
    int64_t most_bytes; /* in any snapshot */
    int64_t chosen_snapshot, chosen_bytes;
    bool has_snapshot, has_peak;
};

static enum bid bid(const struct probe *probe)
{
    struct text head = text_trim_start(probe->lines);
    bool is_massif = text_starts(head, "desc:") && text_contains(head, "\ntime_unit: ") &&
                     text_contains(head, "\nsnapshot=");
    return is_massif ? BID_CERTAIN : BID_NONE;
}

static uint32_t frame_of(struct massif *massif, struct text label)
{
    if (text_starts(label, "in ") && text_contains(label, "threshold"))
        return profile_named_frame(massif->reader->profile, TEXT("(below threshold)"));
    return valgrind_frame(massif->reader, &massif->files, label);
}

/* A row's caller is the next row, if that is indented more. One that repeats it is a recursion. */
static void find_inlining(struct massif *massif)
{
    size_t size = (size_t)MIN(PEEKED_BYTES, massif->reader->options->max_input_bytes);
    struct text rest = text_head(input_peek(massif->reader->input, size), size);
    struct text callee = {0};
    for (size_t callee_depth = 0; rest.size;) {
        struct text label = text_take_line(&rest);
        size_t depth = outline_indentation(label);
        text_take_word(&label);
        text_take_word(&label);
        label = text_trim(label);
        uint64_t address = valgrind_address(label);
        if (depth > callee_depth && address && address == valgrind_address(callee) &&
            !text_equal(label, callee)) {
            valgrind_files_add(&massif->files, callee);
            valgrind_files_add(&massif->files, label);
        }
        callee = label;
        callee_depth = depth;
    }
}

static int read_row(struct massif *massif, struct text line)
{
    struct outline_row row = {.depth = outline_indentation(line), .frame = NO_ID};
    struct text rest = line;
    struct text count = text_take_word(&rest);
    int64_t children;
    if (!text_drop_prefix(&count, "n") || !text_drop_suffix(&count, ":") ||
        !number_parse_integer(count, &children) ||
        !number_parse_integer(text_take_word(&rest), &row.weights[0]) || children < 0)
        return reader_fail(massif->reader,
                           "\"%.*s\" is no row of snapshot %" PRId64 "'s tree, which is not yet "
                           "complete",
                           TEXT_ARGS(text_trim(line)), massif->snapshot);
    massif->owed_rows = number_add_clamped(massif->owed_rows - 1, children);
    if (row.depth)
        row.frame = frame_of(massif, text_trim(rest));
    return outline_add(&massif->outline, row);
}

static void start_tree(struct massif *massif, bool is_peak)
{
    struct outline *outline = &massif->outline;
    outline_close(outline, 0);
    massif->owed_rows = 1;
    massif->scratch.size = 0;
    buffer_printf(&massif->scratch, "snapshot-%" PRId64, massif->snapshot);
    outline->column_count = 0;
    if (!is_peak && massif->reader->profile->metrics.count >= MOST_SNAPSHOTS) {
        reader_warn(massif->reader, "after the first %d trees, only the peak's is kept",
                    MOST_SNAPSHOTS);
        return;
    }
    struct text name = is_peak ? TEXT("peak") : buffer_text(&massif->scratch);
    outline_add_column(outline, profile_metric(massif->reader->profile, name, UNIT_BYTES),
                       OUTLINE_INCLUSIVE);
    if (is_peak || (!massif->has_peak && massif->heap_bytes >= massif->chosen_bytes)) {
        massif->has_peak = is_peak;
        massif->chosen_snapshot = massif->snapshot;
        massif->chosen_bytes = massif->heap_bytes;
        massif->reader->profile->metric = outline->columns[0].metric;
    }
}

static void read_setting(struct massif *massif, struct text line)
{
    static const char *const unused[] = {"time", "mem_heap_extra_B", "mem_stacks_B", "heap_tree",
                                         NULL};
    struct text value = text_trim(line);
    if (!value.size || text_first(value) == '#' || text_starts(value, "time_unit:"))
        return;
    bool is_command = text_drop_prefix(&value, "cmd:");
    if (is_command || text_drop_prefix(&value, "desc:")) {
        profile_add_fact(massif->reader->profile, is_command ? TEXT("command") : TEXT("options"),
                         text_trim(value));
        return;
    }
    struct text key = text_take_until(&value, '=');
    massif->has_snapshot |= text_is(key, "heap_tree");
    if (text_is(key, "snapshot") && number_parse_integer(value, &massif->snapshot))
        massif->heap_bytes = 0;
    else if (text_is(key, "mem_heap_B") && number_parse_integer(value, &massif->heap_bytes))
        massif->most_bytes = MAX(massif->most_bytes, massif->heap_bytes);
    else if (text_is(key, "heap_tree") && (text_is(value, "peak") || text_is(value, "detailed")))
        start_tree(massif, text_is(value, "peak"));
    else if (!text_is_any(key, unused))
        reader_lose(massif->reader, "skipped \"%.*s\", which is not massif's", TEXT_ARGS(line));
}

static int conclude(struct massif *massif)
{
    struct reader *reader = massif->reader;
    if (reader->profile->metric == NO_ID && massif->has_snapshot && !massif->most_bytes) {
        profile_metric(reader->profile, TEXT("peak"), UNIT_BYTES); /* nothing was allocated */
        return 0;
    }
    if (reader->profile->metric == NO_ID)
        return reader_fail(reader, "no snapshot has a tree; record with --detailed-freq=1");
    if (massif->owed_rows)
        reader_lose(reader, "the file ends inside the tree of snapshot %" PRId64, massif->snapshot);
    if (!massif->has_peak && massif->chosen_bytes < massif->most_bytes)
        reader_warn(reader,
                    "no snapshot is marked as the peak: the largest with a tree has %" PRId64
                    " bytes, but the heap reached %" PRId64 "; record with --detailed-freq=1",
                    massif->chosen_bytes, massif->most_bytes);
    massif->scratch.size = 0;
    number_format(&massif->scratch, massif->chosen_snapshot, 0);
    profile_add_fact(reader->profile, TEXT("peak snapshot"), buffer_text(&massif->scratch));
    return 0;
}

static int read_massif(struct reader *reader)
{
    struct massif massif = {.reader = reader, .outline = {.reader = reader, .is_inverted = true}};
    int status = 0;
    if (reader->profile->keep & KEEP_SOURCE)
        find_inlining(&massif);
    for (struct text line; status == 0 && input_line(reader->input, &line);) {
        if (massif.owed_rows && text_trim(line).size)
            status = read_row(&massif, line);
        else
            read_setting(&massif, line);
    }
    if (status == 0)
        status = conclude(&massif);
    outline_release(&massif.outline);
    valgrind_files_release(&massif.files);
    buffer_release(&massif.scratch);
    return status;
}

const struct format massif_format = {
    .name = "massif",
    .summary = "Valgrind's heap snapshots",
    .bid = bid,
    .ends_every_line = true,
    .read = read_massif,
};
