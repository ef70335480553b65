#include "base/scan.h"

#include "base/memory.h"

/* The compiler's vectors become SSE2 or NEON instructions, and plain loops elsewhere. */
typedef unsigned char lanes __attribute__((vector_size(16)));

#define STEP (4 * sizeof(lanes))

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline lanes load(const char *at)
{
    lanes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* `flags` is the result of a comparison. */
static inline bool any(lanes flags)
{
#ifdef __SSE2__
    return _mm_movemask_epi8((__m128i)flags) != 0;
#else
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

static inline size_t sum(lanes counts)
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
    lanes counts = {0};
    for (int step = 0; step < STEPS_BEFORE_A_COUNT_WRAPS && at + STEP < text.size; step++) {
        lanes ends = {0};
        lanes found = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < STEP; i += sizeof(lanes)) {
            lanes breaks = (lanes)(load(text.at + at + i) == '\n');
            lanes next = load(text.at + at + i + 1);
            ends |= breaks & ~(lanes)((next == '\t') | (next == ' '));
            found -= breaks;
        }
        if (any(ends))
            break;
        counts += found;
        at += STEP;
    }
    *lines += sum(counts);
    return at;
}

size_t scan_indented_lines(struct text text, size_t *lines)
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

static inline bool step_differs(const char *a, const char *b)
{
    lanes difference = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < STEP; i += sizeof(lanes))
        difference |= load(a + i) ^ load(b + i);
    return any((lanes)(difference != 0));
}

size_t scan_shared_start(struct text a, struct text b)
{
    size_t most = MIN(a.size, b.size);
    size_t size = 0;
    while (size + STEP <= most && !step_differs(a.at + size, b.at + size))
        size += STEP;
    while (size + 8 <= most && memcmp(a.at + size, b.at + size, 8) == 0)
        size += 8;
    while (size < most && a.at[size] == b.at[size])
        size++;
    return size;
}

size_t scan_shared_end(struct text a, struct text b)
{
    size_t most = MIN(a.size, b.size);
    size_t size = 0;
    while (size + STEP <= most &&
           !step_differs(a.at + a.size - size - STEP, b.at + b.size - size - STEP))
        size += STEP;
    while (size + 8 <= most && memcmp(a.at + a.size - size - 8, b.at + b.size - size - 8, 8) == 0)
        size += 8;
    while (size < most && a.at[a.size - size - 1] == b.at[b.size - size - 1])
        size++;
    return size;
}
