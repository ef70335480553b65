#include "symbols/ranges.h"

#include "base/keyed.h"
#include "base/search.h"

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, size_t value)
{
    if (start < end)
        ARRAY_PUSH(ranges->list, (struct range){start, end, end, (uint32_t)value, NO_ID});
}

void ranges_finish(struct ranges *ranges)
{
    struct range *list = ranges->list.at;
    ARRAY_SORT_BY_KEY(ranges->list);
    for (uint32_t i = 1; i < ranges->list.count; i++) {
        uint32_t outer = i - 1;
        while (outer != NO_ID && list[outer].end <= list[i].start)
            outer = list[outer].outer;
        list[i].outer = outer;
        list[i].reach = MAX(list[i].end, list[i - 1].reach);
    }
}

uint32_t ranges_find(const struct ranges *ranges, uint64_t address)
{
    const struct range *list = ranges->list.at;
    size_t count = ARRAY_COUNT_UP_TO(ranges->list, keyed_compare, &address);
    uint32_t best = NO_ID;
    for (uint32_t i = (uint32_t)count - 1; i != NO_ID && list[i].reach > address; i = list[i].outer)
        if (address < list[i].end && (best == NO_ID || list[i].value > best))
            best = list[i].value;
    return best;
}

void ranges_release(struct ranges *ranges)
{
    ARRAY_RELEASE(ranges->list);
}
