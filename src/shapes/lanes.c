#include "shapes/lanes.h"

#include <inttypes.h>
#include <stdio.h>

/* Of two that start together, the longer gets the lower lane. */
static int earliest_first(const void *a, const void *b, void *context)
{
    const struct stay *stays = context;
    const struct stay *left = &stays[*(const size_t *)a];
    const struct stay *right = &stays[*(const size_t *)b];
    int order = COMPARE(left->start_ns, right->start_ns);
    return order ? order : COMPARE(right->end_ns, left->end_ns);
}

/*
 * `free_ns` is a binary tree in an array. Leaf `width + lane` says when that lane is free again,
 * and every other item holds the earlier of the two below it.
 */
static size_t take_lane(int64_t *free_ns, size_t width, const struct stay *stay)
{
    size_t leaf = 1;
    while (leaf < width)
        leaf = 2 * leaf + (free_ns[2 * leaf] > stay->start_ns);
    free_ns[leaf] = stay->end_ns;
    for (size_t i = leaf / 2; i > 0; i /= 2)
        free_ns[i] = MIN(free_ns[2 * i], free_ns[2 * i + 1]);
    return leaf - width;
}

void lanes_assign(const struct profile *profile, struct stay *stays, size_t count)
{
    if (!(profile->keep & KEEP_THREADS))
        return;
    size_t *order = memory_new(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    memory_sort(order, count, sizeof *order, earliest_first, stays);

    size_t width = 1;
    while (width < count)
        width *= 2;
    int64_t *free_ns = memory_new(2 * width, sizeof *free_ns);
    for (size_t i = 0; i < 2 * width; i++)
        free_ns[i] = INT64_MIN;

    for (size_t i = 0; i < count; i++)
        stays[order[i]].lane = (uint32_t)take_lane(free_ns, width, &stays[order[i]]);
    free(free_ns);
    free(order);
}

void lanes_assign_threads(struct profile *profile, struct stay *stays, size_t count)
{
    lanes_assign(profile, stays, count);
    uint32_t made = 0;
    for (size_t i = 0; i < count && (profile->keep & KEEP_THREADS); i++)
        while (made <= stays[i].lane)
            lanes_thread(profile, made++);
}

uint32_t lanes_thread(struct profile *profile, uint32_t lane)
{
    char name[sizeof "lane 4294967295"];
    if (!(profile->keep & KEEP_THREADS))
        return NO_THREAD;
    snprintf(name, sizeof name, "lane %" PRIu32, lane + 1);
    return profile_thread(profile, UNKNOWN_PID, UNKNOWN_PID, text_of(name), TEXT(""));
}
