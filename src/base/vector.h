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
