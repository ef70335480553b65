/*
 * The Call Tree report of Visual Studio's profiler as CSV, from its Export Report command or from
 * `VSPerfReport /summary:calltree`. Microsoft describes the columns in "Call Tree View".
 *
 *     Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *     0,"demo.exe","1,200",0,"",
 *     1,"main","1,200",150,"demo.exe",
 *
 * Level 0 is a process. Numbers follow the user's locale. The default columns of an instrumented
 * run hold no times but percentages and averages, both to two decimals, so a short function's
 * average is 0.00: its time is its percentage of a total that the best row gives.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "shapes/native.h"
#include "shapes/outline.h"
#include "shapes/sheet.h"

#include <math.h>

#define PERCENT_DECIMALS 6
#define WHOLE 1e8 /* 100% with those decimals */

/* The first column that is there gives each metric. */
static const struct measure {
    const char *title, *metric;
    enum unit unit;
    enum outline_weighing weighing;
    enum metric_role role;
} measures[] = {
    {"Elapsed Exclusive Time", "time", UNIT_NANOSECONDS, OUTLINE_SELF},
    {"Elapsed Inclusive Time", "time", UNIT_NANOSECONDS, OUTLINE_ROUNDED},
    {"Exclusive Samples", "samples", UNIT_COUNT, OUTLINE_SELF, ROLE_SAMPLES},
    {"Inclusive Samples", "samples", UNIT_COUNT, OUTLINE_INCLUSIVE, ROLE_SAMPLES},
    {"Application Exclusive Time", "application-time", UNIT_NANOSECONDS, OUTLINE_SELF},
    {"Exclusive Bytes", "alloc", UNIT_BYTES, OUTLINE_SELF},
    {"Exclusive Allocations", "allocations", UNIT_COUNT, OUTLINE_SELF},
    {"Number of Calls", "calls", UNIT_COUNT, OUTLINE_SELF, ROLE_CALLS},
};

struct vsprof {
    struct sheet sheet;
    struct outline outline;
    size_t level, name, module, file, line;
    size_t columns[OUTLINE_MAX_COLUMNS]; /* the sheet's, by the outline's */
    size_t share;                        /* the column of percentages that gives the time, if any */
    double total_ns;
    int64_t first_level; /* or -1 */
};

static bool is_header(const struct csv *header)
{
    return sheet_find(header, "Level") != NOT_FOUND &&
           sheet_find(header, "Function Name") != NOT_FOUND;
}

static enum bid bid(const struct probe *probe)
{
    return sheet_bid(probe, is_header);
}

/* Calls times their average is a known percentage of the total; rounding hurts one row least. */
static int estimate_total(struct vsprof *vsprof, size_t calls_column, size_t average_column,
                          size_t share_column)
{
    struct sheet *sheet = &vsprof->sheet;
    double least_error = INFINITY;
    while (sheet_next(sheet)) {
        int64_t calls, average_ns, share;
        if (sheet_count(sheet, calls_column, &calls) != 0 ||
            sheet_decimal(sheet, average_column, MILLISECOND_DECIMALS, &average_ns) != 0 ||
            sheet_decimal(sheet, share_column, PERCENT_DECIMALS, &share) != 0)
            return -1;
        if (calls <= 0 || average_ns <= 0 || share <= 0)
            continue;
        double error = 1 / (double)average_ns + 1 / (double)share;
        if (error < least_error) {
            least_error = error;
            vsprof->total_ns = (double)calls * (double)average_ns * WHOLE / (double)share;
        }
    }
    sheet_rewind(sheet);
    return sheet->reader->error->failed ? -1 : 0;
}

static int add_time_from_shares(struct vsprof *vsprof)
{
    struct sheet *sheet = &vsprof->sheet;
    size_t calls = sheet_find(&sheet->header, "Number of Calls");
    size_t average = sheet_find(&sheet->header, "Avg Elapsed Inclusive Time");
    size_t inclusive = sheet_find(&sheet->header, "Elapsed Inclusive Time %");
    size_t exclusive = sheet_find(&sheet->header, "Elapsed Exclusive Time %");
    if (exclusive == NOT_FOUND)
        return 0;
    sheet_study(sheet, exclusive, false);
    sheet_study(sheet, inclusive, false);
    sheet_study(sheet, average, false);
    if (estimate_total(vsprof, calls, average, inclusive) != 0)
        return -1;
    if (vsprof->total_ns <= 0) {
        reader_lose(sheet->reader, "left out the times, as there are only percentages of an "
                                   "unknown total; add the column \"Elapsed Exclusive Time\"");
        return 0;
    }
    uint32_t time = profile_metric(sheet->reader->profile, TEXT("time"), UNIT_NANOSECONDS);
    size_t place = outline_add_column(&vsprof->outline, time, OUTLINE_SELF);
    vsprof->columns[place] = vsprof->share = exclusive;
    return 0;
}

static int choose_columns(struct vsprof *vsprof)
{
    struct sheet *sheet = &vsprof->sheet;
    struct profile *profile = sheet->reader->profile;
    vsprof->level = sheet_find(&sheet->header, "Level");
    vsprof->name = sheet_find(&sheet->header, "Function Name");
    vsprof->module = sheet_find(&sheet->header, "Module Name");
    vsprof->file = sheet_find(&sheet->header, "Source File*");
    vsprof->line = sheet_find(&sheet->header, "Function Line Number");
    sheet_study(sheet, vsprof->level, true);
    for (const struct measure *measure = measures; measure < measures + COUNT_OF(measures);
         measure++) {
        size_t column = sheet_find(&sheet->header, measure->title);
        struct text name = text_of(measure->metric);
        if (column == NOT_FOUND || profile_find_metric(profile, name) != NO_ID)
            continue;
        uint32_t metric = measure->role == ROLE_SAMPLES ? profile_samples_metric(profile, name)
                          : measure->role == ROLE_CALLS
                              ? profile_calls_metric(profile)
                              : profile_metric(profile, name, measure->unit);
        vsprof->columns[outline_add_column(&vsprof->outline, metric, measure->weighing)] = column;
        sheet_study(sheet, column, measure->unit != UNIT_NANOSECONDS);
    }
    sheet_study(sheet, vsprof->line, true);
    sheet_study(sheet, sheet_find(&sheet->header, "Inclusive Samples %"), false);
    if (profile_find_metric(profile, TEXT("time")) == NO_ID && add_time_from_shares(vsprof) != 0)
        return -1;
    if (!vsprof->outline.column_count)
        return reader_fail(sheet->reader, "no column has samples, times or calls; export the Call "
                                          "Tree view with its default columns");
    return 0;
}

static int read_weight(struct vsprof *vsprof, size_t place, int64_t *weight)
{
    struct sheet *sheet = &vsprof->sheet;
    size_t column = vsprof->columns[place];
    uint32_t metric = vsprof->outline.columns[place].metric;
    if (sheet->reader->profile->metrics.at[metric].unit != UNIT_NANOSECONDS)
        return sheet_count(sheet, column, weight);
    if (column != vsprof->share)
        return sheet_decimal(sheet, column, MILLISECOND_DECIMALS, weight);
    int64_t share;
    if (sheet_decimal(sheet, column, PERCENT_DECIMALS, &share) != 0)
        return -1;
    double time_ns = vsprof->total_ns * (double)share / WHOLE;
    if (fabs(time_ns) >= (double)INT64_MAX)
        return sheet_refuse(sheet, column, "a percentage of a time that prof can hold");
    *weight = llround(time_ns);
    return 0;
}

static int read_row(struct vsprof *vsprof)
{
    struct sheet *sheet = &vsprof->sheet;
    struct frame_texts texts = {.name = sheet_text(sheet, vsprof->name),
                                .module = sheet_text(sheet, vsprof->module),
                                .file = sheet_text(sheet, vsprof->file)};
    int64_t level;
    if (sheet_count(sheet, vsprof->level, &level) != 0 ||
        sheet_count(sheet, vsprof->line, &texts.first_line) != 0)
        return -1;
    if (vsprof->first_level < 0 || level < vsprof->first_level)
        vsprof->first_level = level;

    struct outline_row row = {.depth = (size_t)(level - vsprof->first_level), .frame = NO_ID};
    if (level == 0 && !texts.module.size)
        row.thread = profile_thread(sheet->reader->profile, UNKNOWN_PID, UNKNOWN_PID, texts.name,
                                    texts.name);
    else
        row.frame = native_frame(sheet->reader, texts);
    for (size_t i = 0; i < vsprof->outline.column_count; i++)
        if (read_weight(vsprof, i, &row.weights[i]) != 0)
            return -1;
    return outline_add(&vsprof->outline, row);
}

static int read_vsprof(struct reader *reader)
{
    struct vsprof vsprof = {.outline = {.reader = reader}, .share = NOT_FOUND, .first_level = -1};
    int status =
        sheet_open(&vsprof.sheet, reader, is_header, "the columns \"Level\" and \"Function Name\"");
    if (status == 0)
        status = choose_columns(&vsprof);
    while (status == 0 && sheet_next(&vsprof.sheet))
        status = read_row(&vsprof);
    outline_release(&vsprof.outline);
    sheet_release(&vsprof.sheet);
    return status;
}

const struct format vsprof_format = {
    .name = "vsprof",
    .summary = "Visual Studio's call tree, as CSV",
    .bid = bid,
    .takes_carriage_returns = true,
    .read = read_vsprof,
};
