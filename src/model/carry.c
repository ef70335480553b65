#include "model/carry.h"

#include "base/number.h"

static int64_t shifted(const struct carry *how, int64_t time_ns)
{
    if (time_ns == NO_TIME)
        return NO_TIME;
    if (how->has_range)
        time_ns = MIN(MAX(time_ns, how->from_ns), how->to_ns);
    return number_add_clamped(time_ns, how->shift_ns);
}

static void carry_moment(struct copy *copy, const struct carry *how, struct moment moment)
{
    const struct metric *column = &copy->source->metrics.at[moment.metric];
    uint32_t metric = copy->metrics[moment.metric];
    if (metric == NO_ID || copy->cells[moment.cell] == NO_ID)
        return;
    if (how->has_lost_leaf && how->has_lost_leaf[moment.cell] && column->role == ROLE_CALLS &&
        moment.metric != copy->source->metric)
        return;
    int finer = copy->target->metrics.at[metric].decimals - column->decimals;
    if (finer && __builtin_mul_overflow(moment.weight, number_power_of_ten(finer), &moment.weight))
        moment.weight = INT64_MIN; /* which profile_add refuses as an overflow */
    profile_add(copy->target, copy->cells[moment.cell], metric, moment.weight,
                shifted(how, moment.time_ns));
}

bool carry_clip(const struct carry *how, const struct profile *source, struct moment *moment)
{
    if (!how->has_range)
        return true;
    const struct metric *metric = &source->metrics.at[moment->metric];
    if (!metric->is_sampled && metric->unit == UNIT_NANOSECONDS && !metric->decimals &&
        moment->weight > 0 && moment->time_ns != NO_TIME) {
        int64_t end_ns = MIN(number_add_clamped(moment->time_ns, moment->weight), how->to_ns);
        moment->time_ns = MAX(moment->time_ns, how->from_ns);
        moment->weight = number_subtract_clamped(end_ns, moment->time_ns);
        return moment->weight > 0;
    }
    return moment->time_ns >= how->from_ns && moment->time_ns < how->to_ns;
}

static void carry_moments(struct copy *copy, const struct carry *how)
{
    for (size_t i = 0; i < copy->source->moments.count; i++) {
        struct moment moment = copy->source->moments.at[i];
        if (carry_clip(how, copy->source, &moment))
            carry_moment(copy, how, moment);
    }
}

static void carry_sums(struct copy *copy, const struct carry *how)
{
    for (uint32_t metric = 0; metric < copy->source->metrics.count; metric++) {
        const struct weights *weights = &copy->source->metrics.at[metric].weights;
        for (size_t i = 0; i < weights->values.count; i++)
            if (weights->values.at[i])
                carry_moment(copy, how,
                             (struct moment){NO_TIME, weights->values.at[i],
                                             weights_cell(weights, i), metric});
    }
}

static void carry_slices(struct copy *copy, const struct carry *how)
{
    const struct profile *source = copy->source;
    for (size_t i = 0; i < source->slices.count; i++) {
        struct slice slice = source->slices.at[i];
        if (copy->cells[slice.cell] == NO_ID || copy->metrics[slice.metric] == NO_ID ||
            (how->has_lost_leaf && how->has_lost_leaf[slice.cell]) ||
            (how->has_range && (slice.end_ns <= how->from_ns || slice.start_ns >= how->to_ns)))
            continue;
        profile_add_slice(copy->target,
                          (struct slice){shifted(how, slice.start_ns), shifted(how, slice.end_ns),
                                         copy->cells[slice.cell], copy->metrics[slice.metric]});
    }
    const struct weights *totals = &source->slice_totals;
    for (size_t i = 0; !source->slices.count && i < totals->values.count; i++)
        if (totals->values.at[i] && copy->cells[weights_cell(totals, i)] != NO_ID)
            weights_add_clamped(&copy->target->slice_totals, copy->cells[weights_cell(totals, i)],
                                totals->values.at[i]);
}

static void carry_descriptions(struct copy *copy, const struct carry *how)
{
    const struct profile *source = copy->source;
    struct profile *target = copy->target;
    for (size_t i = 0; i < source->pauses.count; i++) {
        const struct pause *pause = &source->pauses.at[i];
        if (copy->threads[pause->thread] != NO_ID)
            profile_add_pause(target, copy->threads[pause->thread], shifted(how, pause->start_ns),
                              shifted(how, pause->end_ns), profile_text(source, pause->reason));
    }
    for (size_t i = 0; i < source->facts.count; i++)
        profile_add_fact(target, profile_text(source, source->facts.at[i].key),
                         profile_text(source, source->facts.at[i].value));
    for (size_t i = 0; i < source->label_units.count; i++)
        profile_add_label_unit(target, profile_text(source, source->label_units.at[i].key),
                               profile_text(source, source->label_units.at[i].value));
}

void carry_weights(struct copy *copy, const struct carry *how)
{
    static const struct carry unchanged = {0};
    const struct profile *source = copy->source;
    struct profile *target = copy->target;
    how = how ? how : &unchanged;
    for (size_t i = 0; i < source->metrics.count; i++)
        if (copy->metrics[i] != NO_ID)
            profile_refine_metric(target, copy->metrics[i], source->metrics.at[i].decimals);
    if (source->keep & KEEP_ORDER)
        carry_moments(copy, how);
    else
        carry_sums(copy, how);
    profile_cover(target, shifted(how, source->start_ns));
    profile_cover(target, shifted(how, source->end_ns));
    target->is_order_lost &= source->is_order_lost;
    target->may_mix_siblings |= source->may_mix_siblings;
    carry_slices(copy, how);
    carry_descriptions(copy, how);
}

void carry_whole(struct copy *copy)
{
    /* In the source's order, so that reading a file in parts numbers them as one pass would. */
    for (uint32_t module = 0; module < copy->source->modules.count; module++)
        copy_module(copy, module);
    for (uint32_t frame = 0; frame < copy->source->frames.count; frame++)
        copy_frame(copy, frame);
    for (uint32_t thread = 0; thread < copy->source->threads.count; thread++)
        copy_thread(copy, thread);
    copy_metrics(copy);
    copy_nodes(copy);
    copy_cells(copy);
    carry_weights(copy, NULL);
}

void carry_and_replace(struct copy *copy, struct profile *source, const struct carry *how)
{
    carry_weights(copy, how);
    copy_release(copy);
    profile_release(source);
    *source = *copy->target;
}
