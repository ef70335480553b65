/*
 * A space is a binary trie over the bits of an address, which shares what has not changed with the
 * space that it came from. An id is 0 for nothing, odd for a mapping, and even for a node.
 */
#include "formats/perf_data/spaces.h"

struct space_node {
    uint32_t halves[2];
};

struct stretch {
    uint64_t first, last;
    uint32_t id;
};

static bool is_node(uint32_t id)
{
    return id && id % 2 == 0;
}

static uint32_t half_of(const struct spaces *spaces, uint32_t id, bool is_upper)
{
    return is_node(id) ? spaces->nodes.at[id / 2 - 1].halves[is_upper] : id;
}

/* Equal mappings have one id, so that mapping the same thing again costs no memory. */
static uint32_t intern_mapping(struct spaces *spaces, struct perf_mapping mapping)
{
    struct index_probe probe =
        index_probe(&spaces->mapping_index, hash_number(mapping.bias + mapping.module));
    for (uint32_t i; index_next(&probe, &i);)
        if (spaces->mappings.at[i].module == mapping.module &&
            spaces->mappings.at[i].bias == mapping.bias)
            return 2 * i + 1;
    index_insert(&probe, spaces->mappings.count);
    ARRAY_PUSH(spaces->mappings, mapping);
    return 2 * (uint32_t)spaces->mappings.count - 1;
}

// NOLINTNEXTLINE(misc-no-recursion): one level for each bit of an address
static uint32_t overlay(struct spaces *spaces, struct stretch old, const struct stretch *new)
{
    if (new->last < old.first || new->first > old.last || new->id == old.id)
        return old.id;
    if (new->first <= old.first &&new->last >= old.last)
        return new->id;
    uint64_t middle = old.first + (old.last - old.first) / 2;
    struct stretch lower = {old.first, middle, half_of(spaces, old.id, false)};
    struct stretch upper = {middle + 1, old.last, half_of(spaces, old.id, true)};
    struct space_node node;
    node.halves[0] = overlay(spaces, lower, new);
    node.halves[1] = overlay(spaces, upper, new);
    if (node.halves[0] == lower.id && node.halves[1] == upper.id)
        return old.id;
    if (spaces->nodes.count >= NO_ID / 2)
        memory_exhausted();
    ARRAY_PUSH(spaces->nodes, node);
    return 2 * (uint32_t)spaces->nodes.count;
}

uint32_t spaces_map(struct spaces *spaces, uint32_t space, uint64_t start, uint64_t size,
                    struct perf_mapping mapping)
{
    if (!size)
        return space;
    struct stretch new = {start, start + MIN(size - 1, UINT64_MAX - start),
                          intern_mapping(spaces, mapping)};
    return overlay(spaces, (struct stretch){0, UINT64_MAX, space}, &new);
}

const struct perf_mapping *spaces_find(const struct spaces *spaces, uint32_t space,
                                       uint64_t address, uint64_t *low_bits)
{
    uint64_t bits = UINT64_MAX;
    for (; is_node(space); bits >>= 1)
        space = half_of(spaces, space, address & (bits ^ bits >> 1));
    *low_bits = bits;
    return space ? &spaces->mappings.at[space / 2] : NULL;
}

void spaces_release(struct spaces *spaces)
{
    ARRAY_RELEASE(spaces->nodes);
    ARRAY_RELEASE(spaces->mappings);
    index_release(&spaces->mapping_index);
}
