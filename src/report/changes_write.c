#include "report/changes_write.h"

#include "base/escape.h"
#include "base/number.h"
#include "report/causes.h"
#include "report/verdict.h"

#include <math.h>

/* A terminal narrower than these leaves out columns, to keep room for the names. */
#define WIDTH_FOR_SELF_CHANGE 100
#define WIDTH_FOR_ALL_COLUMNS 132

struct columns {
    bool has_all, has_self_change, has_margin;
};

static bool has_changed(const struct change *change)
{
    return change->total.old != change->total.new || change->self.old != change->self.new;
}

static const char *status_of(const struct change *change)
{
    if (!has_changed(change))
        return "same";
    return !change->total.old && !change->self.old   ? "new"
           : !change->total.new && !change->self.new ? "gone"
                                                     : "changed";
}

static enum tone tone_of(struct shift shift)
{
    return shift_is_noise(shift) ? TONE_FAINT : shift.new > shift.old ? TONE_WORSE : TONE_BETTER;
}

static void add_sides(const struct changes *changes, struct table *table, struct shift shift)
{
    unit_format(table_add_cell(table, TONE_PLAIN), changes->metric->unit, shift.old,
                changes->metric->decimals);
    unit_format(table_add_cell(table, TONE_PLAIN), changes->metric->unit, shift.new,
                changes->metric->decimals);
}

static void add_difference(const struct changes *changes, struct table *table, struct shift shift)
{
    struct buffer *out = table_add_cell(table, tone_of(shift));
    buffer_add_string(out, shift.new > shift.old ? "+" : "");
    unit_format(out, changes->metric->unit, number_subtract_clamped(shift.new, shift.old),
                changes->metric->decimals);
}

static void add_remarks(struct table *table, const struct change *change, bool knows_noise,
                        bool is_brief)
{
    bool is_noise = knows_noise && shift_is_noise(change->total) && shift_is_noise(change->self);
    const char *remarks[] = {change->is_culprit ? "FAIL" : NULL,
                             is_brief && is_noise ? "noise" : NULL,
                             strcmp(status_of(change), "changed") != 0 ? status_of(change) : NULL,
                             is_noise ? "noise" : NULL};
    struct buffer *out = table_add_cell(table, tone_of(change->total));
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (remarks[i] && !(is_brief && out->size > start))
            buffer_printf(out, "%s%s", out->size > start ? ", " : "", remarks[i]);
}

static void add_row(const struct changes *changes, struct table *table, struct columns columns,
                    const struct change *change)
{
    add_sides(changes, table, change->total);
    if (columns.has_all)
        add_difference(changes, table, change->total);
    verdict_share(changes, shift_growth(change->total),
                  table_add_cell(table, tone_of(change->total)));
    if (columns.has_margin)
        report_share(table_add_cell(table, TONE_FAINT), change->total.margin,
                     (double)changes->whole.total.old);
    if (columns.has_all)
        add_sides(changes, table, change->self);
    if (columns.has_self_change)
        add_difference(changes, table, change->self);
    add_remarks(table, change, changes->knows_noise, !columns.has_all);
    buffer_add(table_add_cell(table, TONE_PLAIN),
               functions_caption(&changes->functions, change->function));
}

static void add_headings(struct table *table, struct columns columns)
{
    const char *headings[] = {
        columns.has_all ? "Old total" : "Old",
        columns.has_all ? "New total" : "New",
        columns.has_all ? "Change" : NULL,
        "Of all",
        columns.has_margin ? "±" : NULL,
        columns.has_all ? "Old self" : NULL,
        columns.has_all ? "New self" : NULL,
        columns.has_all           ? "Change"
        : columns.has_self_change ? "In self"
                                  : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (headings[i])
            table_add_column(table, headings[i], COLUMN_NUMBER);
    table_add_column(table, "Note", COLUMN_TEXT);
    table_add_column(table, "Function", COLUMN_NAME);
}

static void write_table(struct buffer *out, const struct changes *changes, size_t limit,
                        const struct report_style *style)
{
    struct columns columns = {.has_all = !style->width || style->width >= WIDTH_FOR_ALL_COLUMNS,
                              .has_self_change =
                                  !style->width || style->width >= WIDTH_FOR_SELF_CHANGE,
                              .has_margin = noise_has_runs(&changes->test)};
    verdict_write(out, changes, style);
    struct table table = {0};
    size_t shown = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < changes->list.count; i++) {
        const struct change *change = &changes->list.at[i];
        if (!has_changed(change))
            continue;
        if (shown >= limit && !change->is_culprit) {
            left_out++;
            continue;
        }
        if (!shown++)
            add_headings(&table, columns);
        add_row(changes, &table, columns, change);
    }
    if (shown)
        table_write(&table, out, style);
    else
        report_line(out, style, TONE_PLAIN, TEXT("No function changed."));
    if (left_out)
        buffer_printf(out, "\n%zu more function%s changed; --limit 0 shows all.\n", left_out,
                      left_out == 1 ? "" : "s");
}

static void add_json_shift(const struct changes *changes, struct buffer *out, struct shift shift)
{
    struct object pair = {0};
    int decimals = changes->metric->decimals;
    number_format(object_key(&pair, TEXT("old")), shift.old, decimals);
    number_format(object_key(&pair, TEXT("new")), shift.new, decimals);
    number_format(object_key(&pair, TEXT("change")), number_subtract_clamped(shift.new, shift.old),
                  decimals);
    if (changes->knows_noise) {
        object_add_flag(&pair, "noise", shift_is_noise(shift) && shift.old != shift.new);
        number_format(object_key(&pair, TEXT("margin")), (int64_t)fmin(shift.margin, 9e18),
                      decimals);
    }
    buffer_add(out, object_finish(&pair));
    object_release(&pair);
}

static void add_json_findings(struct buffer *out, const struct changes *changes,
                              struct object *item)
{
    buffer_printf(out, ",\"runs\":{\"old\":%zu,\"new\":%zu},\"normalized\":%s,\"detectable\":%.4f",
                  changes->test.old_runs, changes->test.new_runs,
                  changes->comparison->options.normalize ? "true" : "false", changes->detectable);
    buffer_add_string(out, ",\"outliers\":[");
    for (size_t i = 0; i < changes->outliers.count; i++) {
        buffer_add_string(out, i ? "," : "");
        escape_json(out, text_of(changes->outliers.at[i].name));
    }
    buffer_add_string(out, "],\"causes\":[");
    for (size_t i = 0; i < changes->causes.count; i++) {
        struct cause cause = changes->causes.at[i];
        escape_json(object_key(item, TEXT("name")),
                    functions_name(&changes->functions, cause.function));
        functions_add_place(&changes->functions, cause.function, item);
        causes_add_json_path(changes, cause, object_key(item, TEXT("path")));
        buffer_add_string(out, i ? "," : "");
        buffer_add(out, object_finish(item));
    }
    buffer_add_byte(out, ']');
}

static void write_json(struct buffer *out, const struct changes *changes, size_t limit)
{
    struct object item = {0};
    buffer_printf(out, "{\"unit\":\"%s\",\"total\":", unit_name(changes->metric->unit));
    add_json_shift(changes, out, changes->whole.total);
    if (changes->fail_over >= 0)
        buffer_printf(out, ",\"fail_over\":%g,\"failed\":%s", changes->fail_over,
                      changes->has_failed ? "true" : "false");
    add_json_findings(out, changes, &item);
    buffer_add_string(out, ",\"functions\":[");
    for (size_t i = 0; i < changes->list.count; i++) {
        const struct change *change = &changes->list.at[i];
        if (i >= limit && !change->is_culprit)
            continue;
        escape_json(object_key(&item, TEXT("name")),
                    functions_name(&changes->functions, change->function));
        object_add_text(&item, "status", text_of(status_of(change)));
        add_json_shift(changes, object_key(&item, TEXT("total")), change->total);
        add_json_shift(changes, object_key(&item, TEXT("self")), change->self);
        functions_add_place(&changes->functions, change->function, &item);
        if (changes->fail_over >= 0)
            object_add_flag(&item, "failed", change->is_culprit);
        buffer_add_string(out, i ? ",\n" : "\n");
        buffer_add(out, object_finish(&item));
    }
    buffer_add_string(out, "\n]}\n");
    object_release(&item);
}

void changes_write(struct buffer *out, struct changes *changes, const struct report_rows *rows,
                   const struct report_style *style)
{
    changes_sort(changes, rows->sort);
    if (style->form == FORM_JSON)
        write_json(out, changes, rows->limit);
    else
        write_table(out, changes, rows->limit, style);
}
