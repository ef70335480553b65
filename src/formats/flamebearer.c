/*
 * Pyroscope's flame graphs, as its /render gives them and its pages export them: the type
 * FlamebearerProfile in its pkg/og/structs/flamebearer.
 *
 *     {"flamebearer":{"names":["total","main","parse"],"levels":[[0,5,0,0],[0,5,2,1],[2,3,3,2]]},
 *      "metadata":{"format":"single","units":"samples","sampleRate":100}}
 *
 * A level is a row of the picture. A bar in it is its gap from the bar before, its total, its own
 * weight and its name; its parent is the bar above it. The format "double" is a diff, with the
 * first three numbers for each side. The top bar stands for the whole. CPU time may come as
 * "samples" at a rate of a billion, which are nanoseconds. The query API gives no unit at all.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/json_stream.h"

#define NEWEST_VERSION 1
#define NUMBERS_PER_SIDE 3
#define MOST_SIDES 2
#define HIGHEST_REAL_RATE 100000

/* Its place is the sum of both sides', since it may be missing from one. */
struct bar {
    int64_t start, end;
    int64_t self[MOST_SIDES]; /* its total, less the children seen so far */
    uint32_t node;
};

struct level {
    ARRAY(struct bar) bars;
};

struct graph {
    struct reader *reader;
    size_t sides;
    int64_t rate; /* of samples a second if they are to become time, or 0 */
    uint32_t metrics[MOST_SIDES], samples;
    ARRAY(uint32_t) frames; /* by name */
};

static void add_metrics(struct graph *graph, const struct json *metadata)
{
    struct profile *profile = graph->reader->profile;
    struct text units = json_text(json_get(metadata, "units"));
    int64_t rate = json_integer(json_get(metadata, "sampleRate"), 0);
    bool are_samples =
        units.size ? text_is(units, "samples") || text_is(units, "trace_samples") : rate > 0;
    /* As a count, since whole weights with no unit would pass for samples. */
    struct text name = units.size ? units : TEXT("weight");
    graph->rate = are_samples && rate > 0 && rate <= SECOND_NS ? rate : 0;
    enum unit unit = graph->rate || text_ends(units, "nanoseconds") ? UNIT_NANOSECONDS
                     : text_is(units, "bytes")                      ? UNIT_BYTES
                                                                    : UNIT_COUNT;
    graph->samples = NO_ID;
    if (graph->sides == 2) {
        profile->baseline = graph->metrics[0] = profile_metric(profile, TEXT("old"), unit);
        profile->metric = graph->metrics[1] = profile_metric(profile, TEXT("new"), unit);
    } else if (are_samples && !graph->rate) {
        graph->metrics[0] = profile_samples_metric(profile, TEXT("samples"));
        return;
    } else {
        graph->metrics[0] =
            profile_metric(profile, unit == UNIT_NANOSECONDS ? TEXT("time") : name, unit);
        if (graph->rate && graph->rate <= HIGHEST_REAL_RATE)
            graph->samples = profile_samples_metric(profile, TEXT("samples"));
    }
    for (size_t side = 0; side < graph->sides && are_samples; side++)
        profile_mark_sampled(profile, graph->metrics[side], graph->samples);
}

static int weigh_level(struct graph *graph, const struct level *level)
{
    struct profile *profile = graph->reader->profile;
    for (size_t i = 0; i < level->bars.count * graph->sides; i++) {
        const struct bar *bar = &level->bars.at[i / graph->sides];
        int64_t self = bar->self[i % graph->sides];
        int64_t weight = self;
        if (self < 0)
            return reader_fail(graph->reader, "a bar is narrower than the bars that stand on it");
        if (!self)
            continue;
        if (graph->rate && self / graph->rate >= INT64_MAX / SECOND_NS)
            return reader_fail(graph->reader, "a bar's time overflows 64 bits");
        if (graph->rate)
            weight = self / graph->rate * SECOND_NS + self % graph->rate * SECOND_NS / graph->rate;
        uint32_t cell = profile_cell(profile, bar->node, NO_THREAD);
        profile_add(profile, cell, graph->metrics[i % graph->sides], weight, NO_TIME);
        if (graph->samples != NO_ID)
            profile_add(profile, cell, graph->samples, self, NO_TIME);
    }
    return 0;
}

/* Reads the bar that follows `bar`, and gives it the frame of its name as its `node`. */
static bool read_bar(const struct graph *graph, const struct json *numbers, size_t first,
                     struct bar *bar)
{
    bar->start = bar->end;
    for (size_t side = 0; side < graph->sides; side++, first += NUMBERS_PER_SIDE) {
        int64_t gap = json_integer(json_at(numbers, first), -1);
        bar->self[side] = json_integer(json_at(numbers, first + 1), -1);
        if (gap < 0 || bar->self[side] < 0)
            return false;
        bar->start = number_add_clamped(bar->start, gap);
        bar->end = number_add_clamped(number_add_clamped(bar->end, gap), bar->self[side]);
    }
    uint64_t name = (uint64_t)json_integer(json_at(numbers, first), -1);
    bar->node = name < graph->frames.count ? graph->frames.at[name] : NO_ID;
    return bar->node != NO_ID;
}

/* `above` is NULL for the first level. */
static int read_level(struct graph *graph, const struct json *numbers, struct level *above,
                      struct level *level)
{
    size_t step = graph->sides * NUMBERS_PER_SIDE + 1;
    struct bar bar = {0};
    size_t place = 0;
    if (!json_is(numbers, JSON_ARRAY) || numbers->extent != (size_t)numbers->count + 1)
        return reader_fail(graph->reader, "a level is no list of numbers");
    level->bars.count = 0;
    for (size_t i = 0; i < numbers->count; i += step) {
        if (!read_bar(graph, numbers, i, &bar))
            return reader_fail(graph->reader,
                               "a level is not bars of %zu numbers, the last of "
                               "which is one of the \"names\"",
                               step);
        if (bar.start == bar.end)
            continue;
        while (above && place < above->bars.count && above->bars.at[place].end < bar.end)
            place++;
        if (above && (place == above->bars.count || above->bars.at[place].start > bar.start))
            return reader_fail(graph->reader, "a bar stands on no bar of the level before");
        struct bar *parent = above ? &above->bars.at[place] : NULL;
        for (size_t side = 0; parent && side < graph->sides; side++)
            parent->self[side] -= bar.self[side];
        if (parent || numbers->count > step)
            bar.node =
                profile_child(graph->reader->profile, parent ? parent->node : ROOT_NODE, bar.node);
        else
            bar.node = ROOT_NODE;
        ARRAY_PUSH(level->bars, bar);
    }
    return 0;
}

static int read_levels(struct graph *graph, const struct json *list)
{
    struct level levels[2] = {0};
    size_t depth = 0;
    int status = 0;
    JSON_FOR_EACH (item, list) {
        /* Pyroscope's query API wraps each level in an object. */
        const struct json *numbers = json_is(item, JSON_OBJECT) ? json_get(item, "values") : item;
        struct level *above = &levels[(depth + 1) % 2];
        status = read_level(graph, numbers, depth ? above : NULL, &levels[depth % 2]) ||
                 weigh_level(graph, above);
        if (status)
            break;
        depth++;
    }
    status = status || weigh_level(graph, &levels[(depth + 1) % 2]);
    ARRAY_RELEASE(levels[0].bars);
    ARRAY_RELEASE(levels[1].bars);
    return status ? -1 : 0;
}

static int take_document(void *state, const struct json *root)
{
    struct graph *graph = state;
    struct profile *profile = graph->reader->profile;
    const struct json *bars = json_get(root, "flamebearer");
    bars = bars ? bars : json_get(root, "flamegraph");
    bars = bars ? bars : root;
    /* Early versions keep the metadata beside the levels. */
    const struct json *metadata = json_get(root, "metadata") ? json_get(root, "metadata") : bars;
    struct text format = json_text(json_get(metadata, "format"));
    if (!json_get(bars, "levels") || !json_get(bars, "names"))
        return reader_fail(graph->reader, "there are no \"names\" and \"levels\"");
    reader_check_version(graph->reader, "flamebearer", json_integer(json_get(root, "version"), 0),
                         NEWEST_VERSION);
    bool has_sides = json_integer(json_get(bars, "leftTicks"), 0) > 0 ||
                     json_integer(json_get(bars, "rightTicks"), 0) > 0;
    graph->sides = text_is(format, "double") || (!format.size && has_sides) ? 2 : 1;
    add_metrics(graph, metadata);
    profile_add_fact(profile, TEXT("name"), json_text(json_get(metadata, "name")));
    profile_add_fact(profile, TEXT("profiler"), json_text(json_get(metadata, "spyName")));
    profile->is_order_lost = true;
    JSON_FOR_EACH (name, json_get(bars, "names"))
        ARRAY_PUSH(graph->frames,
                   profile_named_frame(profile, name->text.size ? name->text : TEXT("[unknown]")));
    return read_levels(graph, json_get(bars, "levels"));
}

static int read_flamebearer(struct reader *reader)
{
    static const struct json_route routes[] = {{"", .take = take_document}};
    struct graph graph = {.reader = reader};
    int status = json_read(reader->input, routes, COUNT_OF(routes), &graph, 0);
    ARRAY_RELEASE(graph.frames);
    return status;
}

const struct format flamebearer_format = {
    .name = "flamebearer",
    .summary = "Pyroscope's flame graphs and diffs, as JSON",
    .json_marks =
        (const char *const[]){"flamebearer/levels", "flamegraph/levels", "numTicks", NULL},
    .read = read_flamebearer,
};
