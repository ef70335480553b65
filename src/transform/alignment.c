#include "transform/alignment.h"

#include "base/map.h"

#include <math.h>

/* Each old function is tried with this many new ones on either side of its own place. */
#define REACH 64

/* Two that pair out of order weigh about the same. */
#define LEAST_BALANCE 0.67

/* A lighter callee may be an interrupt or the runtime's doing, which one side has by chance. */
#define LEAST_CALLEE_SHARE 0.125

struct calls {
    struct map places; /* by caller and the callee's bit */
    ARRAY(double) shares;
};

static void add_call(struct calls *calls, uint32_t caller, uint32_t bit, double share)
{
    uint32_t *place = map_at(&calls->places, (uint64_t)caller * 64 + bit);
    if (*place == NO_ID) {
        *place = (uint32_t)calls->shares.count;
        ARRAY_PUSH(calls->shares, 0);
    }
    calls->shares.at[*place] += share;
}

static void mark_callees(struct landmark *marks, struct calls *calls)
{
    for (size_t i = 0; i < calls->shares.count; i++) {
        uint64_t key = calls->places.entries.at[i].key;
        if (calls->shares.at[i] >= LEAST_CALLEE_SHARE * marks[key / 64].share)
            marks[key / 64].callees |= UINT64_C(1) << key % 64;
    }
    map_release(&calls->places);
    ARRAY_RELEASE(calls->shares);
}

struct landmark *landmarks_survey(const struct profile *profile, const struct text *names)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct landmark *marks = memory_new(profile->functions.count, sizeof *marks);
    uint8_t *bits = memory_new(profile->functions.count, sizeof *bits);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        marks[i].place = landmark_place(function->line, function->column);
        marks[i].first_line = function->line;
        bits[i] = hash_text(names ? names[i] : profile_text(profile, function->name)) % 64;
    }
    double *shares = memory_new(profile->nodes.count, sizeof *shares);
    for (size_t cell = 0; cell < profile->cells.count; cell++)
        shares[profile->cells.at[cell].node] +=
            fabs((double)metric_weight(metric, cell)) / fmax((double)metric->magnitude, 1);
    struct calls calls = {0};
    for (size_t i = profile->nodes.count - 1; i > 0; i--) {
        const struct node *node = &profile->nodes.at[i];
        uint32_t function = profile->frames.at[node->frame].function;
        marks[function].share += shares[i];
        marks[function].weight += shares[i] * (double)metric->magnitude;
        shares[node->parent] += shares[i];
        if (node->parent == ROOT_NODE) {
            marks[function].callers |= 1;
            continue;
        }
        uint32_t caller = profile->frames.at[profile->nodes.at[node->parent].frame].function;
        marks[function].callers |= UINT64_C(1) << bits[caller];
        add_call(&calls, caller, bits[function], shares[i]);
    }
    mark_callees(marks, &calls);
    free(shares);
    free(bits);
    return marks;
}

void landmark_join(struct landmark *mark, const struct landmark *other)
{
    mark->callers |= other->callers;
    mark->callees |= other->callees;
    mark->weight += other->weight;
    mark->share += other->share;
    mark->first_line = MAX(mark->first_line, other->first_line);
}

/* Of the bits that either has, the share that both have. Two without any are half alike. */
static double overlap(uint64_t a, uint64_t b)
{
    return a | b ? (double)__builtin_popcountll(a & b) / __builtin_popcountll(a | b) : 0.5;
}

static double ratio(double a, double b)
{
    return fmax(a, b) > 0 ? fmin(a, b) / fmax(a, b) : 0;
}

/* 1 for equal weights. New work changes all shares, and a longer recording all weights. */
static double balance(const struct landmark *old, const struct landmark *new)
{
    return fmax(ratio(old->share, new->share), ratio(old->weight, new->weight));
}

/* 0 for two that cannot be the same. `place_worth`, up to 1, is what an unchanged place counts. */
static double likeness(const struct landmark *old, const struct landmark *new, double place_worth)
{
    bool is_in_place = old->place == new->place;
    bool shares_caller = (old->callers & new->callers) != 0;
    if (!is_in_place && !shares_caller)
        return 0;
    double lines_apart =
        fabs((double)old->place - (double)new->place) / (double)landmark_place(1, 0);
    bool is_on_its_line = old->first_line && old->first_line == new->first_line;
    return fmax(is_in_place * place_worth, is_on_its_line) + shares_caller +
           place_worth / (2 + lines_apart) + 3 * overlap(old->callees, new->callees) +
           4 * pow(balance(old, new), 2);
}

/* A pair, with the best chain of pairs that ends in it. */
struct scored_pair {
    double score;
    size_t old, new, previous;
};

/* Leaves out the light ones, which the other side's sampling may have missed. */
static size_t count_heavy(const struct landmark *marks, size_t count)
{
    double heaviest = 0;
    for (size_t i = 0; i < count; i++)
        heaviest = fmax(heaviest, marks[i].share);
    size_t heavy = 0;
    for (size_t i = 0; i < count; i++)
        heavy += marks[i].share >= heaviest / 20;
    return heavy;
}

/* Pairs those that are not taken yet, keeping their order. */
static void align_in_order(struct landmark *old, size_t old_count, const struct landmark *new,
                           size_t new_count, const bool *is_taken)
{
    ARRAY(struct scored_pair) chains = {0};
    ARRAY_PUSH(chains, (struct scored_pair){0}); /* the empty one */
    /* By how many new functions it may use: the best chain so far. Valid up to `known`. */
    size_t *best = memory_new(new_count + 1, sizeof *best);
    size_t known = 0;
    /* One that was added or removed has pushed others into their neighbours' places. */
    double place_worth = count_heavy(old, old_count) == count_heavy(new, new_count) ? 1 : 0.1;
    for (size_t i = 0, near = 0; i < old_count; i++) {
        if (old[i].twin != NOT_FOUND)
            continue;
        while (near < new_count && new[near].place < old[i].place)
            near++;
        size_t first = near - MIN(near, REACH);
        for (; known < MIN(near + REACH, new_count); known++)
            best[known + 1] = best[known];
        for (size_t j = first, before = best[first]; j < known; j++) {
            double gain = is_taken[j] ? 0 : likeness(&old[i], &new[j], place_worth);
            struct scored_pair chain = {chains.at[before].score + gain, i, j, before};
            before = best[j + 1];
            if (chains.at[best[j]].score > chains.at[best[j + 1]].score)
                best[j + 1] = best[j];
            if (gain > 0 && chain.score > chains.at[best[j + 1]].score) {
                best[j + 1] = chains.count;
                ARRAY_PUSH(chains, chain);
            }
        }
    }
    for (size_t chain = best[known]; chain; chain = chains.at[chain].previous)
        old[chains.at[chain].old].twin = chains.at[chain].new;
    free(best);
    ARRAY_RELEASE(chains);
}

/* The callees that more than one of the functions has. */
static uint64_t common_callees(const struct landmark *marks, size_t count)
{
    uint64_t seen = 0;
    uint64_t common = 0;
    for (size_t i = 0; i < count; i++) {
        common |= seen & marks[i].callees;
        seen |= marks[i].callees;
    }
    return common;
}

void align_landmarks(struct landmark *old, size_t old_count, const struct landmark *new,
                     size_t new_count)
{
    bool *is_taken = memory_new(new_count, sizeof *is_taken);
    uint64_t common = common_callees(old, old_count) | common_callees(new, new_count);
    /* At most 64 functions have a callee of their own, so this is not quadratic. */
    for (size_t i = 0; i < old_count; i++) {
        uint64_t own = old[i].callees & ~common;
        old[i].twin = NOT_FOUND;
        for (size_t j = 0; own && j < new_count; j++) {
            if (old[i].callees == new[j].callees && (old[i].callers & new[j].callers) &&
                balance(&old[i], &new[j]) >= LEAST_BALANCE) {
                old[i].twin = j;
                is_taken[j] = true;
            }
        }
    }
    align_in_order(old, old_count, new, new_count, is_taken);
    free(is_taken);
}
