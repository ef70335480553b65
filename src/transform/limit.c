#include "transform/limit.h"

#include "base/map.h"
#include "model/carry.h"
#include "model/entries.h"

/* Sets each pair of block and metadata that is over the limit to 1. */
static void find_surplus(const struct profile *profile, const struct tree *tree, size_t limit,
                         struct map *surplus)
{
    struct entries entries;
    entries_init(&entries, profile, tree);
    for (size_t i = 0; i < entries.list.count; i++) {
        const struct entry *entry = &entries.list.at[i];
        if (i - entries.first[entry->block] >= limit)
            map_put(surplus, pair_key(entry->block, entry->metadata), 1);
    }
    entries_release(&entries);
}

static void leave_out(struct profile *profile, const struct tree *tree, struct map *surplus)
{
    struct profile limited;
    struct copy copy;
    copy_begin_rewrite(&copy, &limited, profile);
    copy_nodes(&copy);
    uint32_t left_out = profile_string(&limited, TEXT(LEFT_OUT_METADATA));
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        uint64_t key = pair_key(tree->block_of_node[cell->node], cell->metadata);
        uint32_t uncounted = map_get(surplus, key);
        if (uncounted == NO_ID) {
            copy_cell(&copy, i, copy.nodes[cell->node]);
            continue;
        }
        struct cell twin = {copy.nodes[cell->node], copy_thread(&copy, cell->thread), left_out,
                            .count = uncounted};
        copy.cells[i] = profile_intern_cell(&limited, twin);
        map_put(surplus, key, 0);
    }
    carry_and_replace(&copy, profile, NULL);
}

void limit_entries(struct profile *profile, size_t limit)
{
    size_t annotated = 0;
    for (size_t i = 0; i < profile->cells.count; i++)
        annotated += profile->cells.at[i].metadata != 0;
    if (annotated <= limit)
        return;
    struct ranking ranking;
    struct tree tree;
    struct map surplus = {0};
    ranking_init(&ranking, profile);
    tree_init(&tree, profile, &ranking, ranking.rank);
    find_surplus(profile, &tree, limit, &surplus);
    if (surplus.entries.count)
        leave_out(profile, &tree, &surplus);
    map_release(&surplus);
    tree_release(&tree);
    ranking_release(&ranking);
}
