/* Every byte of perf's text passes through here, so on x86-64 it is also built for AVX2. */
#include "base/scan.h"
#include "base/vector.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t find_breaks(const char *step)
{
    uint64_t breaks = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < VECTOR_STEP; i += sizeof(byte_vector))
        breaks |= vector_bits((byte_vector)(vector_load(step + i) == '\n')) << i;
    return breaks;
}

/* Of a step's breaks, those that come one or two bytes after another, as an empty line's does. */
static inline uint64_t close_breaks(uint64_t breaks, uint64_t before)
{
    return breaks & (breaks << 1 | breaks << 2 | before >> 63 | before >> 62);
}

/* Takes whole steps while they have no such break. */
static void take_plain_steps(struct text text, struct paragraph *paragraph)
{
    enum {
        MOST_STEPS = 1024
    };
    size_t step = paragraph->breaks.count;
    size_t end = MIN(text.size / VECTOR_STEP, step + MOST_STEPS);
    ARRAY_RESERVE(paragraph->breaks, end + 1);
    uint64_t *words = paragraph->breaks.at;
    uint64_t before = step ? words[step - 1] : 0;
    size_t lines = paragraph->lines;
    for (; step < end; step++) {
        uint64_t breaks = find_breaks(text.at + step * VECTOR_STEP);
        if (close_breaks(breaks, before))
            break;
        lines += (size_t)__builtin_popcountll(breaks);
        words[step] = before = breaks;
    }
    paragraph->breaks.count = step;
    paragraph->lines = lines;
}

/* Whether the paragraph ends in the next step, whose breaks these are. */
static bool find_end(struct text text, uint64_t breaks, struct paragraph *paragraph)
{
    size_t step = paragraph->breaks.count;
    uint64_t before = step ? paragraph->breaks.at[step - 1] : 0;
    for (uint64_t close = close_breaks(breaks, before); close; close &= close - 1) {
        size_t bit = (size_t)__builtin_ctzll(close);
        size_t at = step * VECTOR_STEP + bit;
        if (text.at[at - 1] == '\n' || text.at[at - 1] == '\r') {
            paragraph->size = at - (text.at[at - 1] == '\r');
            paragraph->lines += (size_t)__builtin_popcountll(breaks & (((uint64_t)1 << bit) - 1));
            return true;
        }
    }
    return false;
}

static bool find_paragraph(struct text text, bool resumes, struct paragraph *paragraph)
{
    if (!resumes)
        paragraph->breaks.count = paragraph->lines = 0;
    for (;;) {
        take_plain_steps(text, paragraph);
        struct text rest = text_after(text, paragraph->breaks.count * VECTOR_STEP);
        char padded[VECTOR_STEP] = {0};
        if (rest.size && rest.size < VECTOR_STEP)
            memcpy(padded, rest.at, rest.size);
        uint64_t breaks = find_breaks(rest.size < VECTOR_STEP ? padded : rest.at);
        paragraph->breaks.at[paragraph->breaks.count] = breaks;
        if (find_end(text, breaks, paragraph))
            return true;
        if (rest.size < VECTOR_STEP)
            return false;
        paragraph->breaks.count++;
        paragraph->lines += (size_t)__builtin_popcountll(breaks);
    }
}

static struct digest digest(struct text text)
{
    XXH128_hash_t hash = XXH3_128bits(text.size ? text.at : "", text.size);
    return (struct digest){hash.low64, hash.high64};
}

static inline bool step_differs(const char *a, const char *b)
{
    byte_vector difference = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < VECTOR_STEP; i += sizeof(byte_vector))
        difference |= vector_load(a + i) ^ vector_load(b + i);
    return vector_any((byte_vector)(difference != 0));
}

static size_t shared_start(struct text a, struct text b)
{
    size_t most = MIN(a.size, b.size);
    size_t size = 0;
    while (size + VECTOR_STEP <= most && !step_differs(a.at + size, b.at + size))
        size += VECTOR_STEP;
    while (size + 8 <= most && memcmp(a.at + size, b.at + size, 8) == 0)
        size += 8;
    while (size < most && a.at[size] == b.at[size])
        size++;
    return size;
}

static size_t shared_end(struct text a, struct text b)
{
    size_t most = MIN(a.size, b.size);
    size_t size = 0;
    while (size + VECTOR_STEP <= most &&
           !step_differs(a.at + a.size - size - VECTOR_STEP, b.at + b.size - size - VECTOR_STEP))
        size += VECTOR_STEP;
    while (size + 8 <= most && memcmp(a.at + a.size - size - 8, b.at + b.size - size - 8, 8) == 0)
        size += 8;
    while (size < most && a.at[a.size - size - 1] == b.at[b.size - size - 1])
        size++;
    return size;
}

#ifdef FOR_AVX2
const struct scan_loops scan_avx2_loops = {find_paragraph, digest, shared_start, shared_end};
#else
const struct scan_loops scan_portable_loops = {find_paragraph, digest, shared_start, shared_end};
#endif
