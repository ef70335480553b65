/* Every byte of perf's text passes through here, so on x86-64 it is also built for AVX2. */
#include "base/scan.h"
#include "base/vector.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline size_t sum(byte_vector counts)
{
    size_t total = 0;
    for (size_t i = 0; i < sizeof counts; i++)
        total += counts[i];
    return total;
}

/* Skips whole steps in which no line ends before an unindented one, counting their breaks. */
static size_t skip_indented_steps(struct text text, size_t at, size_t *lines)
{
    enum {
        STEPS_BEFORE_A_COUNT_WRAPS = 63
    };
    byte_vector counts = {0};
    for (int step = 0; step < STEPS_BEFORE_A_COUNT_WRAPS && at + VECTOR_STEP < text.size; step++) {
        byte_vector ends = {0};
        byte_vector found = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_STEP; i += sizeof(byte_vector)) {
            byte_vector breaks = (byte_vector)(vector_load(text.at + at + i) == '\n');
            byte_vector next = vector_load(text.at + at + i + 1);
            ends |= breaks & ~(byte_vector)((next == '\t') | (next == ' '));
            found -= breaks;
        }
        if (vector_any(ends))
            break;
        counts += found;
        at += VECTOR_STEP;
    }
    *lines += sum(counts);
    return at;
}

static size_t find_end(struct text text, size_t *lines)
{
    *lines = 0;
    for (size_t at = 0;;) {
        at = skip_indented_steps(text, at, lines);
        size_t end = text_find_byte(text_after(text, at), '\n');
        if (end == NOT_FOUND || at + end + 1 == text.size)
            return NOT_FOUND;
        at += end + 1;
        ++*lines;
        if (text.at[at] != '\t' && text.at[at] != ' ')
            return at;
    }
}

#ifdef FOR_AVX2
struct text_block scan_block_with_avx2(struct text text)
#else
struct text_block scan_block_portably(struct text text)
#endif
{
    struct text_block block = {0};
    block.size = find_end(text, &block.lines);
    if (block.size != NOT_FOUND) {
        XXH128_hash_t hash = XXH3_128bits(text.at, block.size);
        block.digest = (struct digest){hash.low64, hash.high64};
    }
    return block;
}
