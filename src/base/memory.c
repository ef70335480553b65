#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define LARGE_TABLE_BYTES ((size_t)16 << 10)

_Noreturn void memory_exhausted(void)
{
    fputs("prof: out of memory\n", stderr);
    exit(2);
}

/* Large tables are read at random, and with small pages each read misses the TLB as well. */
static void *on_huge_pages(void *items, size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE_BYTES) {
        size_t before = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)items - before, size + before, MADV_HUGEPAGE);
    }
#endif
    (void)size;
    return items;
}

/* One huge page costs less than the faults of half as many bytes in small ones. */
void *memory_try_filled(size_t size)
{
    void *bytes;
    size_t alignment = size < HUGE_PAGE_BYTES / 2 ? CACHE_LINE_BYTES : HUGE_PAGE_BYTES;
    if (size > SIZE_MAX / 2)
        return NULL;
    size = MAX((size + alignment / 2) / alignment * alignment, MAX(size, 1));
    return posix_memalign(&bytes, alignment, size) == 0 ? on_huge_pages(bytes, size) : NULL;
}

/* A fresh page that is read and then written faults twice, and the second stalls all threads. */
void *memory_new_table(size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size || count * item_size < LARGE_TABLE_BYTES)
        return memory_new(count, item_size);
    void *items = memory_try_filled(count * item_size);
    if (!items)
        memory_exhausted();
    return memset(items, 0, count * item_size);
}

void *memory_new(size_t count, size_t item_size)
{
    void *items = calloc(MAX(count, 1), item_size);
    if (!items)
        memory_exhausted();
    return on_huge_pages(items, count * item_size);
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size)
        memory_exhausted();
    *capacity = MAX(needed, MAX(*capacity * 2, 8));
    size_t size = *capacity * item_size;
    items = items || size < HUGE_PAGE_BYTES ? realloc(items, size) : memory_try_filled(size);
    if (!items)
        memory_exhausted();
    return on_huge_pages(items, size);
}

void *memory_extend(void *items, size_t *count, size_t *capacity, size_t needed, size_t item_size)
{
    items = memory_grow(items, capacity, needed, item_size);
    memset((char *)items + *count * item_size, 0, (needed - *count) * item_size);
    *count = needed;
    return items;
}

void memory_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b, void *context), void *context)
{
    if (count < 2)
        return;
    char *scratch = memory_new(count, item_size);
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start + width < count; start += 2 * width) {
            char *out = (char *)items + start * item_size;
            char *right = out + width * item_size;
            char *right_end = (char *)items + MIN(start + 2 * width, count) * item_size;
            if (compare(right - item_size, right, context) <= 0)
                continue;
            char *left = memcpy(scratch, out, width * item_size);
            char *left_end = left + width * item_size;
            for (; left < left_end && right < right_end; out += item_size) {
                char **first = compare(left, right, context) <= 0 ? &left : &right;
                memcpy(out, *first, item_size);
                *first += item_size;
            }
            memcpy(out, left, (size_t)(left_end - left));
        }
    }
    free(scratch);
}
