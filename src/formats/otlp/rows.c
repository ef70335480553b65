#include "formats/otlp/rows.h"

#include "base/number.h"
#include "shapes/located/values.h"

/* By metric: its column, or NO_ID if it is left out. */
static uint32_t *choose_columns(struct weight_rows *rows, struct writer *writer)
{
    const struct profile *profile = writer->profile;
    uint32_t *columns = memory_new(profile->metrics.count, sizeof *columns);
    ARRAY_PUSH(rows->metrics, profile->metric);
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        if (!located_check_whole(profile, i, "OTLP", writer->warnings, writer->error)) {
            columns[i] = NO_ID;
        } else if (i != profile->metric) {
            columns[i] = (uint32_t)rows->metrics.count;
            ARRAY_PUSH(rows->metrics, i);
        }
    }
    return columns;
}

/* OTLP's time stamps are dates, and its values whole, so either all moments fit or none does. */
static bool has_dates(const struct profile *profile)
{
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].time_ns < EARLIEST_DATE_NS ||
            profile->metrics.at[profile->moments.at[i].metric].decimals)
            return false;
    return profile->moments.count > 0;
}

static void add_moments(struct weight_rows *rows, const struct profile *profile,
                        const uint32_t *columns)
{
    for (size_t i = 0; i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.at[i];
        ARRAY_PUSH(rows->list, (struct weight_row){0, columns[moment->metric], moment->cell,
                                                   moment->weight, moment->time_ns});
    }
}

static void add_sums(struct weight_rows *rows, const struct profile *profile)
{
    for (uint32_t column = 0; column < rows->metrics.count; column++) {
        const struct metric *metric = &profile->metrics.at[rows->metrics.at[column]];
        const struct weights *weights = &metric->weights;
        int64_t one = number_power_of_ten(metric->decimals);
        for (size_t i = 0; i < weights->values.count; i++)
            if (weights->values.at[i])
                ARRAY_PUSH(rows->list, (struct weight_row){0, column, weights_cell(weights, i),
                                                           weights->values.at[i] / one, NO_TIME});
    }
}

/* Metadata is worth a sample of zero, and so is a profile that would otherwise have none. */
static void add_weightless(struct weight_rows *rows, const struct profile *profile)
{
    bool *has_row = memory_new(profile->cells.count, sizeof *has_row);
    for (size_t i = 0; i < rows->list.count; i++)
        has_row[rows->list.at[i].cell] = true;
    for (uint32_t cell = 0; cell < profile->cells.count; cell++)
        if (!has_row[cell] && (profile->cells.at[cell].metadata || !rows->list.count))
            ARRAY_PUSH(rows->list, (struct weight_row){0, 0, cell, 0, NO_TIME});
    free(has_row);
}

static void number_processes(struct weight_rows *rows, const struct profile *profile)
{
    struct pool processes = {0};
    for (size_t i = 0; i < rows->list.count; i++) {
        const struct thread *thread =
            &profile->threads.at[profile->cells.at[rows->list.at[i].cell].thread];
        int64_t key[] = {thread->pid, thread->process};
        rows->list.at[i].process =
            pool_intern(&processes, (struct text){(const char *)key, sizeof key}) - 1;
    }
    pool_release(&processes);
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct weight_row *a = left;
    const struct weight_row *b = right;
    (void)context;
    int order = COMPARE(a->process, b->process);
    order = order ? order : COMPARE(a->column, b->column);
    return order ? order : COMPARE(a->cell, b->cell);
}

int weight_rows_init(struct weight_rows *rows, struct writer *writer)
{
    const struct profile *profile = writer->profile;
    *rows = (struct weight_rows){0};
    uint32_t *columns = choose_columns(rows, writer);
    if (has_dates(profile))
        add_moments(rows, profile, columns);
    else
        add_sums(rows, profile);
    free(columns);
    add_weightless(rows, profile);
    number_processes(rows, profile);
    ARRAY_SORT(rows->list, compare_rows, NULL);
    return writer->error->failed ? -1 : 0;
}

void weight_rows_release(struct weight_rows *rows)
{
    ARRAY_RELEASE(rows->list);
    ARRAY_RELEASE(rows->metrics);
}
