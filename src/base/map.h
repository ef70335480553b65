/* From 64-bit keys, such as the ids and addresses in a file, to 32-bit ids. */
#ifndef PROF_MAP_H
#define PROF_MAP_H

#include "base/hash.h"
#include "base/index.h"
#include "base/memory.h"

struct map_entry {
    uint64_t key;
    uint32_t value;
};

/* All zeros is an empty map. */
struct map {
    ARRAY(struct map_entry) entries; /* in the order they were added */
    struct index index;
};

/* The key's value, or NO_ID. */
uint32_t map_get(struct map *map, uint64_t key);

/* Where the key's value is kept; a new key's is NO_ID. Valid until the next key is added. */
uint32_t *map_at(struct map *map, uint64_t key);

void map_put(struct map *map, uint64_t key, uint32_t value);

/* Leaves the map empty and ready for use. */
void map_release(struct map *map);

#endif
