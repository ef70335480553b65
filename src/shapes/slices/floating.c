/* Gives floating tracks their threads. */
#include "shapes/lanes.h"
#include "shapes/slices/tracks.h"

static int compare_groups(const struct track *a, const struct track *b)
{
    if (a->pid != b->pid)
        return COMPARE(a->pid, b->pid);
    return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->is_async, b->is_async);
}

static int by_group(const void *left, const void *right, void *context)
{
    const struct track *tracks = context;
    return compare_groups(&tracks[*(const uint32_t *)left], &tracks[*(const uint32_t *)right]);
}

static void share_in_group(struct tracks *tracks, const uint32_t *group, size_t count)
{
    struct profile *profile = tracks->reader->profile;
    struct stay *stays = memory_new(count, sizeof *stays);
    for (size_t i = 0; i < count; i++) {
        const struct track *track = &tracks->list.at[group[i]];
        stays[i] = (struct stay){.start_ns = track->first_ns, .end_ns = track->last_ns};
    }
    lanes_assign(profile, stays, count);
    struct buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        struct track *track = &tracks->list.at[group[i]];
        buffer_set(&name, track->name ? profile_text(profile, track->name) : TEXT("Track"));
        if (stays[i].lane)
            buffer_printf(&name, " #%zu", (size_t)stays[i].lane + 1);
        track->thread = profile_thread(profile, track->pid, UNKNOWN_PID, buffer_text(&name),
                                       profile_text(profile, track->process));
    }
    buffer_release(&name);
    free(stays);
}

void tracks_share_lanes(struct tracks *tracks)
{
    ARRAY(uint32_t) order = {0};
    for (uint32_t i = 0; i < tracks->list.count; i++)
        if (tracks->list.at[i].is_floating && track_has_slices(&tracks->list.at[i]))
            ARRAY_PUSH(order, i);
    ARRAY_SORT(order, by_group, tracks->list.at);
    for (size_t first = 0, end = 0; first < order.count; first = end) {
        while (end < order.count && !by_group(&order.at[first], &order.at[end], tracks->list.at))
            end++;
        share_in_group(tracks, order.at + first, end - first);
    }
    ARRAY_RELEASE(order);
}
