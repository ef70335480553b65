/*
 * Intel VTune's top-down report as CSV, from `vtune -report top-down -format csv`. The VTune
 * Profiler User Guide describes it under "Top-down Report".
 *
 *     Function Stack,CPU Time:Total,CPU Time:Self,Module
 *     Total,100.0,0.0,[Unknown]
 *      main,100.0,0.25,demo
 *       "sort<int, less>",75.0,0.75,demo
 *
 * A name's indentation stands outside its quotes. The user chooses the columns and the separator.
 * Self times are seconds, but totals are percentages. Columns such as "CPU Time:Spin Time:Self"
 * break down the one before them.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "shapes/native.h"
#include "shapes/outline.h"
#include "shapes/sheet.h"

struct vtune {
    struct sheet sheet;
    struct outline outline;
    size_t name, module, file;
    size_t columns[OUTLINE_MAX_COLUMNS]; /* the sheet's, by the outline's */
};

static bool is_header(const struct csv *header)
{
    return header->fields.count > 1 && sheet_find(header, "Function Stack") != NOT_FOUND;
}

static enum bid bid(const struct probe *probe)
{
    return sheet_bid(probe, is_header);
}

/* What a column measures, if that adds up: not a rate or a share, and not part of another. */
static bool find_measure(struct text title, struct text *measure, enum unit *unit)
{
    static const char *const counts[] = {
        "Clockticks", "Instructions Retired", "Wait Count",  "Loads",
        "Stores",     "LLC Miss Count",       "Allocations", NULL};
    static const char *const sizes[] = {"Allocation Size", "Deallocation Size", NULL};
    if (!text_drop_suffix(&title, ":Self") && !text_drop_suffix(&title, ":self"))
        return false;
    bool is_event = text_drop_prefix(&title, "Hardware Event Count:");
    bool is_time =
        !text_contains(title, ":") &&
        (text_ends(title, " Time") || text_ends(title, " time") || text_ends(title, " TIME"));
    *measure = title;
    *unit = is_time ? UNIT_NANOSECONDS : text_is_any(title, sizes) ? UNIT_BYTES : UNIT_COUNT;
    return *unit != UNIT_COUNT || is_event || text_is_any(title, counts);
}

/* VTune traces waits and allocations, and samples all else. */
static bool is_traced(struct text title)
{
    return text_starts(title, "Wait ") || text_starts(title, "Allocation") ||
           text_starts(title, "Deallocation");
}

static int choose_columns(struct vtune *vtune)
{
    const struct csv *header = &vtune->sheet.header;
    struct reader *reader = vtune->sheet.reader;
    vtune->name = sheet_find(header, "Function Stack");
    vtune->module = sheet_find(header, "Module");
    vtune->file = sheet_find(header, "Source File");
    size_t cpu_time = sheet_find(header, "CPU Time:Self");
    for (size_t i = 0; i < header->fields.count; i++) {
        struct text measure = TEXT("time");
        enum unit unit = UNIT_NANOSECONDS;
        if (i != cpu_time && !find_measure(header->fields.at[i], &measure, &unit))
            continue;
        if (profile_find_metric(reader->profile, measure) != NO_ID)
            continue;
        if (vtune->outline.column_count == OUTLINE_MAX_COLUMNS) {
            reader_lose(reader, "left out the column \"%.*s\": choose at most %d with -column",
                        TEXT_ARGS(header->fields.at[i]), OUTLINE_MAX_COLUMNS);
            continue;
        }
        uint32_t metric = profile_metric(reader->profile, measure, unit);
        if (!is_traced(header->fields.at[i]))
            profile_mark_sampled(reader->profile, metric, NO_ID);
        vtune->columns[outline_add_column(&vtune->outline, metric, OUTLINE_SELF)] = i;
        sheet_study(&vtune->sheet, i, unit == UNIT_COUNT);
    }
    sheet_study(&vtune->sheet, sheet_find(header, "CPU Time:Total"), false);
    if (!vtune->outline.column_count)
        return reader_fail(reader, "no column has self times or counts; make the report with "
                                   "-column=\"CPU Time:Self\",Module");
    return 0;
}

static int read_weight(struct vtune *vtune, size_t place, int64_t *weight)
{
    struct sheet *sheet = &vtune->sheet;
    size_t column = vtune->columns[place];
    uint32_t metric = vtune->outline.columns[place].metric;
    enum unit base = sheet->reader->profile->metrics.at[metric].unit;
    if (base == UNIT_COUNT)
        return sheet_count(sheet, column, weight);

    /* Rows copied from the window have units. */
    struct text number, suffix;
    struct scaled_unit unit = {base, base == UNIT_BYTES ? 1 : number_power_of_ten(SECOND_DECIMALS)};
    if (sheet_number(sheet, column, &number, &suffix) != 0)
        return -1;
    if ((suffix.size && !unit_parse(suffix, &unit)) || unit.base != base ||
        !unit_parse_amount(number, unit, weight))
        return sheet_refuse(sheet, column,
                            base == UNIT_BYTES ? "a size"
                                               : "a time; make the report with -show-as=values");
    return 0;
}

static struct text known_text(const struct sheet *sheet, size_t column)
{
    struct text text = sheet_text(sheet, column);
    return text_is(text, "[Unknown]") ? TEXT("") : text;
}

static int read_row(struct vtune *vtune)
{
    struct sheet *sheet = &vtune->sheet;
    struct frame_texts texts = {.name = sheet_text(sheet, vtune->name),
                                .module = known_text(sheet, vtune->module),
                                .file = known_text(sheet, vtune->file)};
    struct outline_row row = {.depth = outline_indentation(csv_field(&sheet->row, vtune->name))};
    bool is_total = row.depth == 0 && text_is(texts.name, "Total");
    row.frame = is_total ? NO_ID : native_frame(sheet->reader, texts);
    for (size_t i = 0; i < vtune->outline.column_count; i++)
        if (read_weight(vtune, i, &row.weights[i]) != 0)
            return -1;
    return outline_add(&vtune->outline, row);
}

static int read_vtune(struct reader *reader)
{
    struct vtune vtune = {.outline = {.reader = reader}};
    int status = sheet_open(&vtune.sheet, reader, is_header, "a \"Function Stack\" column");
    if (status == 0)
        status = choose_columns(&vtune);
    while (status == 0 && sheet_next(&vtune.sheet))
        status = read_row(&vtune);
    outline_release(&vtune.outline);
    sheet_release(&vtune.sheet);
    return status;
}

const struct format vtune_format = {
    .name = "vtune",
    .summary = "Intel VTune's top-down report, as CSV",
    .bid = bid,
    .takes_carriage_returns = true,
    .read = read_vtune,
};
