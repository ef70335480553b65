/*
 * Divides the spans' time. A parent's children are swept from the one that ends last: the gaps
 * between them are the parent's own time, and each child is on the critical path from its start
 * until the children that end later take over.
 */
#include "base/number.h"
#include "shapes/lanes.h"
#include "shapes/spans/spans.h"

struct interval {
    int64_t start_ns, end_ns;
};

/* What is worked out for each span. */
struct span_place {
    struct interval whole, critical;
    uint32_t first_child, child_count; /* in the forest's `children` */
    uint32_t node, cell;
    uint32_t stay; /* has its own time, which overlaps no other span's there */
};

struct forest {
    struct spans *spans;
    struct profile *profile;
    struct span_place *placements;
    uint32_t *children;
    ARRAY(uint32_t) order;    /* parents before their children, and no repeats */
    ARRAY(struct stay) stays; /* one for each span that cannot be in its parent's lane */
    uint32_t time, critical, calls, errors;
};

static struct interval overlap(struct interval a, struct interval b)
{
    return (struct interval){MAX(a.start_ns, b.start_ns), MIN(a.end_ns, b.end_ns)};
}

static bool is_child(const struct held_span *span)
{
    return span->parent != NO_ID && !span->is_repeat;
}

static void group_children(struct forest *forest)
{
    const struct spans *spans = forest->spans;
    for (size_t i = 0; i < spans->list.count; i++)
        if (is_child(&spans->list.at[i]))
            forest->placements[spans->list.at[i].parent].child_count++;
    uint32_t next = 0;
    for (size_t i = 0; i < spans->list.count; i++) {
        forest->placements[i].first_child = next;
        next += forest->placements[i].child_count;
        forest->placements[i].child_count = 0;
    }
    for (uint32_t i = 0; i < spans->list.count; i++) {
        if (is_child(&spans->list.at[i])) {
            struct span_place *parent = &forest->placements[spans->list.at[i].parent];
            forest->children[parent->first_child + parent->child_count++] = i;
        }
    }
}

/* A span without a time stamp starts at `default_ns`. */
static struct span_place *place(struct forest *forest, uint32_t index, uint32_t parent_node,
                                int64_t default_ns)
{
    const struct held_span *span = &forest->spans->list.at[index];
    uint32_t name = span->name ? span->name : profile_string(forest->profile, TEXT("(unnamed)"));
    uint32_t frame = profile_plain_frame(forest->profile, name,
                                         forest->spans->emitters.at[span->emitter].service);
    int64_t start_ns = span->start_ns == NO_TIME ? default_ns : span->start_ns;
    struct span_place *placement = &forest->placements[index];
    placement->whole = (struct interval){start_ns, number_add_clamped(start_ns, span->duration_ns)};
    placement->node = profile_child(forest->profile, parent_node, frame);
    ARRAY_PUSH(forest->order, index);
    return placement;
}

static uint32_t add_stay(struct forest *forest, struct interval interval)
{
    ARRAY_PUSH(forest->stays, (struct stay){interval.start_ns, interval.end_ns, 0});
    return (uint32_t)forest->stays.count - 1;
}

static void place_roots(struct forest *forest)
{
    const struct spans *spans = forest->spans;
    for (size_t i = 0; i < spans->list.count; i++)
        profile_cover(forest->profile, spans->list.at[i].start_ns);
    int64_t earliest_ns = forest->profile->start_ns == NO_TIME ? 0 : forest->profile->start_ns;
    for (uint32_t i = 0; i < spans->list.count; i++) {
        if (spans->list.at[i].parent == NO_ID) {
            struct span_place *root = place(forest, i, ROOT_NODE, earliest_ns);
            root->critical = root->whole;
            root->stay = add_stay(forest, root->whole);
        }
    }
}

static int last_to_end_first(const void *a, const void *b, void *context)
{
    const struct span_place *placements = context;
    struct interval left = placements[*(const uint32_t *)a].whole;
    struct interval right = placements[*(const uint32_t *)b].whole;
    int order = COMPARE(right.end_ns, left.end_ns);
    return order ? order : COMPARE(left.start_ns, right.start_ns);
}

static void place_children(struct forest *forest, uint32_t index)
{
    const struct span_place *parent = &forest->placements[index];
    uint32_t *children = forest->children + parent->first_child;
    for (uint32_t i = 0; i < parent->child_count; i++)
        place(forest, children[i], parent->node, parent->whole.start_ns);
    memory_sort(children, parent->child_count, sizeof *children, last_to_end_first,
                forest->placements);

    struct interval unclaimed = parent->critical;
    struct interval room = parent->whole; /* what is left of the parent's lane */
    for (uint32_t i = 0; i < parent->child_count; i++) {
        struct span_place *child = &forest->placements[children[i]];
        child->critical = overlap(child->whole, unclaimed);
        if (child->whole.start_ns < child->whole.end_ns)
            unclaimed.end_ns = MIN(unclaimed.end_ns, child->whole.start_ns);
        if (child->whole.start_ns == child->whole.end_ns) {
            child->stay = parent->stay;
        } else if (child->whole.start_ns >= room.start_ns && child->whole.end_ns <= room.end_ns) {
            child->stay = parent->stay;
            room.end_ns = child->whole.start_ns;
        } else {
            child->stay = add_stay(forest, child->whole);
        }
    }
}

static uint32_t thread_of(struct forest *forest, uint32_t stay)
{
    return lanes_thread(forest->profile, forest->stays.at[stay].lane);
}

/* The cell for the metadata of span `index`, at a placement. */
static uint32_t find_cell(struct forest *forest, uint32_t index, const struct span_place *placement)
{
    struct spans *spans = forest->spans;
    const struct held_span *span = &spans->list.at[index];
    struct object *metadata = &spans->metadata;
    if (span->metadata.size) {
        struct emitter emitter = spans->emitters.at[span->emitter];
        object_add_text(metadata, "service", profile_text(forest->profile, emitter.service));
        object_add_text(metadata, "instance", profile_text(forest->profile, emitter.instance));
        object_add_members(metadata, span->metadata);
    }
    return reader_cell(spans->reader, placement->node, thread_of(forest, placement->stay),
                       object_finish(metadata), index + 1);
}

static void add_interval(struct forest *forest, uint32_t cell, uint32_t metric,
                         struct interval interval)
{
    if (interval.start_ns < interval.end_ns)
        profile_add(forest->profile, cell, metric,
                    number_subtract_clamped(interval.end_ns, interval.start_ns), interval.start_ns);
}

static void add_own_time(struct forest *forest, uint32_t cell, const struct span_place *placement,
                         struct interval own)
{
    add_interval(forest, cell, forest->time, own);
    add_interval(forest, cell, forest->critical, overlap(own, placement->critical));
}

static void add_slice(struct forest *forest, const struct span_place *placement, uint32_t thread)
{
    uint32_t cell = placement->cell;
    struct cell beside = forest->profile->cells.at[cell];
    if (beside.thread != thread && (forest->profile->keep & KEEP_ORDER)) {
        beside.thread = thread;
        beside.count = 0; /* its metadata has been counted */
        cell = profile_intern_cell(forest->profile, beside);
    }
    profile_add_slice(forest->profile, (struct slice){placement->whole.start_ns,
                                                      placement->whole.end_ns, cell, forest->time});
}

/*
 * A trace's slices all go to its root's lane, to be drawn below their parents. Each is followed by
 * its descendants, as nothing else tells which of two parallel spans of one name has a child.
 */
static void add_slices(struct forest *forest, uint32_t root)
{
    uint32_t thread = thread_of(forest, forest->placements[root].stay);
    ARRAY(uint32_t) pending = {0};
    ARRAY_PUSH(pending, root);
    while (pending.count) {
        const struct span_place *placement = &forest->placements[pending.at[--pending.count]];
        add_slice(forest, placement, thread);
        for (uint32_t i = 0; i < placement->child_count; i++)
            ARRAY_PUSH(pending, forest->children[placement->first_child + i]);
    }
    ARRAY_RELEASE(pending);
}

static void weigh(struct forest *forest, uint32_t index)
{
    struct span_place *placement = &forest->placements[index];
    uint32_t cell = placement->cell = find_cell(forest, index, placement);
    struct interval rest = placement->whole;
    profile_add(forest->profile, cell, forest->calls, 1, rest.start_ns);
    if (forest->spans->list.at[index].has_failed)
        profile_add(forest->profile, cell, forest->errors, 1, rest.start_ns);
    for (uint32_t i = 0; i < placement->child_count; i++) {
        struct interval child =
            forest->placements[forest->children[placement->first_child + i]].whole;
        add_own_time(forest, cell, placement,
                     overlap(rest, (struct interval){child.end_ns, INT64_MAX}));
        rest.end_ns = MIN(rest.end_ns, child.start_ns);
    }
    add_own_time(forest, cell, placement, rest);
}

void spans_finish(struct spans *spans)
{
    struct profile *profile = spans->reader->profile;
    struct forest forest = {
        .spans = spans,
        .profile = profile,
        .placements = memory_new(spans->list.count, sizeof *forest.placements),
        .children = memory_new(spans->list.count, sizeof *forest.children),
    };
    forest.time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    forest.critical = profile_metric(profile, TEXT("critical"), UNIT_NANOSECONDS);
    forest.calls = profile_calls_metric(profile);
    forest.errors = profile_metric(profile, TEXT("errors"), UNIT_COUNT);

    spans->reader->input = NULL; /* its offset no longer says where a fault lies */
    spans_link(spans);
    group_children(&forest);
    place_roots(&forest);
    for (size_t i = 0; i < forest.order.count; i++)
        place_children(&forest, forest.order.at[i]);
    lanes_assign_threads(profile, forest.stays.at, forest.stays.count);
    for (uint32_t i = 0; i < spans->list.count; i++) {
        if (spans->list.at[i].is_repeat)
            find_cell(&forest, i, &forest.placements[spans->list.at[i].parent]);
        else
            weigh(&forest, i);
    }
    for (uint32_t i = 0; i < spans->list.count; i++)
        if (spans->list.at[i].parent == NO_ID)
            add_slices(&forest, i);
    free(forest.placements);
    free(forest.children);
    ARRAY_RELEASE(forest.order);
    ARRAY_RELEASE(forest.stays);
}
