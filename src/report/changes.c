#include "report/changes.h"

#include "base/map.h"
#include "base/short_name.h"
#include "transform/means.h"

#include <math.h>

/* What is known of one function on one side. */
struct evidence {
    struct estimate self, total;
};

/* Arrays of evidence have one more item than there are functions, for the whole profile. */
static size_t whole_place(const struct changes *changes)
{
    return changes->functions.ranking.count;
}

static void add_spreads(const struct changes *changes, enum compared_side side,
                        struct evidence *evidence)
{
    const struct functions *functions = &changes->functions;
    size_t count = whole_place(changes) + 1;
    struct spread *spreads = memory_new(2 * count, sizeof *spreads);
    for (size_t run = 0; run < changes->comparison->sides[side].list.count; run++) {
        double *by_cell = means_weigh_run(changes->comparison, side, run);
        struct function_estimate *weights = functions_weigh_cells(functions, by_cell);
        for (size_t i = 0; i < count; i++) {
            spread_add(&spreads[2 * i], weights[i].self);
            spread_add(&spreads[2 * i + 1], weights[i].total);
        }
        free(weights);
        free(by_cell);
    }
    for (size_t i = 0; i < count; i++) {
        evidence[i].self.squares = spreads[2 * i].squares;
        evidence[i].total.squares = spreads[2 * i + 1].squares;
    }
    free(spreads);
}

static struct evidence *gather(const struct changes *changes, enum compared_side side, uint32_t id,
                               const struct function_weight *weights)
{
    const struct profile *diff = changes->functions.profile;
    const struct metric *metric = &diff->metrics.at[id];
    size_t whole = whole_place(changes);
    struct evidence *evidence = memory_new(whole + 1, sizeof *evidence);
    struct function_weight *samples = functions_weigh(&changes->functions, metric->samples);
    for (size_t i = 0; i < whole; i++)
        evidence[i] = (struct evidence){{(double)weights[i].self, (double)samples[i].self},
                                        {(double)weights[i].total, (double)samples[i].total}};
    free(samples);
    evidence[whole].total.weight = (double)metric_total(metric);
    if (metric->samples != NO_ID)
        evidence[whole].total.samples = (double)metric_total(&diff->metrics.at[metric->samples]);
    if (changes->comparison->sides[side].list.count > 1)
        add_spreads(changes, side, evidence);
    return evidence;
}

/* A caller that weighs just what its callee does, on both sides, is no further test. */
static double sum_tested_weight(const struct changes *changes)
{
    struct map seen = {0};
    double sum = 0;
    for (size_t i = 0; i <= changes->list.count; i++) {
        struct shift total = i ? changes->list.at[i - 1].total : changes->whole.total;
        double weight = fabs((double)total.old) + fabs((double)total.new);
        uint32_t *is_seen = map_at(&seen, hash_number((uint64_t)total.old) ^ (uint64_t)total.new);
        sum += *is_seen == NO_ID ? weight : 0;
        *is_seen = 1;
    }
    map_release(&seen);
    return fmax(sum, 1);
}

static void judge(struct changes *changes, struct change *change, const struct evidence *old,
                  const struct evidence *new)
{
    double all = fabs((double)changes->whole.total.old);
    change->total.margin = noise_margin(&changes->test, old->total, new->total);
    change->self.margin =
        change->self.old == change->total.old && change->self.new == change->total.new
            ? change->total.margin
        : change->self.old || change->self.new ? noise_margin(&changes->test, old->self, new->self)
                                               : 0;
    if (change->function != NO_ID && functions_is_group(&changes->functions, change->function))
        return;
    if (all > 0 && !noise_would_show(&changes->test, old->total, new->total,
                                     changes->detectable * all / 100, 0)) {
        changes->detectable = 100 * noise_detectable(&changes->test, old->total, new->total) / all;
        changes->widest[OLD_SIDE] = old->total;
        changes->widest[NEW_SIDE] = new->total;
    }
    change->is_culprit = changes->fail_over >= 0 && !shift_is_noise(change->total) &&
                         100 * shift_growth(change->total) > changes->fail_over * all;
    changes->has_failed |= change->is_culprit;
}

/* A run that lies far out, by the median distance from the median, by sampling noise and by 5%. */
static void find_outliers(struct changes *changes, const struct runs *runs, struct estimate whole)
{
    enum {
        FEWEST_RUNS = 3
    };
    const double far = 5;
    const double deviations_per_median_distance = 1.4826;
    size_t count = runs->list.count;
    if (count < FEWEST_RUNS)
        return;
    double *totals = memory_new(2 * count, sizeof *totals);
    double *sorted = totals + count;
    for (size_t i = 0; i < count; i++)
        sorted[i] = totals[i] = (double)runs->list.at[i].total *
                                pow(10, changes->metric->decimals - runs->list.at[i].decimals);
    double median = statistics_median(sorted, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = fabs(totals[i] - median);
    double sampling = whole.samples > 0 ? fabs(median) / sqrt(whole.samples / (double)count) : 0;
    double least = fmax(far * deviations_per_median_distance * statistics_median(sorted, count),
                        fmax(3 * sampling, fabs(median) / 20));
    for (size_t i = 0; i < count; i++)
        if (fabs(totals[i] - median) > least)
            ARRAY_PUSH(changes->outliers,
                       (struct outlier){runs->list.at[i].name, totals[i], median});
    free(totals);
}

void changes_init(struct changes *changes, const struct comparison *comparison, double fail_over)
{
    const struct profile *diff = &comparison->diff;
    const struct runs *sides = comparison->sides;
    *changes = (struct changes){
        .comparison = comparison,
        .metric = &diff->metrics.at[diff->metric],
        .whole = {.function = NO_ID,
                  .total = {metric_total(&diff->metrics.at[diff->baseline]),
                            metric_total(&diff->metrics.at[diff->metric])}},
        .knows_noise =
            diff->metrics.at[diff->metric].samples != NO_ID || comparison_has_runs(comparison),
        .fail_over = fail_over,
    };
    functions_init(&changes->functions, diff);
    struct function_weight *old = functions_weigh(&changes->functions, diff->baseline);
    struct function_weight *new = functions_weigh(&changes->functions, diff->metric);
    size_t whole = whole_place(changes);
    for (uint32_t i = 0; i < whole; i++)
        if (old[i].total || new[i].total || old[i].self || new[i].self)
            ARRAY_PUSH(
                changes->list,
                (struct change){i, {old[i].self, new[i].self}, {old[i].total, new[i].total}});
    struct evidence *before = gather(changes, OLD_SIDE, diff->baseline, old);
    struct evidence *after = gather(changes, NEW_SIDE, diff->metric, new);
    free(old);
    free(new);

    changes->test = (struct noise_test){
        .old = before[whole].total,
        .new = after[whole].total,
        .old_runs = sides[OLD_SIDE].list.count,
        .new_runs = sides[NEW_SIDE].list.count,
        .compares_shares = comparison->options.normalize,
        .tests = (double)changes->list.count + 1,
        .tested_weight = sum_tested_weight(changes),
    };
    judge(changes, &changes->whole, &before[whole], &after[whole]);
    for (size_t i = 0; i < changes->list.count; i++) {
        struct change *change = &changes->list.at[i];
        judge(changes, change, &before[change->function], &after[change->function]);
    }
    find_outliers(changes, &sides[OLD_SIDE], before[whole].total);
    find_outliers(changes, &sides[NEW_SIDE], after[whole].total);
    free(before);
    free(after);
}

void changes_release(struct changes *changes)
{
    functions_release(&changes->functions);
    ARRAY_RELEASE(changes->list);
    ARRAY_RELEASE(changes->causes);
    ARRAY_RELEASE(changes->outliers);
}

void changes_add_caption(const struct changes *changes, uint32_t function, size_t width,
                         struct buffer *out)
{
    struct text caption =
        function == NO_ID ? TEXT("the total") : functions_caption(&changes->functions, function);
    if (width > 1 && caption.size > width)
        short_name_fit(out, caption, width);
    else
        buffer_add(out, caption);
}

static int compare_changes(const void *left, const void *right, void *sort)
{
    const struct change *a = left;
    const struct change *b = right;
    int self = COMPARE(fabs(shift_growth(b->self)), fabs(shift_growth(a->self)));
    int total = COMPARE(fabs(shift_growth(b->total)), fabs(shift_growth(a->total)));
    if (strcmp(sort, "cause") == 0 && a->cause != b->cause)
        return COMPARE(a->cause - 1, b->cause - 1);
    int order = strcmp(sort, "name") == 0                       ? 0
                : (strcmp(sort, "self") == 0 && self) || !total ? self
                                                                : total;
    return order ? order : COMPARE(a->function, b->function);
}

void changes_sort(struct changes *changes, const char *sort)
{
    ARRAY_SORT(changes->list, compare_changes, (void *)sort);
}
