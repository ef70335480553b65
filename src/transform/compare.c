#include "transform/compare.h"

#include "base/number.h"
#include "model/carry.h"
#include "transform/merge.h"

#include <math.h>

/* Whole weights with no unit are taken for sample counts, as flamegraph.pl takes them. */
static uint32_t samples_behind(const struct profile *side)
{
    const struct metric *chosen = &side->metrics.at[side->metric];
    bool is_bare = chosen->unit == UNIT_NONE && !chosen->decimals;
    return chosen->samples == NO_ID && is_bare ? side->metric : chosen->samples;
}

static void add_side(struct profile *diff, const struct profile *side, const struct text *names,
                     uint32_t metric, const char *samples_name)
{
    struct copy copy;
    copy_init(&copy, diff, side);
    for (uint32_t i = 0; i < side->frames.count; i++) {
        struct frame_texts frame = profile_frame_texts(side, i);
        frame.name = names[i];
        copy.frames[i] = profile_frame(diff, &frame);
    }
    copy.metrics[side->metric] = metric;
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_weights(&copy, NULL);
    uint32_t samples = samples_behind(side);
    if (samples != NO_ID) {
        const struct metric *counts = &side->metrics.at[samples];
        uint32_t twin = profile_samples_metric(diff, text_of(samples_name));
        profile_mark_sampled(diff, metric, twin);
        for (uint32_t cell = 0; cell < side->cells.count; cell++)
            profile_add(diff, copy.cells[cell], twin, metric_weight(counts, cell), NO_TIME);
    }
    copy_release(&copy);
}

/* Rounds the running sum and not each weight, so that the totals come out equal. */
static void normalize(struct profile *diff, struct error *error)
{
    struct metric *old = &diff->metrics.at[diff->baseline];
    long double from = (long double)metric_total(old);
    long double to = (long double)metric_total(&diff->metrics.at[diff->metric]);
    if (from == 0)
        return;
    if (fabsl((long double)old->magnitude * to / from) > (long double)INT64_MAX / 2) {
        error_set(error, "--normalize makes the weights overflow 64 bits");
        return;
    }
    int64_t sum = 0;
    int64_t scaled_sum = 0;
    struct weights scaled = {0};
    old->magnitude = 0;
    for (uint32_t cell = 0; cell < diff->cells.count; cell++) {
        sum += metric_weight(old, cell);
        int64_t weight = llroundl((long double)sum * to / from) - scaled_sum;
        weights_add(&scaled, cell, weight);
        scaled_sum += weight;
        old->magnitude += number_magnitude(weight);
    }
    weights_release(&old->weights);
    old->weights = scaled;
}

int compare_profiles(struct profile *diff, const struct profile *old, const struct profile *new,
                     const struct compare_options *options, struct error *error)
{
    const struct metric *before = &old->metrics.at[old->metric];
    const struct metric *after = &new->metrics.at[new->metric];
    if (!merge_units_agree(before->unit, after->unit))
        return error_set(
            error,
            "OLD's '%s' (%s) cannot be compared with NEW's '%s' (%s): the units differ; "
            "choose a metric that both have with --metric",
            profile_text(old, before->name).at, unit_name(before->unit),
            profile_text(new, after->name).at, unit_name(after->unit));
    enum unit unit = MAX(before->unit, after->unit);
    diff->baseline = profile_metric(diff, TEXT("old"), unit);
    diff->metric = profile_metric(diff, TEXT("new"), unit);
    profile_refine_metric(diff, diff->baseline, MAX(before->decimals, after->decimals));
    profile_refine_metric(diff, diff->metric, MAX(before->decimals, after->decimals));

    struct identities identities;
    identities_init(&identities, old, new, &options->identity);
    add_side(diff, new, identities.new_names, diff->metric, "new samples");
    add_side(diff, old, identities.old_names, diff->baseline, "old samples");
    identities_release(&identities);
    diff->start_ns = diff->end_ns = NO_TIME;
    if (diff->fault.failed)
        return error_set(error, "%s", diff->fault.message);
    if (options->normalize)
        normalize(diff, error);
    return error->failed ? -1 : 0;
}

void compare_drop_samples(struct profile *diff)
{
    while (diff->metrics.count > 2)
        profile_drop_metric(diff, 2);
}
