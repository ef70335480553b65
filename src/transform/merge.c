#include "transform/merge.h"

#include "base/number.h"
#include "model/carry.h"

#include <stdio.h>

bool merge_units_agree(enum unit a, enum unit b)
{
    return a == b || a == UNIT_NONE || b == UNIT_NONE;
}

/* A sum without a unit takes the addend's, with its name, so that the order does not matter. */
static void pair_chosen_metrics(struct copy *copy)
{
    struct profile *sum = copy->target;
    const struct profile *addend = copy->source;
    const struct metric *added = &addend->metrics.at[addend->metric];
    struct metric *chosen = &sum->metrics.at[sum->metric];
    if (chosen->unit == UNIT_NONE && added->unit != UNIT_NONE) {
        chosen->unit = added->unit;
        if (profile_find_metric(sum, profile_text(addend, added->name)) == NO_ID)
            chosen->name = copy_string(copy, added->name);
    }
    copy->metrics[addend->metric] = sum->metric;
    if (sum->baseline != NO_ID)
        copy->metrics[addend->baseline] = sum->baseline;
}

static void pair_other_metrics(struct copy *copy, const char *name, struct warnings *warnings)
{
    static const char left_out[] = "%s: left out the metric '%s', which means something else in "
                                   "an earlier input";
    struct profile *sum = copy->target;
    for (size_t i = 0; i < copy->source->metrics.count; i++) {
        const struct metric *added = &copy->source->metrics.at[i];
        struct text metric_name = profile_text(copy->source, added->name);
        if (copy->metrics[i] != NO_ID)
            continue;
        uint32_t twin = profile_metric(sum, metric_name, added->unit);
        if (twin != sum->metric && merge_units_agree(sum->metrics.at[twin].unit, added->unit)) {
            copy->metrics[i] = twin;
            continue;
        }
        struct warning *warning = warnings_count(warnings, left_out, false);
        if (warning)
            snprintf(warning->message, sizeof warning->message, left_out, name, metric_name.at);
    }
}

int merge_profile(struct profile *sum, struct profile *addend, const char *name,
                  struct warnings *warnings, struct error *error)
{
    if (sum->metric == NO_ID) {
        struct profile empty = *sum;
        *sum = *addend;
        *addend = empty;
        return 0;
    }
    const struct metric *chosen = &sum->metrics.at[sum->metric];
    const struct metric *added = &addend->metrics.at[addend->metric];
    if (!merge_units_agree(chosen->unit, added->unit))
        return error_set(error,
                         "%s: its '%s' (%s) cannot be added to '%s' (%s): the units differ; "
                         "choose a metric that all inputs have with --metric",
                         name, profile_text(addend, added->name).at, unit_name(added->unit),
                         profile_text(sum, chosen->name).at, unit_name(chosen->unit));
    if ((sum->baseline == NO_ID) != (addend->baseline == NO_ID))
        return error_set(error,
                         "%s: two-count stacks cannot be added to a profile; if the first count is "
                         "the end of a name, say --from folded",
                         name);

    struct copy copy;
    copy_init(&copy, sum, addend);
    struct carry how = {0};
    if (sum->start_ns != NO_TIME && addend->start_ns != NO_TIME)
        how.shift_ns = number_subtract_clamped(sum->start_ns, addend->start_ns);
    pair_chosen_metrics(&copy);
    pair_other_metrics(&copy, name, warnings);
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_weights(&copy, &how);
    copy_release(&copy);
    return sum->fault.failed ? error_set(error, "%s: %s", name, sum->fault.message) : 0;
}
