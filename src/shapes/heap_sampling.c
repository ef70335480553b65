#include "shapes/heap_sampling.h"

#include <math.h>

void heap_sampling_init(struct heap_sampling *heap, struct reader *reader, int64_t rate)
{
    static const char *const names[HEAP_FIGURES] = {"inuse_objects", "inuse_space", "alloc_objects",
                                                    "alloc_space"};
    struct profile *profile = reader->profile;
    *heap = (struct heap_sampling){reader, rate};
    for (size_t i = 0; i < HEAP_FIGURES; i++) {
        heap->metrics[i] =
            profile_metric(profile, text_of(names[i]), i % 2 ? UNIT_BYTES : UNIT_COUNT);
        if (rate > 1)
            profile_mark_sampled(profile, heap->metrics[i], NO_ID);
    }
    profile->metric = heap->metrics[1];
    profile->is_order_lost = true;
    profile->pprof = (struct pprof_header){.is_known = true, .period = MAX(rate, 1)};
    profile->pprof.period_type = profile_string(profile, TEXT("space"));
    profile->pprof.period_unit = profile_string(profile, TEXT("bytes"));
}

/* An allocation of `size` bytes was recorded with a chance of 1 - exp(-size / rate). */
static bool scale_up(int64_t *objects, int64_t *bytes, int64_t rate)
{
    if (rate <= 1 || !*objects || !*bytes)
        return true;
    double chance = -expm1(-fabs((double)*bytes / (double)*objects) / (double)rate);
    double all_objects = (double)*objects / chance;
    double all_bytes = (double)*bytes / chance;
    if (fabs(all_objects) >= 0x1p63 || fabs(all_bytes) >= 0x1p63)
        return false;
    *objects = (int64_t)all_objects;
    *bytes = (int64_t)all_bytes;
    return true;
}

int heap_sampling_add(struct heap_sampling *heap, uint32_t cell,
                      const int64_t figures[HEAP_FIGURES])
{
    for (size_t i = 0; i < HEAP_FIGURES; i += 2) {
        int64_t objects = figures[i];
        int64_t bytes = figures[i + 1];
        if (!scale_up(&objects, &bytes, heap->rate))
            return reader_fail(heap->reader,
                               "scaled up by the sampling rate, this overflows 64 bits");
        profile_add(heap->reader->profile, cell, heap->metrics[i], objects, NO_TIME);
        profile_add(heap->reader->profile, cell, heap->metrics[i + 1], bytes, NO_TIME);
    }
    return 0;
}
