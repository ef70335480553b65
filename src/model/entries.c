#include "model/entries.h"

#include "base/number.h"

struct annotated {
    uint32_t block, cell;
};

static int by_block_metadata_and_origin(const void *left, const void *right, void *context)
{
    const struct profile *profile = context;
    const struct annotated *first = left;
    const struct annotated *second = right;
    const struct cell *a = &profile->cells.at[first->cell];
    const struct cell *b = &profile->cells.at[second->cell];
    int order = COMPARE(first->block, second->block);
    if (!order)
        order = COMPARE(a->metadata, b->metadata);
    if (!order)
        order = profile_compare_strings(profile, a->origin, b->origin);
    return order ? order : COMPARE(a->position, b->position);
}

static int by_block_and_weight(const void *left, const void *right, void *context)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int order = COMPARE(a->block, b->block);
    if (!order)
        order = COMPARE(b->magnitude, a->magnitude);
    return order ? order : profile_compare_strings(context, a->metadata, b->metadata);
}

static void add_cell(struct entries *entries, const struct profile *profile,
                     struct annotated annotated)
{
    const struct cell *cell = &profile->cells.at[annotated.cell];
    if (!entries->list.count || ARRAY_LAST(entries->list).block != annotated.block ||
        ARRAY_LAST(entries->list).metadata != cell->metadata)
        ARRAY_PUSH(entries->list,
                   (struct entry){annotated.block, cell->metadata, entries->origins.count, 0, 0});
    struct entry *entry = &ARRAY_LAST(entries->list);
    if (!entry->origin_count || ARRAY_LAST(entries->origins).input != cell->origin) {
        ARRAY_PUSH(entries->origins, (struct origin){cell->origin, cell->position, 0, 0});
        entry->origin_count++;
    }
    int64_t weight = metric_weight(&profile->metrics.at[profile->metric], annotated.cell);
    ARRAY_LAST(entries->origins).count += cell->count;
    ARRAY_LAST(entries->origins).weight += weight;
    uint64_t with_callees = (uint64_t)weights_get(&profile->slice_totals, annotated.cell);
    entry->magnitude += MAX(number_magnitude(weight), with_callees);
    if (profile->baseline != NO_ID)
        entry->magnitude += number_magnitude(
            metric_weight(&profile->metrics.at[profile->baseline], annotated.cell));
}

void entries_init(struct entries *entries, const struct profile *profile, const struct tree *tree)
{
    *entries = (struct entries){
        .first = memory_new(tree->blocks.count + 1, sizeof(size_t)),
        .left_out = memory_new(tree->blocks.count, sizeof(uint64_t)),
    };
    ARRAY(struct annotated) cells = {0};
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint32_t block = tree->block_of_node[cell->node];
        if (text_is(profile_text(profile, cell->metadata), LEFT_OUT_METADATA))
            entries->left_out[block] += cell->count;
        else if (cell->metadata)
            ARRAY_PUSH(cells, (struct annotated){block, i});
    }
    ARRAY_SORT(cells, by_block_metadata_and_origin, (void *)profile);
    for (size_t i = 0; i < cells.count; i++)
        add_cell(entries, profile, cells.at[i]);
    ARRAY_RELEASE(cells);

    ARRAY_SORT(entries->list, by_block_and_weight, (void *)profile);
    for (size_t i = 0; i < entries->list.count; i++)
        entries->first[entries->list.at[i].block + 1]++;
    for (size_t block = 0; block < tree->blocks.count; block++)
        entries->first[block + 1] += entries->first[block];
}

void entries_release(struct entries *entries)
{
    ARRAY_RELEASE(entries->list);
    ARRAY_RELEASE(entries->origins);
    free(entries->first);
    free(entries->left_out);
}
