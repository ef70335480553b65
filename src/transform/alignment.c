#include "transform/alignment.h"

#include "base/memory.h"

#include <math.h>

/* Each old function is tried with this many new ones on either side of its own place. */
#define REACH 64

struct landmark *landmarks_survey(const struct profile *profile, const struct text *names)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct landmark *marks = memory_new(profile->functions.count, sizeof *marks);
    uint64_t *bits = memory_new(profile->functions.count, sizeof *bits);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        marks[i].place = landmark_place(function->line, function->column);
        marks[i].first_line = function->line;
        bits[i] =
            UINT64_C(1) << hash_text(names ? names[i] : profile_text(profile, function->name)) % 64;
    }
    double *shares = memory_new(profile->nodes.count, sizeof *shares);
    for (size_t cell = 0; cell < profile->cells.count; cell++)
        shares[profile->cells.at[cell].node] +=
            fabs((double)metric_weight(metric, cell)) / fmax((double)metric->magnitude, 1);
    for (size_t i = profile->nodes.count - 1; i > 0; i--) {
        const struct node *node = &profile->nodes.at[i];
        uint32_t function = profile->frames.at[node->frame].function;
        marks[function].share += shares[i];
        shares[node->parent] += shares[i];
        if (node->parent == ROOT_NODE) {
            marks[function].callers |= 1;
            continue;
        }
        uint32_t caller = profile->frames.at[profile->nodes.at[node->parent].frame].function;
        marks[function].callers |= bits[caller];
        marks[caller].callees |= bits[function];
    }
    free(shares);
    free(bits);
    return marks;
}

/* Of the bits that either has, the share that both have. Two without any are half alike. */
static double overlap(uint64_t a, uint64_t b)
{
    return a | b ? (double)__builtin_popcountll(a & b) / __builtin_popcountll(a | b) : 0.5;
}

/* 0 for two that cannot be the same. */
static double likeness(const struct landmark *old, const struct landmark *new)
{
    bool is_in_place = old->place == new->place;
    bool shares_caller = (old->callers & new->callers) != 0;
    if (!is_in_place && !shares_caller)
        return 0;
    double larger = fmax(old->share, new->share);
    double lines_apart =
        fabs((double)old->place - (double)new->place) / (double)landmark_place(1, 0);
    bool is_on_its_line = old->first_line && old->first_line == new->first_line;
    return MAX(is_in_place, is_on_its_line) + shares_caller + 1 / (2 + lines_apart) +
           3 * overlap(old->callees, new->callees) +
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
        while (near < new_count && new[near].place < old[i].place)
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
