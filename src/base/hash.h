#ifndef PROF_HASH_H
#define PROF_HASH_H

#include "base/text.h"

/* Wide enough that equal digests are taken for equal texts. */
struct digest {
    uint64_t low, high;
};

uint64_t hash_text(struct text text);
struct digest hash_digest(struct text text);

static inline uint64_t hash_number(uint64_t value)
{
    value = (value ^ (value >> 32)) * 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9U;
    return value ^ (value >> 32);
}

/* Two 32-bit ids as one key. */
static inline uint64_t pair_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

#endif
