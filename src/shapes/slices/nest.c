/* Turns the slices on tracks into call paths and self time. */
#include "base/number.h"
#include "shapes/nesting.h"
#include "shapes/slices/tracks.h"

/* Producers round to microseconds, so overlaps this small are not worth telling. */
#define ROUNDING_NS 1000

struct entered {
    int64_t end_ns;
    uint32_t closed_by; /* 0 for a complete slice */
};

struct nester {
    struct tracks *tracks;
    struct reader *reader;
    const struct nest_options *options;
    ARRAY(struct entered) entered;
    struct nesting nesting;
};

static int outermost_first(const void *left, const void *right, void *context)
{
    const struct nest_options *options = context;
    const struct held_slice *a = left;
    const struct held_slice *b = right;
    if (a->start_ns != b->start_ns)
        return COMPARE(a->start_ns, b->start_ns);
    if (a->end_ns != b->end_ns)
        return COMPARE(b->end_ns, a->end_ns);
    return options->has_children_first ? COMPARE(b->position, a->position) : 0;
}

static void leave(struct nester *nester, int64_t latest_ns)
{
    nesting_leave(&nester->nesting, MIN(ARRAY_LAST(nester->entered).end_ns, latest_ns));
    nester->entered.count--;
}

/*
 * Leaves the slices that cannot hold this one, and returns its end. Where two overlap in part, the
 * smaller piece is cut off: the new slice's overhang, or the old slice's last stretch.
 */
static int64_t make_way(struct nester *nester, const struct held_slice *slice, uint32_t mark)
{
    while (nester->entered.count) {
        struct entered outer = ARRAY_LAST(nester->entered);
        int64_t inside = number_subtract_clamped(outer.end_ns, slice->start_ns);
        int64_t overhang = number_subtract_clamped(slice->end_ns, outer.end_ns);
        /* Only the order of the marks tells whether an instant at the very end is inside. */
        if (inside < 0 || (!inside && (overhang || outer.closed_by <= mark))) {
            leave(nester, slice->start_ns);
            continue;
        }
        if (overhang <= 0 || slice->closed_by == NO_ID)
            return MIN(slice->end_ns, outer.end_ns);
        if (MIN(inside, overhang) > ROUNDING_NS)
            reader_lose(nester->reader, "event %u: two slices overlap, so one was cut to fit",
                        slice->position);
        if (overhang <= inside)
            return outer.end_ns;
        leave(nester, slice->start_ns);
    }
    return slice->end_ns;
}

/* `mark` is NO_ID for a complete slice. */
static void enter(struct nester *nester, uint32_t thread, const struct held_slice *slice,
                  uint32_t mark)
{
    const struct nest_options *options = nester->options;
    struct profile *profile = nester->reader->profile;
    int64_t end_ns = make_way(nester, slice, mark);
    uint32_t cell;
    if (options->place) {
        cell = options->place(options->context, slice, nester->entered.count);
    } else {
        uint32_t node = profile_child(profile, nesting_top(&nester->nesting), slice->frame);
        cell = reader_cell(nester->reader, node, thread, profile_text(profile, slice->metadata),
                           slice->position);
    }
    nesting_enter(&nester->nesting, cell, slice->start_ns);
    ARRAY_PUSH(nester->entered, (struct entered){end_ns, slice->closed_by});
}

static void nest_track(struct nester *nester, uint32_t id)
{
    const struct nest_options *options = nester->options;
    struct track *track = &nester->tracks->list.at[id];
    uint32_t thread = options->place ? NO_THREAD : tracks_thread(nester->tracks, id);
    tracks_pair(nester->tracks, track);
    ARRAY_SORT(track->complete, outermost_first, (void *)options);
    nesting_init(&nester->nesting, nester->reader->profile,
                 track->is_async ? options->async_metric : options->metric, options->calls_metric);
    nester->nesting.is_clock &= !options->lacks_clock;

    const struct slices *complete = &track->complete;
    size_t next = 0;
    for (uint32_t i = 0; i < track->marks.count; i++) {
        const struct held_slice *begin = &track->marks.at[i];
        if (begin->frame == NO_ID)
            continue;
        while (next < complete->count &&
               outermost_first(&complete->at[next], begin, (void *)options) < 0)
            enter(nester, thread, &complete->at[next++], NO_ID);
        enter(nester, thread, begin, i);
    }
    while (next < complete->count)
        enter(nester, thread, &complete->at[next++], NO_ID);
    while (nester->entered.count)
        leave(nester, INT64_MAX);
    nesting_release(&nester->nesting);
    ARRAY_RELEASE(track->marks);
    ARRAY_RELEASE(track->complete);
}

void tracks_nest(struct tracks *tracks, const struct nest_options *options)
{
    struct nester nester = {.tracks = tracks, .reader = tracks->reader, .options = options};
    if (tracks->reader->profile->keep & KEEP_THREADS)
        tracks_share_lanes(tracks);
    for (uint32_t i = 0; i < tracks->list.count; i++)
        if (track_has_slices(&tracks->list.at[i]))
            nest_track(&nester, i);
    ARRAY_RELEASE(nester.entered);
}
