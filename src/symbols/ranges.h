/* Ranges of addresses, which may nest or overlap. All zeros is an empty set. */
#ifndef PROF_RANGES_H
#define PROF_RANGES_H

#include "base/index.h"
#include "base/memory.h"

struct range {
    uint64_t start, end;
    uint64_t reach; /* the highest end so far */
    uint32_t value;
    uint32_t outer; /* the nearest earlier range that is still open at `start`, or NO_ID */
};

struct ranges {
    ARRAY(struct range) list;
};

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, size_t value);

/* After the last is added, and before the first is looked for. */
void ranges_finish(struct ranges *ranges);

/* The highest value among the ranges that hold the address, or NO_ID. */
uint32_t ranges_find(const struct ranges *ranges, uint64_t address);

void ranges_release(struct ranges *ranges);

#endif
