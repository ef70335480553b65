/* The compiler's vectors, which become AVX2, SSE2 or NEON instructions, and loops elsewhere. */
#ifndef PROF_LANES_H
#define PROF_LANES_H

#include "base/text.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef __AVX2__
typedef unsigned char lanes __attribute__((vector_size(32)));
#else
typedef unsigned char lanes __attribute__((vector_size(16)));
#endif

/* What one turn of a loop takes. */
#define LANES_STEP ((size_t)64)

static inline lanes lanes_load(const char *at)
{
    lanes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* `flags` is the result of a comparison. */
static inline bool lanes_any(lanes flags)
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
