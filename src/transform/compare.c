#include "transform/compare.h"

#include "base/number.h"
#include "model/copy.h"
#include "transform/merge.h"

#include <math.h>

/* Whole weights with no unit are taken for sample counts, as flamegraph.pl takes them. */
static uint32_t samples_behind(const struct profile *side)
{
    const struct metric *chosen = &side->metrics.at[side->metric];
    uint32_t samples = profile_find_metric(side, TEXT("samples"));
    if (samples == NO_ID && chosen->unit == UNIT_NONE && !chosen->decimals)
        return side->metric;
    /* `samples` counts a profiler's ticks, and not its allocations or calls. */
    bool is_ticked =
        chosen->unit == UNIT_NANOSECONDS ||
        (chosen->unit == UNIT_COUNT && !text_is(profile_text(side, chosen->name), "calls"));
    if (samples == NO_ID || (samples != side->metric && !is_ticked))
        return NO_ID;
    return samples;
}

static void add_side(struct profile *diff, const struct profile *side, const struct text *names,
                     uint32_t metric, const char *samples_name)
{
    struct copy copy;
    copy_init(&copy, diff, side);
    for (size_t i = 0; i < side->frames.count; i++) {
        const struct frame *frame = &side->frames.at[i];
        copy.frames[i] =
            profile_frame(diff, &(struct frame_texts){names[i], profile_text(side, frame->file),
                                                      profile_text(side, frame->module),
                                                      frame->line, frame->kind});
    }
    copy.metrics[side->metric] = metric;
    copy_nodes(&copy);
    copy_cells(&copy);
    copy_weights(&copy);
    uint32_t samples = samples_behind(side);
    if (samples != NO_ID) {
        const struct metric *counts = &side->metrics.at[samples];
        uint32_t twin = profile_metric(diff, text_of(samples_name), UNIT_COUNT);
        for (uint32_t cell = 0; cell < counts->weights.count; cell++)
            profile_add(diff, copy.cells[cell], twin, counts->weights.at[cell], NO_TIME);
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
    old->magnitude = 0;
    for (size_t i = 0; i < old->weights.count; i++) {
        sum += old->weights.at[i];
        old->weights.at[i] = llroundl((long double)sum * to / from) - scaled_sum;
        scaled_sum += old->weights.at[i];
        old->magnitude += number_magnitude(old->weights.at[i]);
    }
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
    add_side(diff, new, identities.new_names, diff->metric, NEW_SAMPLES);
    add_side(diff, old, identities.old_names, diff->baseline, OLD_SAMPLES);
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
