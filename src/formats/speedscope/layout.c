#include "formats/speedscope/layout.h"

#include "base/map.h"

struct placed_frame {
    uint32_t frame, rank;
    uint32_t module;
    enum frame_kind kind;
};

static int by_function_and_kind(const void *left, const void *right, void *profile)
{
    const struct placed_frame *a = left;
    const struct placed_frame *b = right;
    int order = COMPARE(a->rank, b->rank);
    order = order ? order : profile_compare_strings(profile, a->module, b->module);
    return order ? order : COMPARE(a->kind, b->kind);
}

/* speedscope tells frames apart by index, so a frame for each line would cut a function to bits. */
static void rank_without_lines(struct ranking *ranking, const struct layout *layout)
{
    const struct profile *profile = layout->profile;
    size_t count = profile->frames.count;
    struct placed_frame *order = memory_new(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const struct frame *frame = &profile->frames.at[i];
        order[layout->functions.detail[i]] = (struct placed_frame){
            i, layout->functions.rank[i], profile->modules.at[frame->module].path, frame->kind};
    }
    memory_sort(order, count, sizeof *order, by_function_and_kind, (void *)profile);
    *ranking = (struct ranking){.rank = memory_new(count, sizeof(uint32_t)),
                                .detail = memory_new(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        ranking->count += !i || by_function_and_kind(&order[i - 1], &order[i], (void *)profile);
        ranking->rank[order[i].frame] = (uint32_t)ranking->count - 1;
        ranking->detail[order[i].frame] = i;
    }
    free(order);
}

static void number_frames(struct layout *layout, const struct ranking *ranking)
{
    uint32_t *number_of_rank = memory_new(ranking->count, sizeof *number_of_rank);
    bool *has_one_line = tree_find_single_lines(&layout->tree, layout->profile);
    layout->frame_of_block = memory_new(layout->tree.blocks.count, sizeof(uint32_t));
    for (size_t block = 1; block < layout->tree.blocks.count; block++) {
        uint32_t frame = layout->tree.blocks.at[block].frame;
        uint32_t *number = &number_of_rank[ranking->rank[frame]];
        if (!*number) {
            ARRAY_PUSH(layout->frames, (struct listed_frame){frame, true});
            *number = (uint32_t)layout->frames.count;
        }
        struct listed_frame *listed = &layout->frames.at[*number - 1];
        listed->has_one_line &=
            has_one_line[block] && profile_same_line(layout->profile, frame, listed->frame);
        layout->frame_of_block[block] = *number - 1;
    }
    free(has_one_line);
    free(number_of_rank);
}

static void number_metadata(struct layout *layout)
{
    const struct profile *profile = layout->profile;
    struct map numbers = {0};
    layout->metadata_of_cell = memory_new(profile->cells.count, sizeof(uint32_t));
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        if (!cell->metadata)
            continue;
        uint32_t *number = map_at(&numbers, pair_key(cell->metadata, cell->origin));
        if (*number == NO_ID) {
            ARRAY_PUSH(layout->metadata, i);
            *number = (uint32_t)layout->metadata.count;
        }
        layout->metadata_of_cell[i] = *number;
    }
    map_release(&numbers);
}

void layout_init(struct layout *layout, const struct profile *profile)
{
    *layout = (struct layout){.profile = profile};
    timeline_init(&layout->timeline, profile, profile->metric);
    /* Times that were clamped no longer differ by their weights. */
    layout->timeline.has_clock &= layout->timeline.end < INT64_MAX;

    struct ranking ranking;
    ranking_init(&layout->functions, profile);
    rank_without_lines(&ranking, layout);
    tree_init(&layout->tree, profile, &ranking, ranking.rank);
    number_frames(layout, &ranking);
    ranking_release(&ranking);
    number_metadata(layout);
}

void layout_release(struct layout *layout)
{
    timeline_release(&layout->timeline);
    ranking_release(&layout->functions);
    tree_release(&layout->tree);
    ARRAY_RELEASE(layout->frames);
    free(layout->frame_of_block);
    ARRAY_RELEASE(layout->metadata);
    free(layout->metadata_of_cell);
}
