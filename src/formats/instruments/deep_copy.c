/*
 * A call tree from Instruments' Edit > Deep Copy, with tabs between its columns.
 *
 *     Weight            Self Weight    Symbol Name
 *     1.20 s  100.0%    0 s            demo (501)
 *     1.20 s  100.0%    0 s             Main Thread  0x3c1f
 *     1.20 s  100.0%    200.00 ms        main
 *
 * Each amount has its own unit and as few as three digits, so differences of weights are mostly
 * rounding, and self weights are used where there are any. Numbers follow the user's locale. The
 * copy may start at any row of the tree, and with any indentation.
 */
#include "formats/instruments/deep_copy.h"

#include "base/number.h"
#include "shapes/native.h"
#include "shapes/outline.h"
#include "shapes/xcode.h"

#define MOST_ROUNDING 0.02 /* of amounts with three digits */

struct deep_copy {
    struct sheet sheet;
    struct outline outline;
    size_t name, weight, self, count, module, file;
    struct scaled_unit bare_unit; /* of an amount that names none, and the base of all others */
    size_t margin;                /* the least indentation */
    size_t heading_depth;         /* how many of the open rows are headings */
    struct buffer process;
    int64_t pid;
};

static size_t find_weight(const struct csv *header)
{
    static const char *const titles[] = {"Weight", "Running Time", "Bytes Used", "Cycles", "Bytes"};
    size_t column = NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(titles) && column == NOT_FOUND; i++)
        column = sheet_find(header, titles[i]);
    return column;
}

bool deep_copy_is_header(const struct csv *header)
{
    return sheet_find(header, "Symbol Name*") != NOT_FOUND && find_weight(header) != NOT_FOUND;
}

static bool parse_unit(struct text name, struct scaled_unit *unit)
{
    static const char prefixes[] = "KMGT";
    const char *prefix = memchr(prefixes, text_first(name), sizeof prefixes - 1);
    *unit = (struct scaled_unit){UNIT_COUNT, 1};
    if (prefix && (name.size == 1 || text_is(text_after(name, 1), "c"))) {
        unit->factor = number_power_of_ten(3 * (int)(prefix - prefixes + 1));
        return true;
    }
    return text_is(name, "cycles") || text_is(name, "cycle") || unit_parse(name, unit);
}

/* The first unit that is named decides what the tree measures. */
static int read_amount(struct deep_copy *copy, size_t column, int64_t *amount)
{
    struct text number, suffix;
    if (sheet_number(&copy->sheet, column, &number, &suffix) != 0)
        return -1;
    struct scaled_unit unit = copy->bare_unit;
    bool is_bare = !suffix.size || is_digit(text_first(suffix)); /* a percentage follows */
    if (!is_bare && !parse_unit(suffix, &unit))
        return sheet_refuse(&copy->sheet, column, "in a unit that prof knows");
    if (copy->bare_unit.base == UNIT_NONE)
        copy->bare_unit.base = unit.base;
    if (unit.base != copy->bare_unit.base || !unit_parse_amount(number, unit, amount))
        return sheet_refuse(&copy->sheet, column, "an amount like the others");
    return 0;
}

static size_t indentation_of(const struct deep_copy *copy)
{
    return outline_indentation(csv_field(&copy->sheet.row, copy->name));
}

/* With Invert Call Tree, the outermost rows have all the self weight, and yet have children. */
static int survey(struct deep_copy *copy)
{
    bool has_callers = false, has_uninverted_row = false;
    size_t leaf_indentation = NOT_FOUND;
    double outermost_weights = 0, self_weights = 0;
    while (sheet_next(&copy->sheet)) {
        int64_t weight = 0, self = 0;
        if (read_amount(copy, copy->weight, &weight) != 0 ||
            read_amount(copy, copy->self, &self) != 0)
            return -1;
        size_t indentation = indentation_of(copy);
        if (indentation <= copy->margin)
            outermost_weights =
                (indentation < copy->margin ? 0 : outermost_weights) + (double)weight;
        self_weights += (double)self;
        copy->margin = MIN(copy->margin, indentation);
        bool is_caller = indentation > leaf_indentation;
        if (!is_caller)
            leaf_indentation = self ? indentation : NOT_FOUND;
        has_callers |= is_caller && weight;
        has_uninverted_row |= self && (is_caller || self != weight);
    }
    copy->outline.is_inverted = has_callers && !has_uninverted_row;
    if (copy->self != NOT_FOUND && !copy->outline.is_inverted &&
        self_weights < outermost_weights * (1 - MOST_ROUNDING))
        reader_lose(copy->sheet.reader,
                    "the rows hold %.0f%% of the tree's weight; use Deep Copy, and paste all of it",
                    100 * self_weights / outermost_weights);
    sheet_rewind(&copy->sheet);
    return copy->sheet.reader->error->failed ? -1 : 0;
}

static void add_columns(struct deep_copy *copy, bool counts_samples)
{
    static const char *const names[] = {[UNIT_NONE] = "weight",
                                        [UNIT_COUNT] = "cycles",
                                        [UNIT_NANOSECONDS] = "time",
                                        [UNIT_BYTES] = "bytes"};
    struct profile *profile = copy->sheet.reader->profile;
    enum unit unit = copy->bare_unit.base;
    bool uses_self = copy->self != NOT_FOUND && !copy->outline.is_inverted;
    if (uses_self)
        copy->weight = copy->self;
    uint32_t weight = profile_metric(profile, text_of(names[unit]), unit);
    outline_add_column(&copy->outline, weight, uses_self ? OUTLINE_SELF : OUTLINE_ROUNDED);
    uint32_t count = NO_ID;
    if (copy->count != NOT_FOUND) {
        count = counts_samples ? profile_samples_metric(profile, TEXT("samples"))
                               : profile_metric(profile, TEXT("count"), UNIT_COUNT);
        outline_add_column(&copy->outline, count, OUTLINE_INCLUSIVE);
    }
    /* The Allocations instrument sees every block; the others take samples. */
    if (unit != UNIT_BYTES)
        profile_mark_sampled(profile, weight, counts_samples ? count : NO_ID);
}

static int choose_columns(struct deep_copy *copy)
{
    struct sheet *sheet = &copy->sheet;
    const struct csv *header = &sheet->header;
    size_t samples = sheet_find(header, "# Samples");
    size_t self_ms = sheet_find(header, "Self (ms)");
    copy->name = sheet_find(header, "Symbol Name*");
    copy->weight = find_weight(header);
    copy->self =
        MIN(self_ms, MIN(sheet_find(header, "Self Weight"), sheet_find(header, "Self Cycles")));
    copy->count = MIN(samples, sheet_find(header, "Count"));
    copy->module = sheet_find(header, "Library");
    copy->file = sheet_find(header, "Source Path");
    if (self_ms != NOT_FOUND)
        unit_parse(TEXT("ms"), &copy->bare_unit);
    sheet->least_fields = copy->name + 1;
    sheet_study(sheet, copy->weight, false);
    sheet_study(sheet, copy->self, false);
    sheet_study(sheet, copy->count, true);
    if (survey(copy) != 0)
        return -1;

    add_columns(copy, copy->count == samples);
    return 0;
}

static bool read_heading(struct deep_copy *copy, struct text label, struct outline_row *row)
{
    struct thread_label thread = {.tid = UNKNOWN_PID};
    struct text process;
    if (row->depth == 0 && xcode_parse_process(label, &process, &copy->pid))
        buffer_set(&copy->process, process);
    else if (!xcode_parse_thread(label, &thread))
        return false;
    if (!thread.process.size) {
        thread.process = buffer_text(&copy->process);
        thread.pid = copy->pid;
    }
    row->thread = profile_thread(copy->sheet.reader->profile, thread.pid, thread.tid, thread.name,
                                 thread.process);
    return true;
}

static int read_row(struct deep_copy *copy)
{
    struct sheet *sheet = &copy->sheet;
    struct frame_texts texts = {.name = sheet_text(sheet, copy->name),
                                .module = sheet_text(sheet, copy->module),
                                .file = sheet_text(sheet, copy->file),
                                .kind = FRAME_NATIVE};
    if (!texts.name.size && !sheet->row.rest.size && sheet->lacks_last_break) {
        reader_lose(sheet->reader, "skipped the last row, which stops before its name");
        return 0;
    }
    struct outline_row row = {.depth = indentation_of(copy) - copy->margin, .frame = NO_ID};
    copy->heading_depth = MIN(copy->heading_depth, row.depth);
    if (copy->heading_depth == row.depth && read_heading(copy, texts.name, &row))
        copy->heading_depth++;
    else
        row.frame = native_frame(sheet->reader, texts);
    if (read_amount(copy, copy->weight, &row.weights[0]) != 0 ||
        sheet_count(sheet, copy->count, &row.weights[1]) != 0)
        return -1;
    return outline_add(&copy->outline, row);
}

int deep_copy_read(struct reader *reader)
{
    struct deep_copy copy = {.outline = {.reader = reader},
                             .bare_unit = {UNIT_NONE, 1},
                             .margin = SIZE_MAX,
                             .pid = UNKNOWN_PID};
    int status = sheet_open(&copy.sheet, reader, deep_copy_is_header,
                            "the columns \"Weight\" and \"Symbol Name\"");
    if (status == 0)
        status = choose_columns(&copy);
    while (status == 0 && sheet_next(&copy.sheet))
        status = read_row(&copy);
    outline_release(&copy.outline);
    sheet_release(&copy.sheet);
    buffer_release(&copy.process);
    return status;
}
