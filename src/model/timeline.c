#include "model/timeline.h"

#include "base/number.h"

static int by_start(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct span *)a)->start, ((const struct span *)b)->start);
}

static int heaviest_first(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct lane *)b)->total, ((const struct lane *)a)->total);
}

/* Sorts the moments into lanes, with their time stamps as starts. Says whether all have one. */
static bool gather(struct timeline *timeline, const struct profile *profile, uint32_t metric)
{
    size_t *next = memory_new(profile->threads.count, sizeof *next);
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == metric)
            next[profile->cells.at[profile->moments.at[i].cell].thread]++;
    size_t spans = 0;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        size_t count = next[thread];
        if (count)
            ARRAY_PUSH(timeline->lanes, (struct lane){thread, spans, count, 0});
        next[thread] = spans;
        spans += count;
    }
    ARRAY_EXTEND(timeline->spans, spans);

    bool all_stamped = true;
    for (size_t i = 0; spans && i < profile->moments.count; i++) {
        const struct moment *moment = &profile->moments.at[i];
        if (moment->metric != metric)
            continue;
        timeline->spans.at[next[profile->cells.at[moment->cell].thread]++] =
            (struct span){moment->time_ns, moment->weight, moment->cell};
        all_stamped &= moment->time_ns != NO_TIME;
        timeline->has_clock &= moment->weight > 0;
    }
    free(next);
    return all_stamped;
}

void timeline_init(struct timeline *timeline, const struct profile *profile, uint32_t metric)
{
    const struct metric *column = &profile->metrics.at[metric];
    *timeline =
        (struct timeline){.has_clock = column->unit == UNIT_NANOSECONDS && !column->decimals};
    bool all_stamped = gather(timeline, profile, metric);
    timeline->has_clock &= all_stamped;

    for (size_t i = 0; i < timeline->lanes.count; i++) {
        struct lane *lane = &timeline->lanes.at[i];
        struct span *spans = timeline->spans.at + lane->first;
        if (all_stamped)
            memory_sort(spans, lane->count, sizeof *spans, by_start, NULL);
        int64_t end = 0;
        for (size_t j = 0; j < lane->count; j++) {
            int64_t start = end;
            if (timeline->has_clock) {
                start = MAX(end, number_subtract_clamped(spans[j].start, profile->start_ns));
                if (j && column->is_sampled &&
                    start - end < spans[j - 1].weight - spans[j - 1].weight / 2)
                    start = end;
            }
            spans[j].start = start;
            end = number_add_clamped(start, spans[j].weight);
            lane->total += spans[j].weight;
        }
        timeline->end = MAX(timeline->end, end);
    }
    ARRAY_SORT(timeline->lanes, heaviest_first, NULL);
}

void timeline_release(struct timeline *timeline)
{
    ARRAY_RELEASE(timeline->spans);
    ARRAY_RELEASE(timeline->lanes);
}
