/* A profile's metrics, and the weights in them. */
#include "model/profile.h"

#include "base/limits.h"
#include "base/number.h"

uint32_t profile_find_metric(const struct profile *profile, struct text name)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (text_equal(profile_text(profile, profile->metrics.at[i].name), name))
            return i;
    return NO_ID;
}

uint32_t profile_match_metric(const struct profile *profile, struct text name)
{
    uint32_t found = profile_find_metric(profile, name);
    for (uint32_t i = 0; found == NO_ID && i < profile->metrics.count; i++) {
        struct text full = profile_text(profile, profile->metrics.at[i].name);
        char next = text_first(text_after(full, name.size));
        if (text_equal(text_head(full, name.size), name) && (next == ':' || next == '/'))
            found = i;
    }
    return found;
}

uint32_t profile_metric(struct profile *profile, struct text name, enum unit unit)
{
    uint32_t string = profile_string(profile, name);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.at[i].name == string)
            return i;
    if (profile->metrics.count == MAX_METRICS) {
        error_set(&profile->fault, "there are more metrics than the limit of %d", MAX_METRICS);
        return 0;
    }
    ARRAY_PUSH(profile->metrics,
               (struct metric){.name = string, .unit = unit, .samples = NO_ID, .waiting = NO_ID});
    return (uint32_t)profile->metrics.count - 1;
}

uint32_t profile_samples_metric(struct profile *profile, struct text name)
{
    uint32_t metric = profile_metric(profile, name, UNIT_COUNT);
    profile->metrics.at[metric].role = ROLE_SAMPLES;
    profile_mark_sampled(profile, metric, metric);
    return metric;
}

uint32_t profile_calls_metric(struct profile *profile)
{
    uint32_t metric = profile_metric(profile, TEXT("calls"), UNIT_COUNT);
    profile->metrics.at[metric].role = ROLE_CALLS;
    return metric;
}

void profile_mark_sampled(struct profile *profile, uint32_t metric, uint32_t samples)
{
    profile->metrics.at[metric].is_sampled = true;
    profile->metrics.at[metric].samples = samples;
}

uint32_t profile_find_role(const struct profile *profile, enum metric_role role)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (profile->metrics.at[i].role == role)
            return i;
    return NO_ID;
}

static uint32_t id_after_drop(uint32_t id, uint32_t dropped)
{
    return id == dropped || id == NO_ID ? NO_ID : id - (id > dropped);
}

void profile_drop_metric(struct profile *profile, uint32_t metric)
{
    struct metric *dropped = &profile->metrics.at[metric];
    weights_release(&dropped->weights);
    memmove(dropped, dropped + 1, (--profile->metrics.count - metric) * sizeof *dropped);
    profile->metric = id_after_drop(profile->metric, metric);
    profile->baseline = id_after_drop(profile->baseline, metric);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        struct metric *other = &profile->metrics.at[i];
        other->samples = id_after_drop(other->samples, metric);
        other->waiting = id_after_drop(other->waiting, metric);
    }
    size_t kept = 0;
    for (size_t i = 0; i < profile->slices.count; i++) {
        struct slice slice = profile->slices.at[i];
        slice.metric = id_after_drop(slice.metric, metric);
        if (slice.metric != NO_ID)
            profile->slices.at[kept++] = slice;
    }
    profile->slices.count = kept;
    kept = 0;
    for (size_t i = 0; i < profile->moments.count; i++) {
        struct moment moment = profile->moments.at[i];
        moment.metric = id_after_drop(moment.metric, metric);
        if (moment.metric != NO_ID)
            profile->moments.at[kept++] = moment;
    }
    profile->moments.count = kept;
}

static void overflow(struct profile *profile, const struct metric *metric)
{
    error_set(&profile->fault, "the sum of '%s' overflows 64 bits%s",
              profile_text(profile, metric->name).at,
              metric->decimals ? " with its decimals; round the weights" : "");
}

void profile_refine_metric(struct profile *profile, uint32_t metric, int decimals)
{
    struct metric *column = &profile->metrics.at[metric];
    if (decimals <= column->decimals)
        return;
    int64_t factor = number_power_of_ten(decimals - column->decimals);
    column->decimals = decimals;
    if (column->magnitude > (uint64_t)(INT64_MAX / factor)) {
        overflow(profile, column);
        return;
    }
    column->magnitude *= (uint64_t)factor;
    for (size_t i = 0; i < column->weights.values.count; i++)
        column->weights.values.at[i] *= factor;
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == metric)
            profile->moments.at[i].weight *= factor;
}

void profile_add(struct profile *profile, uint32_t cell, uint32_t metric, int64_t weight,
                 int64_t time_ns)
{
    struct metric *column = &profile->metrics.at[metric];
    profile_cover(profile, time_ns);
    if (!weight)
        return;
    if (number_magnitude(weight) > INT64_MAX - column->magnitude) {
        overflow(profile, column);
        return;
    }
    column->magnitude += number_magnitude(weight);
    weights_add(&column->weights, cell, weight);
    if (time_ns != NO_TIME && column->unit == UNIT_NANOSECONDS && !column->decimals && weight > 0)
        profile_cover(profile, number_add_clamped(time_ns, weight));
    if (profile->keep & KEEP_ORDER)
        ARRAY_PUSH(profile->moments, (struct moment){time_ns, weight, cell, metric});
}

int64_t metric_total(const struct metric *metric)
{
    int64_t total = 0;
    for (size_t i = 0; i < metric->weights.values.count; i++)
        total += metric->weights.values.at[i];
    return total;
}

const char *metric_role_name(enum metric_role role)
{
    static const char *const names[] = {
        [ROLE_WEIGHT] = "weight", [ROLE_SAMPLES] = "samples", [ROLE_CALLS] = "calls"};
    return names[role];
}
