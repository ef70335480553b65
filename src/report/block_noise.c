#include "report/block_noise.h"

#include "transform/means.h"

#include <math.h>

static void add_spreads(struct estimate *totals, const struct comparison *comparison,
                        enum compared_side side, const struct tree *tree)
{
    const struct profile *diff = &comparison->diff;
    struct spread *spreads = memory_new(tree->blocks.count, sizeof *spreads);
    for (size_t run = 0; run < comparison->sides[side].list.count; run++) {
        double *by_cell = means_weigh_run(comparison, side, run);
        double *by_block = memory_new(tree->blocks.count, sizeof *by_block);
        for (size_t cell = 0; cell < diff->cells.count; cell++)
            by_block[tree->block_of_node[diff->cells.at[cell].node]] += by_cell[cell];
        for (size_t block = tree->blocks.count - 1; block > 0; block--) {
            by_block[tree->blocks.at[block].parent] += by_block[block];
            spread_add(&spreads[block], by_block[block]);
            totals[block].squares = spreads[block].squares;
        }
        free(by_block);
        free(by_cell);
    }
    free(spreads);
}

static struct estimate *estimate_totals(const struct profile *diff, uint32_t metric,
                                        const struct tree *tree)
{
    struct estimate *totals = memory_new(tree->blocks.count, sizeof *totals);
    int64_t *weights = tree_self_weights(tree, diff, metric);
    int64_t *samples = tree_self_weights(tree, diff, diff->metrics.at[metric].samples);
    tree_accumulate(tree, weights);
    tree_accumulate(tree, samples);
    for (size_t block = 0; block < tree->blocks.count; block++)
        totals[block] = (struct estimate){(double)weights[block], (double)samples[block]};
    free(weights);
    free(samples);
    return totals;
}

void block_noise_init(struct block_noise *noise, const struct comparison *comparison,
                      const struct noise_test *test, const struct tree *tree)
{
    const struct profile *diff = &comparison->diff;
    *noise = (struct block_noise){*test,
                                  {[OLD_SIDE] = estimate_totals(diff, diff->baseline, tree),
                                   [NEW_SIDE] = estimate_totals(diff, diff->metric, tree)}};
    for (enum compared_side side = OLD_SIDE; noise_has_runs(test) && side <= NEW_SIDE; side++)
        add_spreads(noise->totals[side], comparison, side, tree);
}

void block_noise_release(struct block_noise *noise)
{
    free(noise->totals[OLD_SIDE]);
    free(noise->totals[NEW_SIDE]);
}

bool block_noise_explains(const struct block_noise *noise, size_t block)
{
    struct estimate old = noise->totals[OLD_SIDE][block];
    struct estimate new = noise->totals[NEW_SIDE][block];
    return fabs(new.weight - old.weight) <= noise_margin(&noise->test, old, new);
}
