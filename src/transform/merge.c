#include "transform/merge.h"

#include "base/number.h"
#include "model/carry.h"
#include "transform/pairing.h"

#include <stdio.h>

struct merger {
    struct copy copy;
    const char *name;
    struct warnings *warnings;
    size_t known; /* how many metrics the sum had before */
    bool *is_fed; /* by metric of the sum: one of the addend's goes into it */
};

bool merge_units_agree(enum unit a, enum unit b)
{
    return a == b || a == UNIT_NONE || b == UNIT_NONE;
}

static int check_unit(struct text metric, enum unit unit, const struct profile *addend,
                      uint32_t added, const char *name, struct error *error)
{
    if (merge_units_agree(unit, addend->metrics.at[added].unit))
        return 0;
    return error_set(error,
                     "%s: its '%s' (%s) cannot be added to '%.*s' (%s): the units differ; "
                     "choose a metric that all inputs have with --metric",
                     name, profile_text(addend, addend->metrics.at[added].name).at,
                     unit_name(addend->metrics.at[added].unit), TEXT_ARGS(metric), unit_name(unit));
}

int merge_check_unit(struct text metric, enum unit unit, const struct profile *addend,
                     const char *name, struct error *error)
{
    return check_unit(metric, unit, addend, addend->metric, name, error);
}

static void warn(struct merger *merger, const char *format, bool is_loss, struct text metric)
{
    struct warning *warning = warnings_count(merger->warnings, format, is_loss);
    if (warning)
        snprintf(warning->message, sizeof warning->message, format, merger->name, metric.at);
}

static void pair(struct merger *merger, uint32_t added, uint32_t twin)
{
    merger->copy.metrics[added] = twin;
    merger->is_fed[twin] = true;
}

/* A sum without a unit takes the addend's, with its name, so that the order does not matter. */
static void pair_chosen_metric(struct merger *merger, uint32_t id)
{
    struct profile *sum = merger->copy.target;
    const struct profile *addend = merger->copy.source;
    const struct metric *added = &addend->metrics.at[id];
    struct metric *chosen = &sum->metrics.at[sum->metric];
    bool has_one_unit = (chosen->unit == UNIT_NONE) != (added->unit == UNIT_NONE);
    if (has_one_unit && chosen->unit == UNIT_NONE) {
        chosen->unit = added->unit;
        chosen->role = added->role;
        chosen->is_sampled = added->is_sampled;
        chosen->samples = added->samples == id ? sum->metric : NO_ID;
        if (profile_find_metric(sum, profile_text(addend, added->name)) == NO_ID)
            chosen->name = copy_string(&merger->copy, added->name);
    }
    if (has_one_unit)
        warn(merger, "%s: weights without a unit are added to '%s', as if they had its unit", false,
             profile_text(sum, chosen->name));
    pair(merger, id, sum->metric);
    if (sum->baseline != NO_ID)
        pair(merger, addend->baseline, sum->baseline);
}

static void pair_by_name(struct merger *merger, uint32_t id)
{
    struct copy *copy = &merger->copy;
    const struct metric *added = &copy->source->metrics.at[id];
    struct text name = profile_text(copy->source, added->name);
    uint32_t twin = profile_find_metric(copy->target, name);
    if (twin == NO_ID) {
        pair(merger, id, copy_metric(copy, id, name));
    } else if (!merger->is_fed[twin] &&
               merge_units_agree(copy->target->metrics.at[twin].unit, added->unit)) {
        pair(merger, id, twin);
    } else {
        warn(merger, "%s: left out the metric '%s', which means something else in an earlier input",
             false, name);
    }
}

/* perf calls the count of its chosen event "samples", so counts go where their weights went. */
static void pair_count_of(struct merger *merger, uint32_t weight)
{
    struct copy *copy = &merger->copy;
    uint32_t count = copy->source->metrics.at[weight].samples;
    uint32_t twin = copy->metrics[weight];
    if (count == NO_ID || twin >= merger->known || copy->metrics[count] != NO_ID)
        return;
    uint32_t twin_count = copy->target->metrics.at[twin].samples;
    if (twin_count != NO_ID && !merger->is_fed[twin_count])
        pair(merger, count, twin_count);
}

/* A link between metrics holds in the sum only if it holds for all that went into both. */
static uint32_t merged_link(const struct merger *merger, uint32_t metric, uint32_t link,
                            uint32_t added_link)
{
    uint32_t twin = added_link == NO_ID ? NO_ID : merger->copy.metrics[added_link];
    if (metric >= merger->known)
        return twin >= merger->known ? twin : NO_ID;
    return link == twin ? link : NO_ID;
}

static void merge_links(struct merger *merger)
{
    const struct copy *copy = &merger->copy;
    struct metric *metrics = copy->target->metrics.at;
    for (size_t i = 0; i < merger->known; i++)
        if (!merger->is_fed[i] && metrics[i].samples != NO_ID && merger->is_fed[metrics[i].samples])
            metrics[i].samples = NO_ID;
    for (size_t i = 0; i < copy->source->metrics.count; i++) {
        const struct metric *added = &copy->source->metrics.at[i];
        uint32_t id = copy->metrics[i];
        if (id == NO_ID || metrics[id].samples == id)
            continue;
        metrics[id].samples = merged_link(merger, id, metrics[id].samples, added->samples);
        metrics[id].waiting = merged_link(merger, id, metrics[id].waiting, added->waiting);
    }
}

static void pair_metrics(struct merger *merger, uint32_t chosen)
{
    const struct copy *copy = &merger->copy;
    const struct profile *addend = copy->source;
    merger->known = copy->target->metrics.count;
    merger->is_fed = memory_new(merger->known + addend->metrics.count, sizeof(bool));
    pair_chosen_metric(merger, chosen);
    pair_count_of(merger, chosen);
    for (uint32_t i = 0; i < addend->metrics.count; i++) {
        if (copy->metrics[i] == NO_ID && addend->metrics.at[i].role != ROLE_SAMPLES &&
            profile_find_metric(copy->target, profile_text(addend, addend->metrics.at[i].name)) !=
                NO_ID) {
            pair_by_name(merger, i);
            pair_count_of(merger, i);
        }
    }
    for (uint32_t i = 0; i < addend->metrics.count; i++)
        if (copy->metrics[i] == NO_ID)
            pair_by_name(merger, i);
    merge_links(merger);
    free(merger->is_fed);
}

/* As pprof merges them, but what the inputs disagree on is dropped. */
static void merge_pprof_headers(struct copy *copy)
{
    struct pprof_header *sum = &copy->target->pprof;
    const struct pprof_header *added = &copy->source->pprof;
    if (sum->drop_frames != copy_string(copy, added->drop_frames) ||
        sum->keep_frames != copy_string(copy, added->keep_frames))
        sum->drop_frames = sum->keep_frames = 0;
    sum->period = MAX(sum->period, added->period);
    if (!added->is_known || sum->period_type != copy_string(copy, added->period_type) ||
        sum->period_unit != copy_string(copy, added->period_unit))
        *sum = (struct pprof_header){0};
}

int merge_profile(struct profile *sum, struct profile *addend, const char *name,
                  struct warnings *warnings, struct error *error)
{
    if (addend->metric == NO_ID)
        return 0;
    if (sum->metric == NO_ID) {
        struct profile empty = *sum;
        *sum = *addend;
        *addend = empty;
        return 0;
    }
    struct text leading = profile_text(sum, sum->metrics.at[sum->metric].name);
    uint32_t chosen = addend->baseline == NO_ID ? profile_find_metric(addend, leading) : NO_ID;
    chosen = chosen == NO_ID ? addend->metric : chosen;
    if (check_unit(leading, sum->metrics.at[sum->metric].unit, addend, chosen, name, error) != 0)
        return -1;
    if ((sum->baseline == NO_ID) != (addend->baseline == NO_ID))
        return error_set(error,
                         "%s: two-count stacks cannot be added to a profile; if the first count is "
                         "the end of a name, say --from folded",
                         name);

    struct merger merger = {.name = name, .warnings = warnings};
    struct carry how = {0};
    copy_init(&merger.copy, sum, addend);
    pool_find_all(&sum->strings, &addend->strings, merger.copy.strings);
    if (sum->start_ns != NO_TIME && addend->start_ns != NO_TIME)
        how.shift_ns = number_subtract_clamped(sum->start_ns, addend->start_ns);
    pair_metrics(&merger, chosen);
    pairing_map_functions(&merger.copy, PAIR_RUNS);
    merge_pprof_headers(&merger.copy);
    copy_nodes(&merger.copy);
    copy_cells(&merger.copy);
    carry_weights(&merger.copy, &how);
    copy_release(&merger.copy);
    return sum->fault.failed ? error_set(error, "%s: %s", name, sum->fault.message) : 0;
}
