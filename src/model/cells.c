#include "model/profile.h"

static bool same_cell(const struct cell *a, const struct cell *b)
{
    return a->node == b->node && a->thread == b->thread && a->metadata == b->metadata &&
           a->origin == b->origin;
}

/* Where a new cell would go if there is no such cell yet. */
static uint32_t find_cell(struct profile *profile, const struct cell *cell)
{
    uint32_t *first = &profile->nodes.at[cell->node].first_cell;
    uint32_t next = (uint32_t)profile->cells.count;
    if (next == NO_ID)
        memory_exhausted();
    if (*first == NO_ID)
        *first = next;
    bool has_one_cell_a_node = !(profile->keep & (KEEP_THREADS | KEEP_METADATA));
    if (*first == next || has_one_cell_a_node || same_cell(&profile->cells.at[*first], cell))
        return *first;
    uint64_t hash = hash_number(pair_key(cell->metadata, cell->origin));
    struct index_probe probe =
        index_probe(&profile->cell_index, hash_number(hash ^ pair_key(cell->node, cell->thread)));
    for (uint32_t id; index_next(&probe, &id);)
        if (same_cell(&profile->cells.at[id], cell))
            return id;
    index_insert(&probe, next);
    return next;
}

uint32_t profile_intern_cell(struct profile *profile, struct cell cell)
{
    if (cell.node == ROOT_NODE)
        cell.node =
            profile_child(profile, ROOT_NODE, profile_named_frame(profile, TEXT("(no stack)")));
    if (!cell.metadata || !(profile->keep & KEEP_METADATA))
        cell = (struct cell){.node = cell.node, .thread = cell.thread};
    uint32_t id = find_cell(profile, &cell);
    if (id == profile->cells.count)
        ARRAY_PUSH(profile->cells, cell);
    else if (cell.count)
        profile->cells.at[id].count += cell.count;
    return id;
}

uint32_t profile_cell(struct profile *profile, uint32_t node, uint32_t thread)
{
    return profile_intern_cell(profile, (struct cell){.node = node, .thread = thread});
}
