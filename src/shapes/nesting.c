#include "shapes/nesting.h"

#include "base/number.h"

void nesting_init(struct nesting *nesting, struct profile *profile, uint32_t metric,
                  uint32_t calls_metric)
{
    *nesting = (struct nesting){
        .profile = profile,
        .metric = metric,
        .calls_metric = calls_metric,
        .is_clock = profile->metrics.at[metric].unit == UNIT_NANOSECONDS,
        .now = -INT64_MAX,
    };
}

uint32_t nesting_top(const struct nesting *nesting)
{
    if (!nesting->open.count)
        return ROOT_NODE;
    return nesting->profile->cells.at[ARRAY_LAST(nesting->open)].node;
}

static int64_t stamp(const struct nesting *nesting)
{
    return nesting->is_clock ? nesting->now : NO_TIME;
}

static void advance(struct nesting *nesting, int64_t time)
{
    if (time <= nesting->now)
        return;
    if (nesting->open.count)
        profile_add(nesting->profile, ARRAY_LAST(nesting->open), nesting->metric,
                    number_subtract_clamped(time, nesting->now), stamp(nesting));
    nesting->now = time;
}

void nesting_enter(struct nesting *nesting, uint32_t cell, int64_t time)
{
    advance(nesting, time);
    ARRAY_PUSH(nesting->open, cell);
    ARRAY_PUSH(nesting->entered_at, nesting->now);
    if (nesting->calls_metric != NO_ID)
        profile_add(nesting->profile, cell, nesting->calls_metric, 1, stamp(nesting));
}

bool nesting_leave(struct nesting *nesting, int64_t time)
{
    if (!nesting->open.count)
        return false;
    advance(nesting, time);
    struct slice call = {nesting->entered_at.at[--nesting->entered_at.count], nesting->now,
                         nesting->open.at[--nesting->open.count], nesting->metric};
    const struct metric *metric = &nesting->profile->metrics.at[nesting->metric];
    if (nesting->is_clock && !metric->is_sampled && !metric->decimals)
        profile_add_slice(nesting->profile, call);
    return true;
}

void nesting_release(struct nesting *nesting)
{
    ARRAY_RELEASE(nesting->open);
    ARRAY_RELEASE(nesting->entered_at);
}
