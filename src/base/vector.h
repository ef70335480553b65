/* The compiler's vectors, which become AVX2, SSE2 or NEON instructions, and loops elsewhere. */
#ifndef PROF_VECTOR_H
#define PROF_VECTOR_H

#include "base/text.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
typedef unsigned char byte_vector __attribute__((vector_size(32)));
#else
typedef unsigned char byte_vector __attribute__((vector_size(16)));
#endif

/* What one turn of a loop takes. */
#define VECTOR_STEP ((size_t)64)

static inline byte_vector vector_load(const char *at)
{
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* A bit for each byte of a comparison's result, the first lowest. */
static inline uint64_t vector_bits(byte_vector flags)
{
#if defined __AVX2__
    return (uint32_t)_mm256_movemask_epi8((__m256i)flags);
#elif defined __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)flags);
#else
    /* Each byte keeps a bit of its own, and the product sums eight bytes into the highest. */
    byte_vector bits =
        flags & (byte_vector){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    const uint64_t ones = 0x0101010101010101U;
    return (halves[0] * ones) >> 56 | (halves[1] * ones) >> 56 << 8;
#endif
}

/* `flags` is the result of a comparison. */
static inline bool vector_any(byte_vector flags)
{
#if defined __AVX2__
    return _mm256_movemask_epi8((__m256i)flags) != 0;
#elif defined __SSE2__
    return _mm_movemask_epi8((__m128i)flags) != 0;
#else
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

#endif
