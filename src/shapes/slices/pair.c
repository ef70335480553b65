/* Finds the end of each slice on a track. */
#include "base/map.h"
#include "parse/json_stream.h"
#include "shapes/slices/tracks.h"

struct begun {
    uint32_t mark;     /* NO_ID once it has ended */
    uint32_t namesake; /* the next one out with the same name, or NO_ID */
};

/* An end that came while no slice of its name was open. */
struct early_end {
    uint32_t mark;     /* NO_ID once a begin has taken it */
    uint32_t namesake; /* the one before it with the same name, or NO_ID */
};

struct pairing {
    struct reader *reader;
    ARRAY(struct begun) begun;
    struct map innermost; /* from a name to its place in `begun` */
    ARRAY(struct early_end) early;
    struct map latest_early; /* from a name to its place in `early` */
    struct map balance_of;   /* from a name to its place in `balances` */
    ARRAY(int64_t) balances; /* ends less begins; counted when an end first has no begin */
    struct json_document documents[2];
    struct object metadata;
};

static int by_start(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct held_slice *)a)->start_ns,
                   ((const struct held_slice *)b)->start_ns);
}

/* Where both have a key, the end's value wins. */
static uint32_t merge_metadata(struct pairing *pairing, uint32_t begin, uint32_t end)
{
    if (!begin || !end || begin == end)
        return begin ? begin : end;
    struct profile *profile = pairing->reader->profile;
    const struct json *later = json_parse(&pairing->documents[0], profile_text(profile, end));
    struct pool keys = {0};
    JSON_FOR_EACH (member, later)
        pool_intern(&keys, member->key);
    JSON_FOR_EACH (member, json_parse(&pairing->documents[1], profile_text(profile, begin)))
        if (pool_find(&keys, member->key) == NO_ID)
            json_format(object_key(&pairing->metadata, member->key), member);
    JSON_FOR_EACH (member, later)
        json_format(object_key(&pairing->metadata, member->key), member);
    pool_release(&keys);
    return profile_string(profile, object_finish(&pairing->metadata));
}

static void close_begun(struct pairing *pairing, struct slices *marks, size_t place, uint32_t end)
{
    struct begun *begun = &pairing->begun.at[place];
    struct held_slice *slice = &marks->at[begun->mark];
    map_put(&pairing->innermost, slice->name, begun->namesake);
    slice->closed_by = end;
    if (end != NO_ID) {
        slice->end_ns = marks->at[end].start_ns;
        slice->metadata = merge_metadata(pairing, slice->metadata, marks->at[end].metadata);
    }
    begun->mark = NO_ID;
    while (pairing->begun.count && ARRAY_LAST(pairing->begun).mark == NO_ID)
        pairing->begun.count--;
}

static int64_t *find_balance(struct pairing *pairing, uint32_t name)
{
    uint32_t *place = map_at(&pairing->balance_of, name);
    if (*place == NO_ID) {
        *place = (uint32_t)pairing->balances.count;
        ARRAY_PUSH(pairing->balances, 0);
    }
    return &pairing->balances.at[*place];
}

/* Paired begins have lost their names, so this counts the open ones and the marks from `next` on.
 */
static void count_balances(struct pairing *pairing, const struct slices *marks, uint32_t next)
{
    for (size_t i = 0; i < pairing->begun.count; i++)
        if (pairing->begun.at[i].mark != NO_ID)
            --*find_balance(pairing, marks->at[pairing->begun.at[i].mark].name);
    for (size_t i = next; i < marks->count; i++)
        *find_balance(pairing, marks->at[i].name) += marks->at[i].frame == NO_ID ? 1 : -1;
}

/*
 * A writer that sorts by time may put the end of a slice that took no time before its begin. That
 * is not so where a name has ends to spare: the trace then started inside a slice.
 */
static void hold_early_end(struct pairing *pairing, const struct slices *marks, uint32_t end)
{
    if (!pairing->balances.count)
        count_balances(pairing, marks, end);
    int64_t *spare_ends = find_balance(pairing, marks->at[end].name);
    uint32_t *latest = map_at(&pairing->latest_early, marks->at[end].name);
    ARRAY_PUSH(pairing->early, (struct early_end){end, *latest});
    if (*spare_ends > 0)
        --*spare_ends;
    else
        *latest = (uint32_t)pairing->early.count - 1;
}

/* Closes the slice that has just begun, if its end came before it, at the same time. */
static void take_early_end(struct pairing *pairing, struct slices *marks)
{
    const struct held_slice *begin = &marks->at[ARRAY_LAST(pairing->begun).mark];
    uint32_t *latest = map_at(&pairing->latest_early, begin->name);
    if (*latest == NO_ID)
        return;
    struct early_end *early = &pairing->early.at[*latest];
    if (marks->at[early->mark].start_ns != begin->start_ns)
        return;
    close_begun(pairing, marks, pairing->begun.count - 1, early->mark);
    early->mark = NO_ID;
    *latest = early->namesake;
}

static void pair_marks(struct pairing *pairing, struct slices *marks)
{
    ARRAY_SORT(*marks, by_start, NULL);
    for (uint32_t i = 0; i < marks->count; i++) {
        const struct held_slice *mark = &marks->at[i];
        uint32_t *innermost = map_at(&pairing->innermost, mark->name);
        if (mark->frame != NO_ID) {
            ARRAY_PUSH(pairing->begun, (struct begun){i, *innermost});
            *innermost = (uint32_t)pairing->begun.count - 1;
            if (pairing->early.count)
                take_early_end(pairing, marks);
        } else if (mark->name ? *innermost != NO_ID : pairing->begun.count > 0) {
            close_begun(pairing, marks, mark->name ? *innermost : pairing->begun.count - 1, i);
        } else {
            hold_early_end(pairing, marks, i);
        }
    }
}

static void tell_of_stray_ends(struct pairing *pairing, const struct slices *marks)
{
    for (size_t i = 0; i < pairing->early.count; i++) {
        if (pairing->early.at[i].mark == NO_ID)
            continue;
        const struct held_slice *end = &marks->at[pairing->early.at[i].mark];
        reader_lose(pairing->reader, "event %u: skipped an end without a begin%s%.*s",
                    end->position, end->name ? ", of " : "",
                    TEXT_ARGS(profile_text(pairing->reader->profile, end->name)));
    }
}

static void leave_open(struct reader *reader, const struct track *track, struct held_slice *slice)
{
    reader_warn(reader, "event %u: a slice never ends, so it lasts as long as its thread",
                slice->position);
    slice->end_ns = track->last_ns;
}

static void release(struct pairing *pairing)
{
    ARRAY_RELEASE(pairing->begun);
    ARRAY_RELEASE(pairing->early);
    ARRAY_RELEASE(pairing->balances);
    map_release(&pairing->innermost);
    map_release(&pairing->latest_early);
    map_release(&pairing->balance_of);
    for (size_t i = 0; i < COUNT_OF(pairing->documents); i++)
        json_document_release(&pairing->documents[i]);
    object_release(&pairing->metadata);
}

void tracks_pair(struct tracks *tracks, struct track *track)
{
    struct pairing pairing = {.reader = tracks->reader};
    pair_marks(&pairing, &track->marks);
    tell_of_stray_ends(&pairing, &track->marks);
    while (pairing.begun.count) {
        leave_open(tracks->reader, track, &track->marks.at[ARRAY_LAST(pairing.begun).mark]);
        close_begun(&pairing, &track->marks, pairing.begun.count - 1, NO_ID);
    }
    for (size_t i = 0; i < track->complete.count; i++)
        if (track->complete.at[i].closed_by == NO_ID)
            leave_open(tracks->reader, track, &track->complete.at[i]);
    release(&pairing);
}
