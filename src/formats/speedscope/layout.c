#include "formats/speedscope/layout.h"

#include "base/map.h"

struct placed_frame {
    uint32_t frame;
    uint32_t function; /* equal for frames of one name, module and file */
    enum frame_kind kind;
};

static bool is_same_function(const struct frame *a, const struct frame *b)
{
    return a->name == b->name && a->module == b->module && a->file == b->file;
}

static int by_function_and_kind(const void *left, const void *right, void *context)
{
    const struct placed_frame *a = left;
    const struct placed_frame *b = right;
    (void)context;
    return a->function != b->function ? COMPARE(a->function, b->function)
                                      : COMPARE(a->kind, b->kind);
}

/* speedscope tells frames apart by index, so a frame for each line would cut a function to bits. */
static void rank_without_lines(struct ranking *ranking, const struct profile *profile)
{
    const struct frame *frames = profile->frames.at;
    size_t count = profile->frames.count;
    struct placed_frame *order = memory_new(count, sizeof *order);
    ranking_init(ranking, profile, NULL);
    for (uint32_t frame = 0; frame < count; frame++)
        order[ranking->detail[frame]] = (struct placed_frame){frame, 0, frames[frame].kind};
    for (size_t i = 1; i < count; i++)
        order[i].function = order[i - 1].function +
                            !is_same_function(&frames[order[i - 1].frame], &frames[order[i].frame]);
    memory_sort(order, count, sizeof *order, by_function_and_kind, NULL);

    ranking->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!i || by_function_and_kind(&order[i - 1], &order[i], NULL) != 0)
            ranking->frame[ranking->count++] = order[i].frame;
        ranking->rank[order[i].frame] = (uint32_t)ranking->count - 1;
        ranking->detail[order[i].frame] = i;
    }
    free(order);
}

static void number_frames(struct layout *layout, const struct ranking *ranking)
{
    uint32_t *number_of_rank = memory_new(ranking->count, sizeof *number_of_rank);
    layout->frame_of_block = memory_new(layout->tree.blocks.count, sizeof(uint32_t));
    for (size_t block = 1; block < layout->tree.blocks.count; block++) {
        uint32_t rank = ranking->rank[layout->tree.blocks.at[block].frame];
        if (!number_of_rank[rank]) {
            ARRAY_PUSH(layout->frames, ranking->frame[rank]);
            number_of_rank[rank] = (uint32_t)layout->frames.count;
        }
        layout->frame_of_block[block] = number_of_rank[rank] - 1;
    }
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
    rank_without_lines(&ranking, profile);
    tree_init(&layout->tree, profile, &ranking, ranking.rank);
    number_frames(layout, &ranking);
    ranking_release(&ranking);
    number_metadata(layout);
}

void layout_release(struct layout *layout)
{
    timeline_release(&layout->timeline);
    tree_release(&layout->tree);
    ARRAY_RELEASE(layout->frames);
    free(layout->frame_of_block);
    ARRAY_RELEASE(layout->metadata);
    free(layout->metadata_of_cell);
}
