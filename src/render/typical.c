#include "render/typical.h"

#include "base/map.h"

#include <math.h>

/* The frames of one function that have one kind and module. */
struct variant {
    uint32_t frame; /* the first in the ranking's detailed order */
    double weight;
};

static uint32_t variant_key(const struct profile *profile, uint32_t frame)
{
    return profile->frames.at[frame].module * FRAME_KIND_COUNT + profile->frames.at[frame].kind;
}

/* By rank, or NULL if no function has several. */
static bool *find_several_variants(const struct profile *profile, const struct ranking *ranking)
{
    bool *has_several = NULL;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        if (variant_key(profile, i) == variant_key(profile, ranking->frame[ranking->rank[i]]))
            continue;
        if (!has_several)
            has_several = memory_new(ranking->count, sizeof *has_several);
        has_several[ranking->rank[i]] = true;
    }
    return has_several;
}

/* By frame: the magnitude of the stacks that have it. */
static double *weigh_frames(const struct profile *profile)
{
    const struct weights *weights = &profile->metrics.at[profile->metric].weights;
    double *by_node = memory_new(profile->nodes.count, sizeof *by_node);
    double *by_frame = memory_new(profile->frames.count, sizeof *by_frame);
    for (size_t i = 0; i < weights->values.count; i++)
        if (weights->values.at[i])
            by_node[profile->cells.at[weights_cell(weights, i)].node] +=
                fabs((double)weights->values.at[i]);
    for (size_t i = profile->nodes.count - 1; i > 0; i--) {
        by_node[profile->nodes.at[i].parent] += by_node[i];
        by_frame[profile->nodes.at[i].frame] += by_node[i];
    }
    free(by_node);
    return by_frame;
}

static int compare_variants(const struct profile *profile, const struct ranking *ranking,
                            struct variant a, struct variant b)
{
    const struct frame *first = &profile->frames.at[a.frame];
    const struct frame *second = &profile->frames.at[b.frame];
    int order = (first->kind == FRAME_INLINED) - (second->kind == FRAME_INLINED);
    order = order ? order : !first->module - !second->module;
    order = order ? order : COMPARE(b.weight, a.weight);
    return order ? order : COMPARE(ranking->detail[a.frame], ranking->detail[b.frame]);
}

uint32_t *typical_frames(const struct profile *profile, const struct ranking *ranking)
{
    uint32_t *typical = memory_new(ranking->count, sizeof *typical);
    for (size_t rank = 0; rank < ranking->count; rank++)
        typical[rank] = ranking->frame[rank];
    bool *has_several = find_several_variants(profile, ranking);
    if (!has_several)
        return typical;

    double *weights = weigh_frames(profile);
    struct variant *variants = memory_new(profile->frames.count, sizeof *variants);
    uint32_t count = 0;
    struct map ids = {0};
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        if (!has_several[ranking->rank[i]] || weights[i] == 0)
            continue;
        uint32_t *id = map_at(&ids, pair_key(ranking->rank[i], variant_key(profile, i)));
        if (*id == NO_ID)
            *id = count++;
        struct variant *variant = &variants[*id];
        if (variant->weight == 0 || ranking->detail[i] < ranking->detail[variant->frame])
            variant->frame = i;
        variant->weight += weights[i];
    }
    struct variant *best = memory_new(ranking->count, sizeof *best);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = ranking->rank[variants[i].frame];
        if (best[rank].weight == 0 ||
            compare_variants(profile, ranking, variants[i], best[rank]) < 0) {
            best[rank] = variants[i];
            typical[rank] = variants[i].frame;
        }
    }
    free(best);
    map_release(&ids);
    free(variants);
    free(weights);
    free(has_several);
    return typical;
}
