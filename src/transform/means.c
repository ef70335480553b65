#include "transform/means.h"

#include "base/number.h"
#include "model/tree.h"

#include <math.h>

#define DECIMALS_OF_A_MEAN 2

/* In a larger total, rounding to whole counts changes no share that anyone looks at. */
#define MOST_SCALED_WITH_DECIMALS 10000000

struct ratio {
    int64_t times, over;
};

static int64_t scaled(int64_t weight, struct ratio ratio)
{
    if (ratio.times == ratio.over)
        return weight;
    return llroundl((long double)weight * (long double)ratio.times / (long double)ratio.over);
}

/*
 * Rounds the running sum and not each weight, so that the total comes out right. The sum runs
 * through the blocks of `tree` in their order, or without one through the cells.
 */
static void scale(struct profile *diff, struct metric *metric, const struct metric *sum,
                  struct ratio ratio, const struct tree *tree)
{
    if (fabsl((long double)sum->magnitude * (long double)ratio.times / (long double)ratio.over) >
            (long double)INT64_MAX / 2 &&
        ratio.times != ratio.over) {
        error_set(&diff->fault, "the scaled weights overflow 64 bits");
        return;
    }
    size_t blocks = tree ? tree->blocks.count : 1;
    int64_t *before = memory_new(blocks + 1, sizeof *before); /* by block */
    for (uint32_t cell = 0; tree && cell < diff->cells.count; cell++)
        before[tree->block_of_node[diff->cells.at[cell].node] + 1] += metric_weight(sum, cell);
    for (size_t block = 1; block < blocks; block++)
        before[block] += before[block - 1];
    weights_release(&metric->weights);
    metric->weights = (struct weights){0};
    metric->magnitude = 0;
    for (uint32_t cell = 0; cell < diff->cells.count; cell++) {
        int64_t *running = &before[tree ? tree->block_of_node[diff->cells.at[cell].node] : 0];
        int64_t weight = -scaled(*running, ratio);
        *running += metric_weight(sum, cell);
        weight += scaled(*running, ratio);
        weights_add(&metric->weights, cell, weight);
        metric->magnitude += number_magnitude(weight);
    }
    free(before);
}

static int choose_decimals(const struct comparison *comparison, enum rounding rounding)
{
    const struct metric *sum = &comparison->sums[NEW_SIDE];
    bool has_fractions =
        rounding == ROUND_FOR_PEOPLE
            ? comparison_has_runs(comparison) || sum->magnitude <= MOST_SCALED_WITH_DECIMALS
            : comparison_has_runs(comparison) && !comparison->options.needs_whole_weights;
    return MAX(sum->decimals,
               has_fractions && comparison->unit <= UNIT_COUNT ? DECIMALS_OF_A_MEAN : 0);
}

static void scale_sides(struct comparison *comparison, int decimals, const struct tree *tree)
{
    struct profile *diff = &comparison->diff;
    static const enum compared_side order[] = {NEW_SIDE, OLD_SIDE};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const struct metric *sum = &comparison->sums[order[i]];
        struct metric *metric = &diff->metrics.at[comparison_metric(comparison, order[i])];
        struct ratio ratio = {number_power_of_ten(decimals - sum->decimals),
                              (int64_t)comparison->sides[order[i]].list.count};
        if (order[i] == OLD_SIDE && comparison->options.normalize)
            ratio =
                (struct ratio){metric_total(&diff->metrics.at[diff->metric]), metric_total(sum)};
        metric->decimals = decimals;
        scale(diff, metric, sum, ratio, tree);
    }
}

int means_take(struct comparison *comparison, enum rounding rounding, struct error *error)
{
    struct profile *diff = &comparison->diff;
    if (!comparison_has_runs(comparison) && !comparison->options.normalize)
        return 0;
    for (enum compared_side side = OLD_SIDE; !comparison->has_sums && side <= NEW_SIDE; side++) {
        struct metric *metric = &diff->metrics.at[comparison_metric(comparison, side)];
        comparison->sums[side] = *metric;
        metric->weights = (struct weights){0};
    }
    comparison->has_sums = true;
    if (rounding == ROUND_FOR_TOOLS) {
        scale_sides(comparison, choose_decimals(comparison, rounding), NULL);
    } else {
        struct ranking ranking;
        struct tree tree;
        ranking_init(&ranking, diff);
        tree_init(&tree, diff, &ranking, ranking.rank);
        scale_sides(comparison, choose_decimals(comparison, rounding), &tree);
        tree_release(&tree);
        ranking_release(&ranking);
    }
    return diff->fault.failed ? error_set(error, "%s", diff->fault.message) : 0;
}

/* Under --normalize only shares count, so every run is scaled to the one total. */
double *means_weigh_run(const struct comparison *comparison, enum compared_side side, size_t run)
{
    const struct profile *diff = &comparison->diff;
    const struct metric *metric = &diff->metrics.at[comparison_metric(comparison, side)];
    double *weights = memory_new(diff->cells.count, sizeof *weights);
    runs_spell_out(&comparison->sides[side], run, weights);
    double total = 0;
    for (size_t cell = 0; cell < diff->cells.count; cell++)
        total += weights[cell];
    double factor = comparison->options.normalize && total != 0
                        ? (double)metric_total(metric) / total
                        : (double)number_power_of_ten(metric->decimals);
    for (size_t cell = 0; cell < diff->cells.count; cell++)
        weights[cell] *= factor;
    return weights;
}
