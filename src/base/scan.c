#include "base/scan.h"

#include "base/memory.h"
#include "base/vector.h"

struct text_block scan_block(struct text text)
{
#ifdef HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return scan_block_with_avx2(text);
#endif
    return scan_block_portably(text);
}

static inline bool step_differs(const char *a, const char *b)
{
    byte_vector difference = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < VECTOR_STEP; i += sizeof(byte_vector))
        difference |= vector_load(a + i) ^ vector_load(b + i);
    return vector_any((byte_vector)(difference != 0));
}

size_t scan_shared_start(struct text a, struct text b)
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

size_t scan_shared_end(struct text a, struct text b)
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
