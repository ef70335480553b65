#include "transform/compare.h"

#include "model/carry.h"
#include "transform/anonymous.h"
#include "transform/merge.h"
#include "transform/namesakes.h"
#include "transform/pairing.h"
#include "transform/programs.h"
#include "transform/rename.h"

void comparison_init(struct comparison *comparison, const struct compare_options *options,
                     unsigned keep)
{
    *comparison = (struct comparison){.options = *options};
    runs_init(&comparison->sides[OLD_SIDE], keep);
    runs_init(&comparison->sides[NEW_SIDE], keep);
    profile_init(&comparison->diff, keep);
}

void comparison_release(struct comparison *comparison)
{
    runs_release(&comparison->sides[OLD_SIDE]);
    runs_release(&comparison->sides[NEW_SIDE]);
    weights_release(&comparison->sums[OLD_SIDE].weights);
    weights_release(&comparison->sums[NEW_SIDE].weights);
    buffer_release(&comparison->metric);
    profile_release(&comparison->diff);
}

int comparison_add(struct comparison *comparison, enum compared_side side,
                   const struct profile *run, const char *name, struct error *error)
{
    uint32_t id = run->metric;
    if (id != NO_ID) {
        bool is_first = !comparison->metric.size;
        uint32_t namesake =
            is_first ? NO_ID : profile_find_metric(run, buffer_text(&comparison->metric));
        id = namesake == NO_ID ? id : namesake;
        const struct metric *metric = &run->metrics.at[id];
        if (!merge_units_agree(comparison->unit, metric->unit))
            return error_set(
                error,
                "%s: its '%s' (%s) cannot be compared with '%s' (%s): the units differ; "
                "choose a metric that both sides have with --metric",
                name, profile_text(run, metric->name).at, unit_name(metric->unit),
                buffer_string(&comparison->metric), unit_name(comparison->unit));
        if (is_first)
            buffer_set(&comparison->metric, profile_text(run, metric->name));
        comparison->mixes_units |= !is_first && metric->unit != comparison->unit;
        comparison->unit = MAX(comparison->unit, metric->unit);
    }
    struct runs *runs = &comparison->sides[side];
    runs_add(runs, run, id, name);
    return runs->sum.fault.failed ? error_set(error, "%s: %s", name, runs->sum.fault.message) : 0;
}

/* Folded text cannot say that a root only groups, so the other side may say it for both. */
static void copy_nodes_with_groups(struct copy *copy, struct pool *groups)
{
    const struct profile *side = copy->source;
    for (size_t i = 1; i < side->nodes.count; i++) {
        const struct node *node = &side->nodes.at[i];
        struct text name = profile_frame_name(side, node->frame);
        bool is_group = node->parent == ROOT_NODE && name.size && pool_find(groups, name) != NO_ID;
        copy->nodes[i] = profile_child(copy->target, copy->nodes[node->parent],
                                       is_group ? profile_group_frame(copy->target, name)
                                                : copy_frame(copy, node->frame));
    }
}

static void add_side(struct comparison *comparison, enum compared_side side, struct pool *groups)
{
    struct profile *diff = &comparison->diff;
    struct runs *runs = &comparison->sides[side];
    struct copy copy;
    copy_init(&copy, diff, &runs->sum);
    uint32_t metric = copy.metrics[RUNS_WEIGHT] = comparison_metric(comparison, side);
    if (!comparison->sides[OLD_SIDE].lacks_samples && !comparison->sides[NEW_SIDE].lacks_samples) {
        copy.metrics[RUNS_SAMPLES] = profile_samples_metric(
            diff, side == OLD_SIDE ? TEXT("old samples") : TEXT("new samples"));
        profile_mark_sampled(diff, metric, copy.metrics[RUNS_SAMPLES]);
    }
    pairing_map_functions(&copy, PAIR_VERSIONS);
    copy_nodes_with_groups(&copy, groups);
    copy_cells(&copy);
    carry_weights(&copy, NULL);
    runs->cells = copy.cells;
    copy.cells = NULL;
    copy_release(&copy);
    profile_release(&runs->sum);
    profile_init(&runs->sum, 0);
}

static void add_metrics(struct comparison *comparison)
{
    struct profile *diff = &comparison->diff;
    int decimals = MAX(comparison->sides[OLD_SIDE].sum.metrics.at[RUNS_WEIGHT].decimals,
                       comparison->sides[NEW_SIDE].sum.metrics.at[RUNS_WEIGHT].decimals);
    diff->baseline = profile_metric(diff, TEXT("old"), comparison->unit);
    diff->metric = profile_metric(diff, TEXT("new"), comparison->unit);
    profile_refine_metric(diff, diff->baseline, decimals);
    profile_refine_metric(diff, diff->metric, decimals);
}

/* So that what is one function is equal on both sides, but for a place that may have moved. */
static void unify_functions(struct profile *old, struct profile *new,
                            const struct identity_options *options, struct warnings *warnings)
{
    anonymous_name_runs_alike(old);
    anonymous_name_runs_alike(new);
    if (options->is_strict) {
        anonymous_drop_columns_like(old, new);
        anonymous_drop_columns_like(new, old);
    }
    rename_spelled_like(old, new);
    rename_spelled_like(new, old);
    programs_unify_names(old, new, options, warnings);
    identity_unify_names(old, new, options);
    namesakes_join_alike(old, new, warnings);
}

int comparison_finish(struct comparison *comparison, struct warnings *warnings, struct error *error)
{
    struct profile *diff = &comparison->diff;
    struct runs *old = &comparison->sides[OLD_SIDE];
    struct runs *new = &comparison->sides[NEW_SIDE];
    if (old->idle == old->list.count && new->idle == new->list.count)
        return error_set(error, "none of the inputs has any samples");
    if (comparison->mixes_units && comparison->unit != UNIT_COUNT && !comparison->options.normalize)
        warnings_add(warnings, false,
                     "weights without a unit are compared with %s, as if they had that unit; "
                     "--metric samples compares counts, and --normalize shares",
                     unit_name(comparison->unit));
    unify_functions(&old->sum, &new->sum, &comparison->options.identity, warnings);
    struct pool groups = {0};
    for (struct runs *runs = old; runs <= new; runs++)
        for (size_t i = 0; i < runs->sum.functions.count; i++)
            if (runs->sum.functions.at[i].traits & FUNCTION_IS_GROUP)
                pool_intern(&groups, profile_text(&runs->sum, runs->sum.functions.at[i].name));
    add_metrics(comparison);
    add_side(comparison, NEW_SIDE, &groups);
    add_side(comparison, OLD_SIDE, &groups);
    pool_release(&groups);
    diff->start_ns = diff->end_ns = NO_TIME;

    if (comparison->options.normalize && (!metric_total(&diff->metrics.at[diff->baseline]) ||
                                          !metric_total(&diff->metrics.at[diff->metric]))) {
        warnings_add(warnings, false, "--normalize does nothing, as one side's total is zero");
        comparison->options.normalize = false;
    }
    return diff->fault.failed ? error_set(error, "%s", diff->fault.message) : 0;
}

void comparison_drop_samples(struct comparison *comparison)
{
    while (comparison->diff.metrics.count > 2)
        profile_drop_metric(&comparison->diff, 2);
}
