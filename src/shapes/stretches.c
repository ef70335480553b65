#include "shapes/stretches.h"

#include "base/number.h"

/* The number of samples is only claimed, or not known. With this many a range is near enough. */
#define MOST_PIECES 250000
#define PIECES_WITHOUT_A_COUNT 10000

void stretches_split(struct profile *profile, uint32_t metric)
{
    const struct metric *time = &profile->metrics.at[metric];
    if (!time->is_sampled || time->unit != UNIT_NANOSECONDS || time->decimals)
        return;
    int64_t samples =
        time->samples == NO_ID ? 0 : metric_total(&profile->metrics.at[time->samples]);
    int64_t pieces = samples > 0 ? MIN(samples, MOST_PIECES) : PIECES_WITHOUT_A_COUNT;
    int64_t period = MAX((int64_t)time->magnitude / pieces, 1);
    struct moment *runs = profile->moments.at;
    size_t count = profile->moments.count;
    memset(&profile->moments, 0, sizeof profile->moments);
    for (size_t i = 0; i < count; i++) {
        struct moment rest = runs[i];
        bool is_run = rest.metric == metric && rest.time_ns != NO_TIME;
        for (int64_t left = is_run ? rest.weight / period : 0; left > 1; left--) {
            struct moment piece = rest;
            piece.weight /= left;
            ARRAY_PUSH(profile->moments, piece);
            rest.weight -= piece.weight;
            rest.time_ns = number_add_clamped(rest.time_ns, piece.weight);
        }
        ARRAY_PUSH(profile->moments, rest);
    }
    free(runs);
}
