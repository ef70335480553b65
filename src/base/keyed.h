/* Items whose first member is a uint64_t to order them by, such as an address or a time. */
#ifndef PROF_KEYED_H
#define PROF_KEYED_H

#include "base/memory.h"

#include <stdint.h>

/* For search_count_up_to, where what is wanted may be just a key. */
static inline int keyed_compare(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Stable, and in linear time. */
void keyed_sort(void *items, size_t count, size_t item_size);

#define ARRAY_SORT_BY_KEY(array) keyed_sort((array).at, (array).count, sizeof(*(array).at))

#endif
