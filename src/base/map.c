#include "base/map.h"

static uint32_t *find(struct map *map, struct index_probe *probe, uint64_t key)
{
    for (uint32_t id; index_next(probe, &id);)
        if (map->entries.at[id].key == key)
            return &map->entries.at[id].value;
    return NULL;
}

uint32_t map_get(struct map *map, uint64_t key)
{
    struct index_probe probe = index_probe(&map->index, hash_number(key));
    const uint32_t *value = find(map, &probe, key);
    return value ? *value : NO_ID;
}

uint32_t *map_at(struct map *map, uint64_t key)
{
    struct index_probe probe = index_probe(&map->index, hash_number(key));
    uint32_t *value = find(map, &probe, key);
    if (value)
        return value;
    index_insert(&probe, map->entries.count);
    ARRAY_PUSH(map->entries, (struct map_entry){key, NO_ID});
    return &ARRAY_LAST(map->entries).value;
}

void map_put(struct map *map, uint64_t key, uint32_t value)
{
    *map_at(map, key) = value;
}

void map_release(struct map *map)
{
    ARRAY_RELEASE(map->entries);
    index_release(&map->index);
}
