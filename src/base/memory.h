/* Allocation and growable arrays. Running out of memory ends the program with status 2. */
#ifndef PROF_MEMORY_H
#define PROF_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define CACHE_LINE_BYTES 64
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* Negative, zero or positive, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

_Noreturn void memory_exhausted(void);

/* Zeroed room for `count` items. Never NULL; the caller frees it. */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t item_size);

/* The same for a table that is read before it is written, and all of which will be used. */
__attribute__((returns_nonnull)) void *memory_new_table(size_t count, size_t item_size);

/* Room that the caller will fill to its end, and free. NULL if there is none. */
void *memory_try_filled(size_t size);

/* Makes `*capacity` at least `needed`, doubling it. New room is not zeroed. */
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t *capacity, size_t needed,
                                                   size_t item_size);

/* As memory_grow, and raises `*count` to `needed` with zeroed items. */
__attribute__((returns_nonnull)) void *memory_extend(void *items, size_t *count, size_t *capacity,
                                                     size_t needed, size_t item_size);

/* qsort, stable, with a context for `compare`. */
void memory_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b, void *context), void *context);

/* All zeros is an empty array. The macros evaluate `array` more than once. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_RESERVE(array, needed)                                                               \
    ((needed) > (array).capacity ? (void)((array).at = memory_grow((array).at, &(array).capacity,  \
                                                                   needed, sizeof(*(array).at)))   \
                                 : (void)0)

/* The value must not read or change the array. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1), (void)((array).at[(array).count++] = (__VA_ARGS__)))

/* Appends zeroed items until there are `needed`. Check a count from a file before using it here. */
#define ARRAY_EXTEND(array, needed)                                                                \
    ((needed) > (array).count                                                                      \
         ? (void)((array).at = memory_extend((array).at, &(array).count, &(array).capacity,        \
                                             needed, sizeof(*(array).at)))                         \
         : (void)0)

#define ARRAY_LAST(array) ((array).at[(array).count - 1])

#define ARRAY_SORT(array, compare, context)                                                        \
    memory_sort((array).at, (array).count, sizeof(*(array).at), compare, context)

#define ARRAY_RELEASE(array)                                                                       \
    (free((array).at), (array).at = NULL, (void)((array).count = (array).capacity = 0))

#endif
