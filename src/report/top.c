#include "report/top.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/object.h"
#include "report/functions.h"

struct row {
    uint32_t function;
    int64_t self, total, calls;
};

struct top {
    struct buffer *out;
    const struct report_style *style;
    const struct metric *metric;
    int64_t whole;
    bool has_calls, has_neighbours, has_labels;
    struct functions functions;
    ARRAY(struct row) rows;
    size_t shown;
    struct neighbours *neighbours[2]; /* by direction */
};

static int compare_rows(const void *left, const void *right, void *sort)
{
    const struct row *a = left;
    const struct row *b = right;
    int self = COMPARE(number_magnitude(b->self), number_magnitude(a->self));
    int total = COMPARE(number_magnitude(b->total), number_magnitude(a->total));
    if (strcmp(sort, "name") == 0)
        return 0;
    if (strcmp(sort, "calls") == 0 && a->calls != b->calls)
        return COMPARE(b->calls, a->calls);
    return (strcmp(sort, "total") == 0 && total) || !self ? total : self;
}

static void gather_rows(struct top *top, struct patterns *chosen, const struct report_rows *wanted)
{
    const struct profile *profile = top->functions.profile;
    uint32_t calls_metric = profile_find_role(profile, ROLE_CALLS);
    top->has_calls = calls_metric != NO_ID && calls_metric != profile->metric;
    struct function_weight *weights = functions_weigh(&top->functions, profile->metric);
    struct function_weight *calls = functions_weigh(&top->functions, calls_metric);
    for (uint32_t i = 0; i < top->functions.ranking.count; i++)
        if ((weights[i].self || weights[i].total || calls[i].self) &&
            (!top->has_neighbours || functions_match(&top->functions, i, chosen)))
            ARRAY_PUSH(top->rows,
                       (struct row){i, weights[i].self, weights[i].total, calls[i].self});
    free(weights);
    free(calls);
    ARRAY_SORT(top->rows, compare_rows, (void *)wanted->sort);
    top->shown = MIN(top->rows.count, wanted->limit);

    bool *is_shown = memory_new(top->functions.ranking.count, sizeof *is_shown);
    for (size_t i = 0; i < top->shown; i++)
        is_shown[top->rows.at[i].function] = true;
    for (enum direction way = CALLERS; top->has_neighbours && way <= CALLEES; way++)
        top->neighbours[way] = functions_find_neighbours(&top->functions, is_shown, way);
    free(is_shown);
}

static void add_weight_cells(const struct top *top, struct table *table, int64_t weight,
                             int64_t whole)
{
    unit_format(table_add_cell(table, TONE_PLAIN), top->metric->unit, weight,
                top->metric->decimals);
    report_share(table_add_cell(table, TONE_FAINT), (double)weight, (double)whole);
}

static void write_functions(const struct top *top)
{
    struct table table = {0};
    table_add_column(&table, "Self", COLUMN_NUMBER);
    table_add_column(&table, "Self%", COLUMN_NUMBER);
    table_add_column(&table, "Total", COLUMN_NUMBER);
    table_add_column(&table, "Total%", COLUMN_NUMBER);
    if (top->has_calls) {
        table_add_column(&table, "Calls", COLUMN_NUMBER);
        table_add_column(&table, "Per call", COLUMN_NUMBER);
    }
    table_add_column(&table, "Function", COLUMN_NAME);
    for (size_t i = 0; i < top->shown; i++) {
        const struct row *row = &top->rows.at[i];
        add_weight_cells(top, &table, row->self, top->whole);
        add_weight_cells(top, &table, row->total, top->whole);
        if (top->has_calls) {
            number_format_grouped(table_add_cell(&table, TONE_PLAIN), row->calls, 0);
            struct buffer *mean = table_add_cell(&table, TONE_PLAIN);
            /* A mean of small counts needs decimals. */
            bool is_small = row->total > -INT32_MAX && row->total < INT32_MAX &&
                            top->metric->unit <= UNIT_COUNT;
            if (row->calls > 0)
                unit_format(mean, top->metric->unit, row->total * (is_small ? 100 : 1) / row->calls,
                            top->metric->decimals + (is_small ? 2 : 0));
        }
        buffer_add(table_add_cell(&table, TONE_PLAIN),
                   functions_caption(&top->functions, row->function));
    }
    table_write(&table, top->out, top->style);
}

/* Each stack is one value of a label, so that self and total are the same. */
static void write_labels(const struct top *top)
{
    struct table table = {0};
    table_add_column(&table, "Total", COLUMN_NUMBER);
    table_add_column(&table, "Share", COLUMN_NUMBER);
    table_add_column(&table, "Label", COLUMN_TEXT);
    for (size_t i = 0; i < top->shown; i++) {
        add_weight_cells(top, &table, top->rows.at[i].total, top->whole);
        buffer_add(table_add_cell(&table, TONE_PLAIN),
                   functions_caption(&top->functions, top->rows.at[i].function));
    }
    table_write(&table, top->out, top->style);
}

static void write_neighbours(const struct top *top, const struct row *row, enum direction way)
{
    struct table table = {0};
    struct buffer heading = {0};
    buffer_printf(&heading, "%s of %s", way == CALLERS ? "Callers" : "Callees",
                  functions_caption(&top->functions, row->function).at);
    table_add_column(&table, "Weight", COLUMN_NUMBER);
    table_add_column(&table, "Share", COLUMN_NUMBER);
    table_add_column(&table, buffer_string(&heading), COLUMN_NAME);
    const struct neighbours *others = &top->neighbours[way][row->function];
    for (size_t i = 0; i < others->list.count; i++) {
        add_weight_cells(top, &table, others->list.at[i].weight, row->total);
        buffer_add(table_add_cell(&table, TONE_PLAIN),
                   functions_caption(&top->functions, others->list.at[i].function));
    }
    buffer_add_byte(top->out, '\n');
    table_write(&table, top->out, top->style);
    buffer_release(&heading);
}

static void write_tables(const struct top *top)
{
    functions_write_total(
        &top->functions, top->out, top->style,
        (struct row_count){top->shown, top->rows.count, top->has_labels ? "values" : "functions"});
    (top->has_labels ? write_labels : write_functions)(top);
    for (size_t i = 0; top->has_neighbours && i < top->shown; i++) {
        write_neighbours(top, &top->rows.at[i], CALLERS);
        write_neighbours(top, &top->rows.at[i], CALLEES);
    }
}

static void add_json_neighbours(const struct top *top, struct buffer *out, uint32_t function,
                                enum direction way)
{
    buffer_add_byte(out, '[');
    const struct neighbours *others = &top->neighbours[way][function];
    struct object item = {0};
    for (size_t i = 0; i < others->list.count; i++) {
        const struct neighbour *other = &others->list.at[i];
        escape_json(object_key(&item, TEXT("name")),
                    functions_name(&top->functions, other->function));
        number_format(object_key(&item, TEXT("weight")), other->weight, top->metric->decimals);
        functions_add_place(&top->functions, other->function, &item);
        buffer_add_string(out, i ? "," : "");
        buffer_add(out, object_finish(&item));
    }
    buffer_add_byte(out, ']');
    object_release(&item);
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? 100 * (double)part / (double)number_magnitude(whole) : 0;
}

static struct text json_row(const struct top *top, struct object *item, const struct row *row)
{
    const struct profile *profile = top->functions.profile;
    uint32_t frame = top->functions.ranking.frame[row->function];
    escape_json(object_key(item, TEXT("name")), profile_frame_name(profile, frame));
    number_format(object_key(item, TEXT("self")), row->self, top->metric->decimals);
    number_format(object_key(item, TEXT("total")), row->total, top->metric->decimals);
    buffer_printf(object_key(item, TEXT("self_percent")), "%.4f", percent(row->self, top->whole));
    buffer_printf(object_key(item, TEXT("total_percent")), "%.4f", percent(row->total, top->whole));
    if (top->has_calls)
        object_add_integer(item, "calls", row->calls);
    object_add_text(item, "module", profile_module_path(profile, frame));
    functions_add_place(&top->functions, row->function, item);
    if (top->has_neighbours) {
        add_json_neighbours(top, object_key(item, TEXT("callers")), row->function, CALLERS);
        add_json_neighbours(top, object_key(item, TEXT("callees")), row->function, CALLEES);
    }
    return object_finish(item);
}

static void write_json(const struct top *top)
{
    struct object item = {0};
    functions_open_json(&top->functions, top->out);
    for (size_t i = 0; i < top->shown; i++) {
        buffer_add_string(top->out, i ? ",\n" : "\n");
        buffer_add(top->out, json_row(top, &item, &top->rows.at[i]));
    }
    buffer_add_string(top->out, "\n]}\n");
    object_release(&item);
}

void top_write(struct buffer *out, const struct profile *profile, const struct top_options *options,
               const struct report_style *style)
{
    struct top top = {.out = out,
                      .style = style,
                      .metric = &profile->metrics.at[profile->metric],
                      .has_neighbours = options->chosen->list.count > 0,
                      .has_labels = options->is_by_label};
    top.whole = metric_total(top.metric);
    functions_init(&top.functions, profile);
    gather_rows(&top, options->chosen, &options->rows);
    if (style->form == FORM_JSON)
        write_json(&top);
    else
        write_tables(&top);
    ARRAY_RELEASE(top.rows);
    functions_free_neighbours(&top.functions, top.neighbours[CALLERS]);
    functions_free_neighbours(&top.functions, top.neighbours[CALLEES]);
    functions_release(&top.functions);
}
