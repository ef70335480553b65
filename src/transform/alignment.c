#include "transform/alignment.h"

#include "base/memory.h"

#include <math.h>

/* Each old function is tried with this many new ones on either side of its own line. */
#define REACH 64

/* 0 for two that cannot be the same. */
static double likeness(const struct landmark *old, const struct landmark *new)
{
    bool is_in_place = old->line == new->line;
    bool shares_caller = (old->callers & new->callers) != 0;
    if (!is_in_place && !shares_caller)
        return 0;
    double larger = fmax(old->share, new->share);
    double nearness = 1 / (2 + fabs((double)old->line - (double)new->line));
    return is_in_place + shares_caller + nearness +
           (larger > 0 ? 2 * fmin(old->share, new->share) / larger : 0);
}

/* A pair, with the best run of pairs that ends in it. */
struct run {
    double score;
    size_t old, new, previous;
};

void align_landmarks(struct landmark *old, size_t old_count, const struct landmark *new,
                     size_t new_count)
{
    ARRAY(struct run) runs = {0};
    ARRAY_PUSH(runs, (struct run){0}); /* the empty one */
    /* By how many new functions it may use: the best run so far. Valid up to `known`. */
    size_t *best = memory_new(new_count + 1, sizeof *best);
    size_t known = 0;
    for (size_t i = 0, near = 0; i < old_count; i++) {
        old[i].twin = NOT_FOUND;
        while (near < new_count && new[near].line < old[i].line)
            near++;
        size_t first = near - MIN(near, REACH);
        for (; known < MIN(near + REACH, new_count); known++)
            best[known + 1] = best[known];
        for (size_t j = first, before = best[first]; j < known; j++) {
            struct run run = {runs.at[before].score + likeness(&old[i], &new[j]), i, j, before};
            before = best[j + 1];
            if (runs.at[best[j]].score > runs.at[best[j + 1]].score)
                best[j + 1] = best[j];
            if (run.score > runs.at[best[j + 1]].score) {
                best[j + 1] = runs.count;
                ARRAY_PUSH(runs, run);
            }
        }
    }
    for (size_t run = best[known]; run; run = runs.at[run].previous)
        old[runs.at[run].old].twin = runs.at[run].new;
    free(best);
    ARRAY_RELEASE(runs);
}
