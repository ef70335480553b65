/* Which piece of code lies at an address, while code is made, moved and overwritten. */
#ifndef PROF_V8LOG_CODE_MAP_H
#define PROF_V8LOG_CODE_MAP_H

#include "base/map.h"

struct code_range {
    uint64_t start, size;
    uint32_t code;
};

/*
 * All zeros is an empty map. A range is filed under its size's highest bit, by its start with the
 * bits below that one dropped. Two ranges with the same key overlap, so the newer takes the place.
 */
struct code_map {
    ARRAY(struct code_range) ranges; /* oldest first */
    struct map by_magnitude[64];
    uint64_t magnitudes; /* a bit for each of those that is in use */
    struct map answers;  /* by address, since the last change */
};

void code_map_add(struct code_map *map, struct code_range range);

/* The code of the newest range that holds the address, or NO_ID. */
uint32_t code_map_find(struct code_map *map, uint64_t address);

/* Takes out the range that starts at an address. Its size is 0 if there is none. */
struct code_range code_map_remove(struct code_map *map, uint64_t start);

void code_map_release(struct code_map *map);

#endif
