/*
 * What `python -X importtime` prints on standard error: see import_find_and_load in CPython's
 * Python/import.c.
 *
 *     import time: self [us] | cumulative | imported package
 *     import time:       128 |        128 |     _codecs
 *     import time:       255 |        382 |   codecs
 *     import time:       719 |       1101 | encodings
 *
 * A module is printed when its import ends, so it stands below those that it imported. The
 * program's own messages lie between the rows. With importtime=2, "cached" replaces both numbers
 * for a module that was loaded before. Threads and child processes mix their rows.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "reader/held.h"
#include "shapes/outline.h"

#define MARK "import time:"

struct row {
    size_t depth;
    int64_t self_ns, total_ns;
    uint32_t frame, node;
};

/* A module whose imports are being placed. */
struct importer {
    uint32_t node;
    int64_t unspent_ns;
};

/* What follows the mark, which a log may have put its own words before. */
static bool find_row(struct text *line)
{
    *line = text_after(*line, text_find(*line, MARK));
    return text_drop_prefix(line, MARK);
}

static bool parse_row(struct text line, struct row *row, struct text *name)
{
    struct text self = text_trim(text_take_until(&line, '|'));
    struct text total = text_trim(text_take_until(&line, '|'));
    *row = (struct row){.depth = outline_indentation(line) / 2};
    *name = text_trim(line);
    return name->size && number_parse_decimal(self, MICROSECOND_DECIMALS, &row->self_ns) &&
           number_parse_decimal(total, MICROSECOND_DECIMALS, &row->total_ns);
}

static bool is_header(struct text row)
{
    return text_starts(text_trim_start(row), "self [us]");
}

/* From the last row up, each module comes before those that it imported. */
static void find_nodes(struct reader *reader, struct row *rows, size_t count)
{
    struct profile *profile = reader->profile;
    ARRAY(struct importer) open = {0};
    ARRAY_PUSH(open, (struct importer){ROOT_NODE, INT64_MAX});
    for (size_t i = count; i-- > 0 && profile_check_depth(profile, rows[i].depth);) {
        struct row *row = &rows[i];
        open.count = MIN(open.count, row->depth + 1);
        while (open.count <= row->depth) {
            reader_lose(reader, "some imports lack the row of the module that made them; the "
                                "output is cut short, or that of several threads is mixed");
            uint32_t node = profile_child(profile, ARRAY_LAST(open).node,
                                          profile_named_frame(profile, TEXT("(unfinished)")));
            ARRAY_PUSH(open, (struct importer){node, INT64_MAX});
        }
        /* Each number is rounded up to a microsecond. */
        int64_t *unspent_ns = &ARRAY_LAST(open).unspent_ns;
        *unspent_ns = number_subtract_clamped(number_add_clamped(*unspent_ns, 1000), row->total_ns);
        if (*unspent_ns < 0)
            reader_warn(reader, "some imports took longer than the module that seems to make them; "
                                "threads or processes have mixed their rows");
        row->node = profile_child(profile, ARRAY_LAST(open).node, row->frame);
        ARRAY_PUSH(open, (struct importer){row->node, row->total_ns});
    }
    ARRAY_RELEASE(open);
}

static int read_importtime(struct reader *reader)
{
    struct profile *profile = reader->profile;
    uint32_t time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    ARRAY(struct row) rows = {0};
    int status = 0;
    for (struct text line; !status && input_line(reader->input, &line);) {
        struct row row;
        struct text name;
        if (!find_row(&line) || is_header(line) || text_starts(text_trim_start(line), "cached"))
            continue;
        if (!parse_row(line, &row, &name)) {
            reader_lose(reader, "skipped a row that is not two times and a module");
            continue;
        }
        row.frame = profile_named_frame(profile, name);
        ARRAY_PUSH(rows, row);
        status = held_check(reader, HELD_BYTES(rows), "rows");
    }
    reader->input = NULL; /* what is told from here on has no one place in the file */
    find_nodes(reader, rows.at, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        profile_add(profile, profile_cell(profile, rows.at[i].node, NO_THREAD), time,
                    rows.at[i].self_ns, NO_TIME);
    ARRAY_RELEASE(rows);
    return status;
}

static enum bid bid_importtime(const struct probe *probe)
{
    struct text rest = text_after(probe->lines, text_find(probe->lines, MARK));
    while (rest.size) {
        struct text line = text_take_line(&rest);
        struct row row;
        struct text name;
        if (find_row(&line) && (is_header(line) || parse_row(line, &row, &name)))
            return BID_STRONG;
    }
    return BID_NONE;
}

const struct format importtime_format = {
    .name = "importtime",
    .summary = "the time of Python's imports, from -X importtime",
    .bid = bid_importtime,
    .ends_every_line = true,
    .read = read_importtime,
};
