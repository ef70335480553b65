#include "formats/v8_log/code_map.h"

void code_map_add(struct code_map *map, struct code_range range)
{
    if (!range.size)
        return;
    int magnitude = 63 - __builtin_clzll(range.size);
    map->magnitudes |= (uint64_t)1 << magnitude;
    map_put(&map->by_magnitude[magnitude], range.start >> magnitude, (uint32_t)map->ranges.count);
    ARRAY_PUSH(map->ranges, range);
    map_release(&map->answers);
}

static uint32_t find_range(struct code_map *map, uint64_t address)
{
    uint32_t newest = NO_ID;
    for (uint64_t left = map->magnitudes; left; left &= left - 1) {
        int magnitude = __builtin_ctzll(left);
        /* A range is shorter than two steps of its key, so it starts at most two before. */
        for (uint64_t back = 0; back <= 2; back++) {
            uint32_t place = map_get(&map->by_magnitude[magnitude], (address >> magnitude) - back);
            if (place != NO_ID && (newest == NO_ID || place > newest) &&
                address - map->ranges.at[place].start < map->ranges.at[place].size)
                newest = place;
        }
    }
    return newest;
}

uint32_t code_map_find(struct code_map *map, uint64_t address)
{
    uint32_t *place = map_at(&map->answers, address);
    if (*place == NO_ID)
        *place = find_range(map, address);
    return *place == NO_ID ? NO_ID : map->ranges.at[*place].code;
}

struct code_range code_map_remove(struct code_map *map, uint64_t start)
{
    uint32_t place = find_range(map, start);
    if (place == NO_ID || map->ranges.at[place].start != start)
        return (struct code_range){0};
    struct code_range range = map->ranges.at[place];
    map->ranges.at[place].size = 0;
    map_release(&map->answers);
    return range;
}

void code_map_release(struct code_map *map)
{
    for (size_t i = 0; i < COUNT_OF(map->by_magnitude); i++)
        map_release(&map->by_magnitude[i]);
    map_release(&map->answers);
    ARRAY_RELEASE(map->ranges);
}
