/* A radix sort, from the lowest digit up, that skips the digits in which all keys agree. */
#include "base/keyed.h"

#include <stdbool.h>
#include <string.h>

#define DIGIT_BITS 11
#define DIGIT_MASK (((size_t)1 << DIGIT_BITS) - 1)
#define FEWEST_FOR_RADIX 256

static uint64_t key_at(const char *items, size_t index, size_t item_size)
{
    uint64_t key;
    memcpy(&key, items + index * item_size, sizeof key);
    return key;
}

/* Items are a few words long, and a call of memcpy would cost more than the copying. */
static void copy_item(char *to, const char *from, size_t size)
{
    for (size_t at = 0; at + sizeof(uint64_t) < size; at += sizeof(uint64_t))
        memcpy(to + at, from + at, sizeof(uint64_t));
    memcpy(to + size - sizeof(uint64_t), from + size - sizeof(uint64_t), sizeof(uint64_t));
}

static void sort_by_digit(const char *from, char *to, size_t count, size_t item_size, int shift)
{
    size_t places[DIGIT_MASK + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[key_at(from, i, item_size) >> shift & DIGIT_MASK]++;
    for (size_t digit = 0, sum = 0; digit <= DIGIT_MASK; digit++) {
        sum += places[digit];
        places[digit] = sum - places[digit];
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = places[key_at(from, i, item_size) >> shift & DIGIT_MASK]++;
        copy_item(to + place * item_size, from + i * item_size, item_size);
    }
}

void keyed_sort(void *items, size_t count, size_t item_size)
{
    uint64_t varying_bits = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying_bits |= key_at(items, i, item_size) ^ key_at(items, i - 1, item_size);
        is_sorted &= key_at(items, i, item_size) >= key_at(items, i - 1, item_size);
    }
    if (is_sorted)
        return;
    if (count < FEWEST_FOR_RADIX) {
        memory_sort(items, count, item_size, keyed_compare, NULL);
        return;
    }
    char *scratch = memory_new(count, item_size);
    char *from = items;
    while (varying_bits) {
        int shift = __builtin_ctzll(varying_bits);
        char *to = from == scratch ? items : scratch;
        sort_by_digit(from, to, count, item_size, shift);
        from = to;
        varying_bits &= ~((uint64_t)DIGIT_MASK << shift);
    }
    if (from == scratch)
        memcpy(items, scratch, count * item_size);
    free(scratch);
}
