#include "report/changes.h"

#include "report/noise.h"

#include <math.h>

static struct estimate estimate(int64_t weight, int64_t samples)
{
    return (struct estimate){(double)weight, (double)samples};
}

static void judge(struct changes *changes, struct change *change, const struct noise_test *test,
                  struct function_weight old_samples, struct function_weight new_samples)
{
    if (changes->knows_noise) {
        change->is_noise = noise_explains(test, estimate(change->old.total, old_samples.total),
                                          estimate(change->new.total, new_samples.total));
        change->is_self_noise = noise_explains(test, estimate(change->old.self, old_samples.self),
                                               estimate(change->new.self, new_samples.self));
    }
    double growth = (double)change->new.total - (double)change->old.total;
    bool is_group =
        change->function != NO_ID && functions_is_group(&changes->functions, change->function);
    change->is_culprit = changes->fail_over >= 0 && !is_group && !change->is_noise &&
                         100 * growth > changes->fail_over * fabs((double)changes->whole.old.total);
    changes->has_failed |= change->is_culprit;
}

static struct function_weight whole_of(const struct profile *diff, uint32_t metric)
{
    return (struct function_weight){0,
                                    metric == NO_ID ? 0 : metric_total(&diff->metrics.at[metric])};
}

void changes_init(struct changes *changes, const struct profile *diff, bool is_normalized,
                  double fail_over)
{
    enum {
        OLD,
        NEW,
        OLD_COUNT,
        NEW_COUNT,
        COLUMNS
    };
    const uint32_t metrics[COLUMNS] = {diff->baseline, diff->metric,
                                       diff->metrics.at[diff->baseline].samples,
                                       diff->metrics.at[diff->metric].samples};
    *changes = (struct changes){
        .metric = &diff->metrics.at[diff->metric],
        .whole = {.function = NO_ID,
                  .old = whole_of(diff, metrics[OLD]),
                  .new = whole_of(diff, metrics[NEW])},
        .knows_noise = metrics[OLD_COUNT] != NO_ID && metrics[NEW_COUNT] != NO_ID,
        .fail_over = fail_over,
    };
    functions_init(&changes->functions, diff);
    struct function_weight *columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = functions_weigh(&changes->functions, metrics[i]);
    for (uint32_t i = 0; i < changes->functions.ranking.count; i++)
        if (columns[OLD][i].total || columns[NEW][i].total || columns[OLD][i].self ||
            columns[NEW][i].self)
            ARRAY_PUSH(
                changes->list,
                (struct change){.function = i, .old = columns[OLD][i], .new = columns[NEW][i]});

    struct function_weight old_samples = whole_of(diff, metrics[OLD_COUNT]);
    struct function_weight new_samples = whole_of(diff, metrics[NEW_COUNT]);
    struct noise_test test = {estimate(changes->whole.old.total, old_samples.total),
                              estimate(changes->whole.new.total, new_samples.total), is_normalized,
                              changes->list.count + 1};
    judge(changes, &changes->whole, &test, old_samples, new_samples);
    for (size_t i = 0; i < changes->list.count; i++) {
        struct change *change = &changes->list.at[i];
        judge(changes, change, &test, columns[OLD_COUNT][change->function],
              columns[NEW_COUNT][change->function]);
    }
    for (size_t i = 0; i < COLUMNS; i++)
        free(columns[i]);
}

void changes_release(struct changes *changes)
{
    functions_release(&changes->functions);
    ARRAY_RELEASE(changes->list);
}

static double distance(int64_t old, int64_t new)
{
    return fabs((double)new - (double)old);
}

static int compare_changes(const void *left, const void *right, void *sort)
{
    const struct change *a = left;
    const struct change *b = right;
    int self = COMPARE(distance(b->old.self, b->new.self), distance(a->old.self, a->new.self));
    int total = COMPARE(distance(b->old.total, b->new.total), distance(a->old.total, a->new.total));
    int order = strcmp(sort, "name") == 0                       ? 0
                : (strcmp(sort, "self") == 0 && self) || !total ? self
                                                                : total;
    return order ? order : COMPARE(a->function, b->function);
}

void changes_sort(struct changes *changes, const char *sort)
{
    ARRAY_SORT(changes->list, compare_changes, (void *)sort);
}

void changes_describe(const struct changes *changes, const struct change *change,
                      struct buffer *out)
{
    buffer_add(out, change->function == NO_ID
                        ? TEXT("the total")
                        : functions_caption(&changes->functions, change->function));
    buffer_add_string(out, " grew from ");
    unit_format(out, changes->metric->unit, change->old.total, changes->metric->decimals);
    buffer_add_string(out, " to ");
    unit_format(out, changes->metric->unit, change->new.total, changes->metric->decimals);
    if (changes->whole.old.total) {
        buffer_add_string(out, ", by ");
        report_share(out, distance(change->old.total, change->new.total),
                     fabs((double)changes->whole.old.total));
        buffer_add_string(out, " of the old total");
    }
}
