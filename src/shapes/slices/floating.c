/* Gives floating tracks their threads. */
#include "shapes/slices/tracks.h"

#define MOST_LANES_TRIED 64

static int compare_groups(const struct track *a, const struct track *b)
{
    if (a->pid != b->pid)
        return COMPARE(a->pid, b->pid);
    return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->is_async, b->is_async);
}

static int by_group_and_start(const void *left, const void *right, void *context)
{
    const struct track *a = (const struct track *)context + *(const uint32_t *)left;
    const struct track *b = (const struct track *)context + *(const uint32_t *)right;
    int order = compare_groups(a, b);
    return order ? order : COMPARE(a->first_ns, b->first_ns);
}

void tracks_share_lanes(struct tracks *tracks)
{
    struct profile *profile = tracks->reader->profile;
    ARRAY(uint32_t) order = {0};
    ARRAY(int64_t) free_from = {0};
    struct buffer name = {0};
    for (uint32_t i = 0; i < tracks->list.count; i++)
        if (tracks->list.at[i].is_floating && track_has_slices(&tracks->list.at[i]))
            ARRAY_PUSH(order, i);
    ARRAY_SORT(order, by_group_and_start, tracks->list.at);
    for (size_t i = 0; i < order.count; i++) {
        struct track *track = &tracks->list.at[order.at[i]];
        if (i && compare_groups(track, &tracks->list.at[order.at[i - 1]]) != 0)
            free_from.count = 0;
        size_t lane = 0;
        while (lane < free_from.count && free_from.at[lane] > track->first_ns)
            lane = lane + 1 < MOST_LANES_TRIED ? lane + 1 : free_from.count;
        ARRAY_EXTEND(free_from, lane + 1);
        free_from.at[lane] = track->last_ns;
        buffer_set(&name, track->name ? profile_text(profile, track->name) : TEXT("Track"));
        if (lane)
            buffer_printf(&name, " #%zu", lane + 1);
        track->thread = profile_thread(profile, track->pid, UNKNOWN_PID, buffer_text(&name),
                                       profile_text(profile, track->process));
    }
    ARRAY_RELEASE(order);
    ARRAY_RELEASE(free_from);
    buffer_release(&name);
}
