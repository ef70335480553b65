#include "render/placement.h"

#include "base/number.h"
#include "model/timeline.h"

#include <math.h>

/* A small input can have millions of wide frames, if its stacks are deep. rsvg-convert refuses a
 * million elements, so past the depth of ordinary stacks a picture ends at about this size. */
#define ORDINARY_DEPTH 128
#define MOST_PICTURE_BYTES ((uint64_t)48 << 20)
#define BYTES_A_BOX 256

struct arranger {
    struct placement *placement;
    const struct tree *tree;
    double least_weight;
    uint32_t most_depth;
    int64_t *waiting; /* by block */
};

/* Until placement_init ends, a box is measured in weight. */
static bool add_box(struct arranger *arranger, struct box box)
{
    if (box.width <= 0 || box.width < arranger->least_weight)
        return false;
    uint32_t depth = arranger->tree->blocks.at[box.block].depth;
    if (depth > arranger->most_depth) {
        arranger->placement->is_cut = true;
        return false;
    }
    ARRAY_PUSH(arranger->placement->boxes, box);
    arranger->placement->depth = MAX(arranger->placement->depth, depth);
    return true;
}

static int widest_first(const void *a, const void *b, void *widths)
{
    return COMPARE(((double *)widths)[*(const uint32_t *)b],
                   ((double *)widths)[*(const uint32_t *)a]);
}

static void arrange_tree(struct arranger *arranger, double *widths, const int64_t *totals,
                         const int64_t *old_totals, bool by_weight)
{
    const struct block *blocks = arranger->tree->blocks.at;
    ARRAY(uint32_t) children = {0};
    for (size_t i = 0; i < arranger->placement->boxes.count; i++) {
        struct box parent = arranger->placement->boxes.at[i];
        children.count = 0;
        for (uint32_t child = parent.block + 1; child < blocks[parent.block].end;
             child = blocks[child].end)
            ARRAY_PUSH(children, child);
        if (by_weight)
            ARRAY_SORT(children, widest_first, widths);
        double start = parent.start;
        for (size_t j = 0; j < children.count; j++) {
            uint32_t child = children.at[j];
            add_box(arranger,
                    (struct box){child, start, widths[child], totals[child],
                                 old_totals ? old_totals[child] : 0, arranger->waiting[child]});
            start += widths[child];
        }
    }
    ARRAY_RELEASE(children);
}

/* Sums so far, from which an open box's own are differences. */
struct running {
    ARRAY(struct box) open; /* by depth, less one */
    double width;
    int64_t total, waiting;
};

static void close_boxes(struct arranger *arranger, struct running *running, size_t depth)
{
    while (running->open.count > depth) {
        struct box box = running->open.at[--running->open.count];
        box.width = running->width - box.start;
        box.total = running->total - box.total;
        box.waiting = running->waiting - box.waiting;
        add_box(arranger, box);
    }
}

/*
 * Without metadata one cell has both running and waiting, and a span gets its share of each.
 * `seen` is the cell's weight so far, which keeps rounding from adding up.
 */
static int64_t waiting_part(const struct profile *profile, const struct span *span, int64_t *seen)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    int64_t whole = metric_weight(metric, span->cell);
    int64_t waited = metric_weight(&profile->metrics.at[metric->waiting], span->cell);
    if (waited <= 0 || waited >= whole)
        return waited ? span->weight : 0;
    double share = (double)waited / (double)whole;
    int64_t before = llround(share * (double)*seen);
    *seen += span->weight;
    return llround(share * (double)*seen) - before;
}

static void arrange_moments(struct arranger *arranger, const struct profile *profile)
{
    const struct block *blocks = arranger->tree->blocks.at;
    bool has_waiting = profile->metrics.at[profile->metric].waiting != NO_ID;
    int64_t *seen = memory_new(has_waiting ? profile->cells.count : 0, sizeof *seen);
    struct running running = {0};
    struct timeline timeline;
    timeline_init(&timeline, profile, profile->metric);
    for (size_t i = 0; i < timeline.lanes.count; i++) {
        for (size_t j = 0; j < timeline.lanes.at[i].count; j++) {
            const struct span *span = &timeline.spans.at[timeline.lanes.at[i].first + j];
            uint32_t leaf = arranger->tree->block_of_node[profile->cells.at[span->cell].node];
            uint32_t shared = leaf;
            while (shared && (blocks[shared].depth > running.open.count ||
                              running.open.at[blocks[shared].depth - 1].block != shared))
                shared = blocks[shared].parent;
            close_boxes(arranger, &running, blocks[shared].depth);
            ARRAY_EXTEND(running.open, blocks[leaf].depth);
            for (uint32_t block = leaf; block != shared; block = blocks[block].parent)
                running.open.at[blocks[block].depth - 1] =
                    (struct box){block, running.width, 0, running.total, 0, running.waiting};
            running.width += fabs((double)span->weight);
            running.total += span->weight;
            if (has_waiting)
                running.waiting += waiting_part(profile, span, &seen[span->cell]);
        }
        close_boxes(arranger, &running, 0);
    }
    ARRAY_RELEASE(running.open);
    free(seen);
    timeline_release(&timeline);
}

static void cut_to_size(struct placement *placement, const struct profile *profile,
                        const struct tree *tree)
{
    if (placement->depth <= ORDINARY_DEPTH)
        return;
    uint64_t *level_bytes = memory_new((size_t)placement->depth + 1, sizeof *level_bytes);
    for (size_t i = 1; i < placement->boxes.count; i++) {
        const struct block *block = &tree->blocks.at[placement->boxes.at[i].block];
        level_bytes[block->depth] += BYTES_A_BOX + profile_frame_name(profile, block->frame).size;
    }
    uint32_t depth = 0;
    for (uint64_t bytes = 0; depth < placement->depth; depth++) {
        bytes += level_bytes[depth + 1];
        if (depth >= ORDINARY_DEPTH && bytes > MOST_PICTURE_BYTES)
            break;
    }
    free(level_bytes);
    size_t kept = 0;
    for (size_t i = 0; i < placement->boxes.count; i++)
        if (tree->blocks.at[placement->boxes.at[i].block].depth <= depth)
            placement->boxes.at[kept++] = placement->boxes.at[i];
    placement->boxes.count = kept;
    placement->is_cut |= depth < placement->depth;
    placement->depth = depth;
}

void placement_init(struct placement *placement, const struct profile *profile,
                    const struct tree *tree, enum arrangement arrangement,
                    struct placement_limits limits)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    bool is_diff = profile->baseline != NO_ID;
    int64_t *totals = tree_self_weights(tree, profile, profile->metric);
    int64_t *old_totals = is_diff ? tree_self_weights(tree, profile, profile->baseline) : NULL;
    double *widths = memory_new(tree->blocks.count, sizeof *widths);
    for (size_t i = tree->blocks.count - 1; i > 0; i--) {
        widths[i] +=
            (double)MAX(number_magnitude(totals[i]), is_diff ? number_magnitude(old_totals[i]) : 0);
        widths[tree->blocks.at[i].parent] += widths[i];
    }
    tree_accumulate(tree, totals);
    if (is_diff)
        tree_accumulate(tree, old_totals);

    bool by_time = arrangement == ARRANGE_BY_TIME && !is_diff;
    double whole = MAX(by_time ? (double)metric->magnitude : widths[0], limits.least_whole);
    *placement = (struct placement){.whole = whole > 0 ? whole : 1};
    ARRAY_PUSH(placement->boxes,
               (struct box){0, 0, placement->whole, totals[0], is_diff ? old_totals[0] : 0});
    struct arranger arranger = {placement, tree, limits.least_width * whole, limits.most_depth,
                                tree_self_weights(tree, profile, metric->waiting)};
    tree_accumulate(tree, arranger.waiting);
    placement->boxes.at[0].waiting = arranger.waiting[0];
    for (size_t i = 0; is_diff && i < tree->blocks.count; i++)
        if (!diff_noise_explains(&profile->noise, (double)old_totals[i], (double)totals[i]))
            placement->largest_change =
                fmax(placement->largest_change, fabs((double)totals[i] - (double)old_totals[i]));
    if (by_time)
        arrange_moments(&arranger, profile);
    else
        arrange_tree(&arranger, widths, totals, old_totals, arrangement == ARRANGE_BY_WEIGHT);
    if (limits.bounds_size)
        cut_to_size(placement, profile, tree);
    for (size_t i = 0; i < placement->boxes.count; i++) {
        placement->boxes.at[i].start /= placement->whole;
        placement->boxes.at[i].width /= placement->whole;
    }
    free(arranger.waiting);
    free(widths);
    free(totals);
    free(old_totals);
}

void placement_release(struct placement *placement)
{
    ARRAY_RELEASE(placement->boxes);
}
