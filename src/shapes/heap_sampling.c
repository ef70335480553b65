#include "shapes/heap_sampling.h"

#include "base/number.h"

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

int heap_sampling_scale(const struct heap_sampling *heap, int64_t figures[HEAP_FIGURES])
{
    for (size_t i = 0; i < HEAP_FIGURES; i += 2)
        if (!scale_up(&figures[i], &figures[i + 1], heap->rate))
            return reader_fail(heap->reader,
                               "scaled up by the sampling rate, this overflows 64 bits");
    return 0;
}

void heap_sampling_add(const struct heap_sampling *heap, uint32_t cell,
                       const int64_t figures[HEAP_FIGURES])
{
    for (size_t i = 0; i < HEAP_FIGURES; i++)
        profile_add(heap->reader->profile, cell, heap->metrics[i], figures[i], NO_TIME);
}

bool heap_take_figures(struct text *line, int64_t figures[HEAP_FIGURES])
{
    static const char ends[HEAP_FIGURES] = {':', '[', ':', ']'};
    for (size_t i = 0; i < HEAP_FIGURES; i++)
        if (!number_parse_integer(text_trim(text_take_until(line, ends[i])), &figures[i]))
            return false;
    return true;
}
