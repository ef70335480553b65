/* The changes as a table, Markdown or JSON. */
#include "base/escape.h"
#include "base/number.h"
#include "base/object.h"
#include "report/changes.h"

#include <math.h>

static bool has_changed(const struct change *change)
{
    return change->old.total != change->new.total || change->old.self != change->new.self;
}

static const char *status_of(const struct change *change)
{
    if (!has_changed(change))
        return "same";
    return !change->old.total && !change->old.self   ? "new"
           : !change->new.total && !change->new.self ? "gone"
                                                     : "changed";
}

static void add_amount(const struct changes *changes, struct buffer *out, int64_t weight)
{
    unit_format(out, changes->metric->unit, weight, changes->metric->decimals);
}

static void add_difference(const struct changes *changes, struct buffer *out, int64_t old,
                           int64_t new)
{
    buffer_add_string(out, new > old ? "+" : "");
    add_amount(changes, out, number_subtract_clamped(new, old));
}

static void add_share(const struct changes *changes, struct buffer *out,
                      const struct change *change)
{
    buffer_add_string(out,
                      change->new.total > change->old.total && changes->whole.old.total ? "+" : "");
    report_share(out, (double)change->new.total - (double)change->old.total,
                 fabs((double)changes->whole.old.total));
}

static enum tone add_cells(const struct changes *changes, struct table *table, int64_t old,
                           int64_t new, bool is_noise)
{
    enum tone tone = is_noise || old == new ? TONE_FAINT : new > old ? TONE_WORSE : TONE_BETTER;
    add_amount(changes, table_add_cell(table, TONE_PLAIN), old);
    add_amount(changes, table_add_cell(table, TONE_PLAIN), new);
    add_difference(changes, table_add_cell(table, tone), old, new);
    return tone;
}

static void add_row(const struct changes *changes, struct table *table, const struct change *change)
{
    enum tone tone =
        add_cells(changes, table, change->old.total, change->new.total, change->is_noise);
    add_share(changes, table_add_cell(table, tone), change);
    add_cells(changes, table, change->old.self, change->new.self, change->is_self_noise);
    const char *remarks[] = {change->is_culprit ? "FAIL" : NULL,
                             strcmp(status_of(change), "changed") != 0 ? status_of(change) : NULL,
                             change->is_noise && change->is_self_noise ? "noise" : NULL};
    struct buffer *out = table_add_cell(table, tone);
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (remarks[i])
            buffer_printf(out, "%s%s", out->size > start ? ", " : "", remarks[i]);
    buffer_add(table_add_cell(table, TONE_PLAIN),
               functions_caption(&changes->functions, change->function));
}

static void write_summary(struct buffer *out, const struct changes *changes,
                          const struct report_style *style)
{
    const struct change *whole = &changes->whole;
    struct buffer line = {0};
    buffer_add_string(&line, "Total: ");
    add_amount(changes, &line, whole->old.total);
    buffer_add_string(&line, " → ");
    add_amount(changes, &line, whole->new.total);
    buffer_add_string(&line, " (");
    add_share(changes, &line, whole);
    buffer_add_string(&line,
                      whole->is_noise && has_changed(whole) ? ", within sampling noise)" : ")");
    if (changes->fail_over >= 0)
        buffer_printf(&line,
                      changes->has_failed
                          ? ". Fails the limit of %g%%."
                          : ". Passes: nothing grew by over %g%% that noise does not explain.",
                      changes->fail_over);
    report_line(out, style, changes->has_failed ? TONE_WORSE : TONE_STRONG, buffer_text(&line));
    buffer_add_byte(out, '\n');
    buffer_release(&line);
}

static void write_table(struct buffer *out, const struct changes *changes, size_t limit,
                        const struct report_style *style)
{
    static const char *const headings[] = {"Old total", "New total", "Change", "Of all",
                                           "Old self",  "New self",  "Change"};
    write_summary(out, changes, style);
    size_t changed = 0;
    for (size_t i = 0; i < changes->list.count; i++)
        changed += has_changed(&changes->list.at[i]);
    if (!changed) {
        report_line(out, style, TONE_PLAIN, TEXT("No function changed."));
        return;
    }
    struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_column(&table, headings[i], COLUMN_NUMBER);
    table_add_column(&table, "Note", COLUMN_TEXT);
    table_add_column(&table, "Function", COLUMN_TEXT);
    for (size_t i = 0, shown = 0; i < changes->list.count && shown < limit; i++) {
        if (has_changed(&changes->list.at[i])) {
            add_row(changes, &table, &changes->list.at[i]);
            shown++;
        }
    }
    table_write(&table, out, style);
    if (changed > limit)
        buffer_printf(out, "\n%zu more functions changed; --limit 0 shows all.\n", changed - limit);
}

static void add_json_pair(const struct changes *changes, struct buffer *out, int64_t old,
                          int64_t new, bool is_noise)
{
    struct object pair = {0};
    int decimals = changes->metric->decimals;
    number_format(object_key(&pair, TEXT("old")), old, decimals);
    number_format(object_key(&pair, TEXT("new")), new, decimals);
    number_format(object_key(&pair, TEXT("change")), number_subtract_clamped(new, old), decimals);
    if (changes->knows_noise)
        object_add_flag(&pair, "noise", is_noise && old != new);
    buffer_add(out, object_finish(&pair));
    object_release(&pair);
}

static void write_json(struct buffer *out, const struct changes *changes, size_t limit)
{
    buffer_printf(out, "{\"unit\":\"%s\",\"total\":", unit_name(changes->metric->unit));
    add_json_pair(changes, out, changes->whole.old.total, changes->whole.new.total,
                  changes->whole.is_noise);
    if (changes->fail_over >= 0)
        buffer_printf(out, ",\"fail_over\":%g,\"failed\":%s", changes->fail_over,
                      changes->has_failed ? "true" : "false");
    buffer_add_string(out, ",\"functions\":[");
    struct object item = {0};
    for (size_t i = 0; i < MIN(changes->list.count, limit); i++) {
        const struct change *change = &changes->list.at[i];
        escape_json(object_key(&item, TEXT("name")),
                    functions_name(&changes->functions, change->function));
        object_add_text(&item, "status", text_of(status_of(change)));
        add_json_pair(changes, object_key(&item, TEXT("total")), change->old.total,
                      change->new.total, change->is_noise);
        add_json_pair(changes, object_key(&item, TEXT("self")), change->old.self, change->new.self,
                      change->is_self_noise);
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
