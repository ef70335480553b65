/*
 * Address spaces: what is mapped where. A space is a value that never changes, named by an id, and
 * a new mapping makes a new one. So a fork copies an id, and a cache can use the id in its key.
 */
#ifndef PROF_PERF_DATA_SPACES_H
#define PROF_PERF_DATA_SPACES_H

#include "base/map.h"

#define EMPTY_SPACE 0U

struct perf_mapping {
    uint32_t module;
    uint64_t bias; /* added to an address, it gives the offset in the module */
};

/* All zeros holds only the empty space. */
struct spaces {
    ARRAY(struct space_node) nodes;
    ARRAY(struct perf_mapping) mappings;
    struct index mapping_index;
};

/* The space in which `size` bytes from `start` are this mapping, whatever they were before. */
uint32_t spaces_map(struct spaces *spaces, uint32_t space, uint64_t start, uint64_t size,
                    struct perf_mapping mapping);

/*
 * NULL if nothing is mapped there. Valid until the next mapping. The answer is the same for all
 * addresses that differ only in the bits of `low_bits`.
 */
const struct perf_mapping *spaces_find(const struct spaces *spaces, uint32_t space,
                                       uint64_t address, uint64_t *low_bits);

void spaces_release(struct spaces *spaces);

#endif
