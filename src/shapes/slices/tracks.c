#include "shapes/slices/tracks.h"

#include "reader/held.h"

#include <stdio.h>

void tracks_hold(struct tracks *tracks, size_t bytes)
{
    tracks->held_bytes += bytes;
    held_check(tracks->reader, tracks->held_bytes, "events");
}

uint32_t tracks_find(struct tracks *tracks, struct text key, bool *is_new)
{
    uint32_t track = pool_intern(&tracks->keys, key) - 1;
    if (is_new)
        *is_new = track == tracks->list.count;
    if (track == tracks->list.count) {
        tracks_hold(tracks, sizeof(struct track) + key.size);
        ARRAY_PUSH(tracks->list, (struct track){.pid = UNKNOWN_PID,
                                                .tid = UNKNOWN_PID,
                                                .parent = NO_ID,
                                                .thread = NO_ID,
                                                .first_ns = INT64_MAX,
                                                .last_ns = NO_TIME});
    }
    return track;
}

uint32_t tracks_find_async(struct tracks *tracks, struct text key, struct text category,
                           uint32_t parent)
{
    bool is_new;
    uint32_t id = tracks_find(tracks, key, &is_new);
    if (is_new) {
        char name[100];
        snprintf(name, sizeof name, "Async %.*s", TEXT_ARGS(category));
        struct track *track = &tracks->list.at[id];
        track->name = profile_string(tracks->reader->profile, text_trim_end(text_of(name)));
        track->parent = parent;
        track->pid = tracks->list.at[parent].pid;
        track->is_floating = track->is_async = true;
    }
    return id;
}

void tracks_leave_out(struct tracks *tracks)
{
    reader_warn(tracks->reader,
                "left out an instant, counter, flow or other event that takes no time");
}

static void keep(struct tracks *tracks, struct track *track, struct slices *list,
                 struct held_slice slice)
{
    tracks_hold(tracks, sizeof slice);
    track->first_ns = MIN(track->first_ns, slice.start_ns);
    track->last_ns = MAX(track->last_ns, MAX(slice.start_ns, slice.end_ns));
    ARRAY_PUSH(*list, slice);
}

void tracks_begin(struct tracks *tracks, uint32_t track, struct held_slice slice)
{
    slice.end_ns = NO_TIME;
    keep(tracks, &tracks->list.at[track], &tracks->list.at[track].marks, slice);
}

void tracks_end(struct tracks *tracks, uint32_t track, struct held_slice slice)
{
    slice.frame = NO_ID;
    tracks_begin(tracks, track, slice);
}

void tracks_add(struct tracks *tracks, uint32_t track, struct held_slice slice)
{
    slice.closed_by = slice.end_ns == NO_TIME ? NO_ID : 0;
    keep(tracks, &tracks->list.at[track], &tracks->list.at[track].complete, slice);
}

uint32_t tracks_thread(struct tracks *tracks, uint32_t track)
{
    struct track *about = &tracks->list.at[track];
    struct thread thread = {about->pid, about->tid, about->name, about->process, 0};
    if (about->thread == NO_ID)
        about->thread = profile_intern_thread(tracks->reader->profile, thread);
    return about->thread;
}

bool tracks_have_slices(const struct tracks *tracks, bool is_async)
{
    for (size_t i = 0; i < tracks->list.count; i++)
        if (tracks->list.at[i].is_async == is_async && track_has_slices(&tracks->list.at[i]))
            return true;
    return false;
}

void tracks_release(struct tracks *tracks)
{
    for (size_t i = 0; i < tracks->list.count; i++) {
        ARRAY_RELEASE(tracks->list.at[i].marks);
        ARRAY_RELEASE(tracks->list.at[i].complete);
    }
    ARRAY_RELEASE(tracks->list);
    pool_release(&tracks->keys);
}
