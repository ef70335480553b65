#ifndef PROF_SEARCH_H
#define PROF_SEARCH_H

#include <stddef.h>

/* In items that memory_sort has sorted with `compare`, how many do not sort after `wanted`. */
static inline size_t search_count_up_to(const void *items, size_t count, size_t item_size,
                                        int (*compare)(const void *a, const void *b, void *context),
                                        const void *wanted)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * item_size, wanted, NULL) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define ARRAY_COUNT_UP_TO(array, compare, wanted)                                                  \
    search_count_up_to((array).at, (array).count, sizeof(*(array).at), compare, wanted)

#endif
