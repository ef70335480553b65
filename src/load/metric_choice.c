#include "load/metric_choice.h"

static int refuse_metric(struct reader *reader, const char *name)
{
    const struct profile *profile = reader->profile;
    struct buffer list = {0};
    for (size_t i = 0; i < profile->metrics.count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "",
                      profile_text(profile, profile->metrics.at[i].name).at);
    reader_fail(reader, "there is no metric '%s'; choose from: %s", name, buffer_string(&list));
    buffer_release(&list);
    return -1;
}

int metric_choose(struct reader *reader, bool has_other_inputs)
{
    struct profile *profile = reader->profile;
    if (!profile->metrics.count || !profile->cells.count) {
        profile->metric = NO_ID;
        return 0;
    }
    if (profile->metric == NO_ID)
        profile->metric = profile_find_metric(profile, TEXT("time"));
    if (profile->metric == NO_ID)
        profile->metric = 0;

    const char *name = reader->options->metric;
    uint32_t chosen = name ? profile_match_metric(profile, text_of(name)) : NO_ID;
    if (chosen != NO_ID) {
        profile->metric = chosen;
        profile->baseline = NO_ID;
    } else if (name &&
               !(has_other_inputs && profile->metrics.at[profile->metric].unit == UNIT_NONE)) {
        return refuse_metric(reader, name);
    }
    return 0;
}

void metric_give_way(struct profile *profile, struct warnings *warnings)
{
    const struct metric *empty = &profile->metrics.at[profile->metric];
    uint32_t best = NO_ID;
    int best_score = 0;
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        int score = 1 + (metric->role == ROLE_WEIGHT) + 2 * (metric->unit == empty->unit);
        if (metric->magnitude && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    if (best == NO_ID || best == profile->metric)
        return;
    warnings_add(warnings, false, "'%s' is zero throughout, so this shows '%s'; --metric chooses",
                 profile_text(profile, empty->name).at,
                 profile_text(profile, profile->metrics.at[best].name).at);
    profile->metric = best;
}
