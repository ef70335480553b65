#include "base/scan.h"

static const struct scan_loops *loops(void)
{
#ifdef HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return &scan_avx2_loops;
#endif
    return &scan_portable_loops;
}

bool scan_paragraph(struct text text, bool resumes, struct paragraph *paragraph)
{
    return loops()->paragraph(text, resumes, paragraph);
}

struct digest scan_digest(struct text text)
{
    return loops()->digest(text);
}

size_t scan_shared_start(struct text a, struct text b)
{
    return loops()->shared_start(a, b);
}

size_t scan_shared_end(struct text a, struct text b)
{
    return loops()->shared_end(a, b);
}
