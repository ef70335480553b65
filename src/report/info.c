#include "report/info.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/object.h"
#include "model/tree.h"
#include "transform/labels.h"

#define LISTED_THREADS 20
#define LISTED_LABELS 40

struct thread_total {
    uint32_t thread;
    bool has_cells;
    int64_t total;
};

struct summary {
    const struct profile *profile;
    struct text formats;
    struct pool label_keys;
    int64_t stacks, functions, depth;
    int64_t duration_ns;                /* negative if it is not known */
    ARRAY(struct thread_total) threads; /* heaviest first */
};

static int heaviest_first(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct thread_total *)b)->total,
                   ((const struct thread_total *)a)->total);
}

static void count_stacks(struct summary *summary)
{
    const struct profile *profile = summary->profile;
    struct ranking ranking;
    struct tree tree;
    ranking_init(&ranking, profile);
    tree_init(&tree, profile, &ranking, ranking.rank);
    int64_t *weights = tree_self_weights(&tree, profile, profile->metric);
    bool *is_used = memory_new(tree.blocks.count, sizeof *is_used);
    bool *is_counted = memory_new(ranking.count, sizeof *is_counted);
    for (size_t i = tree.blocks.count - 1; i > 0; i--) {
        const struct block *block = &tree.blocks.at[i];
        if (!weights[i] && !is_used[i])
            continue;
        is_used[block->parent] = true;
        summary->stacks += weights[i] != 0;
        summary->depth = MAX(summary->depth, block->depth);
        summary->functions += !is_counted[ranking.rank[block->frame]];
        is_counted[ranking.rank[block->frame]] = true;
    }
    free(is_counted);
    free(is_used);
    free(weights);
    tree_release(&tree);
    ranking_release(&ranking);
}

static void total_threads(struct summary *summary)
{
    const struct profile *profile = summary->profile;
    struct thread_total *totals = memory_new(profile->threads.count, sizeof *totals);
    for (size_t i = 0; i < profile->cells.count; i++) {
        struct thread_total *total = &totals[profile->cells.at[i].thread];
        total->thread = profile->cells.at[i].thread;
        total->has_cells = true;
        total->total += metric_weight(&profile->metrics.at[profile->metric], i);
    }
    for (size_t i = profile->threads.count > 1 ? 0 : 1; i < profile->threads.count; i++)
        if (totals[i].has_cells)
            ARRAY_PUSH(summary->threads, totals[i]);
    ARRAY_SORT(summary->threads, heaviest_first, NULL);
    free(totals);
}

static void add_json_metrics(struct buffer *out, const struct profile *profile, struct object *item)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        escape_json(object_key(item, TEXT("name")), profile_text(profile, metric->name));
        object_add_text(item, "unit", text_of(unit_name(metric->unit)));
        number_format(object_key(item, TEXT("total")), metric_total(metric), metric->decimals);
        object_add_text(item, "role", text_of(metric_role_name(metric->role)));
        object_add_flag(item, "sampled", metric->is_sampled);
        if (metric->samples != NO_ID)
            object_add_text(item, "samples",
                            profile_text(profile, profile->metrics.at[metric->samples].name));
        buffer_add_string(out, i ? "," : "");
        buffer_add(out, object_finish(item));
    }
    buffer_add_byte(out, ']');
}

static void add_json_threads(struct buffer *out, const struct summary *summary, struct object *item)
{
    const struct profile *profile = summary->profile;
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < summary->threads.count; i++) {
        const struct thread *thread = &profile->threads.at[summary->threads.at[i].thread];
        escape_json(object_key(item, TEXT("name")), profile_text(profile, thread->name));
        object_add_text(item, "process", profile_text(profile, thread->process));
        if (thread->pid != UNKNOWN_PID)
            object_add_integer(item, "pid", thread->pid);
        if (thread->tid != UNKNOWN_PID)
            object_add_integer(item, "tid", thread->tid);
        number_format(object_key(item, TEXT("total")), summary->threads.at[i].total,
                      profile->metrics.at[profile->metric].decimals);
        buffer_add_string(out, i ? "," : "");
        buffer_add(out, object_finish(item));
    }
    buffer_add_byte(out, ']');
}

static void write_json(struct buffer *out, const struct summary *summary)
{
    const struct profile *profile = summary->profile;
    struct object report = {0};
    struct object item = {0};
    object_add_text(&report, "format", summary->formats);
    escape_json(object_key(&report, TEXT("metric")),
                profile_text(profile, profile->metrics.at[profile->metric].name));
    add_json_metrics(object_key(&report, TEXT("metrics")), profile, &item);
    if (summary->duration_ns >= 0)
        object_add_integer(&report, "duration_ns", summary->duration_ns);
    else
        buffer_add_string(object_key(&report, TEXT("duration_ns")), "null");
    object_add_integer(&report, "stacks", summary->stacks);
    object_add_integer(&report, "functions", summary->functions);
    object_add_integer(&report, "depth", summary->depth);
    add_json_threads(object_key(&report, TEXT("threads")), summary, &item);
    struct buffer *labels = object_key(&report, TEXT("labels"));
    buffer_add_byte(labels, '[');
    for (size_t i = 0; i < summary->label_keys.texts.count; i++) {
        buffer_add_string(labels, i ? "," : "");
        escape_json(labels, summary->label_keys.texts.at[i]);
    }
    buffer_add_byte(labels, ']');
    profile_format_facts(profile, object_key(&report, TEXT("info")));
    buffer_add(out, object_finish(&report));
    buffer_add_byte(out, '\n');
    object_release(&report);
    object_release(&item);
}

static struct buffer *add_row(struct table *table, struct text label)
{
    buffer_add(table_add_cell(table, TONE_STRONG), label);
    return table_add_cell(table, TONE_PLAIN);
}

static void write_overview(struct buffer *out, const struct summary *summary,
                           const struct report_style *style)
{
    const struct profile *profile = summary->profile;
    struct table table = {0};
    table_add_column(&table, "", COLUMN_TEXT);
    table_add_column(&table, "", COLUMN_TEXT);
    buffer_add(add_row(&table, TEXT("Format")), summary->formats);
    if (summary->duration_ns >= 0)
        unit_format(add_row(&table, TEXT("Duration")), UNIT_NANOSECONDS, summary->duration_ns, 0);
    if (summary->threads.count)
        number_format_grouped(add_row(&table, TEXT("Threads")), (int64_t)summary->threads.count, 0);
    number_format_grouped(add_row(&table, TEXT("Stacks")), summary->stacks, 0);
    number_format_grouped(add_row(&table, TEXT("Functions")), summary->functions, 0);
    number_format_grouped(add_row(&table, TEXT("Depth")), summary->depth, 0);
    for (size_t i = 0; i < MIN(summary->label_keys.texts.count, LISTED_LABELS); i++) {
        buffer_add_string(i ? &table.texts : add_row(&table, TEXT("Labels")), i ? ", " : "");
        buffer_add(&table.texts, summary->label_keys.texts.at[i]);
    }
    if (summary->label_keys.texts.count > LISTED_LABELS)
        buffer_add_string(&table.texts, ", and more that --to json lists");
    for (size_t i = 0; i < profile->facts.count; i++)
        buffer_add(add_row(&table, profile_text(profile, profile->facts.at[i].key)),
                   profile_text(profile, profile->facts.at[i].value));
    table_write(&table, out, style);
}

static void write_metrics(struct buffer *out, const struct profile *profile,
                          const struct report_style *style)
{
    struct table table = {0};
    table_add_column(&table, "Total", COLUMN_NUMBER);
    table_add_column(&table, "Unit", COLUMN_TEXT);
    table_add_column(&table, "Metric", COLUMN_TEXT);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        unit_format(table_add_cell(&table, TONE_PLAIN), metric->unit, metric_total(metric),
                    metric->decimals);
        buffer_add_string(table_add_cell(&table, TONE_FAINT), unit_name(metric->unit));
        buffer_add(table_add_cell(&table, TONE_PLAIN), profile_text(profile, metric->name));
        buffer_add_string(&table.texts, i == profile->metric ? " (default)" : "");
    }
    buffer_add_byte(out, '\n');
    table_write(&table, out, style);
}

static void write_threads(struct buffer *out, const struct summary *summary,
                          const struct report_style *style)
{
    const struct metric *metric = &summary->profile->metrics.at[summary->profile->metric];
    struct table table = {0};
    table_add_column(&table, "Total", COLUMN_NUMBER);
    table_add_column(&table, "Share", COLUMN_NUMBER);
    table_add_column(&table, "Thread", COLUMN_TEXT);
    for (size_t i = 0; i < MIN(summary->threads.count, LISTED_THREADS); i++) {
        const struct thread_total *thread = &summary->threads.at[i];
        unit_format(table_add_cell(&table, TONE_PLAIN), metric->unit, thread->total,
                    metric->decimals);
        report_share(table_add_cell(&table, TONE_FAINT), (double)thread->total,
                     (double)metric_total(metric));
        profile_describe_thread(summary->profile, thread->thread,
                                table_add_cell(&table, TONE_PLAIN));
    }
    buffer_add_byte(out, '\n');
    table_write(&table, out, style);
    if (summary->threads.count > LISTED_THREADS)
        buffer_printf(out, "\n%zu more threads; --to json lists them all.\n",
                      summary->threads.count - LISTED_THREADS);
}

void info_write(struct buffer *out, const struct profile *profile, struct text formats,
                const struct report_style *style)
{
    struct summary summary = {.profile = profile, .formats = formats, .duration_ns = -1};
    if (profile->start_ns != NO_TIME)
        summary.duration_ns = number_subtract_clamped(profile->end_ns, profile->start_ns);
    count_stacks(&summary);
    total_threads(&summary);
    label_list_keys(profile, &summary.label_keys);
    if (style->form == FORM_JSON) {
        write_json(out, &summary);
    } else {
        write_overview(out, &summary, style);
        write_metrics(out, profile, style);
        if (summary.threads.count)
            write_threads(out, &summary, style);
    }
    ARRAY_RELEASE(summary.threads);
    pool_release(&summary.label_keys);
}
