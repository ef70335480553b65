/*
 * Ruby's stackprof, as JSON. stackprof_results in its ext/stackprof/stackprof.c builds the hash.
 *
 *     {"mode": "cpu", "interval": 1000,
 *      "frames": {"4317": {"name": "Cart#total", "file": "cart.rb", "line": 21,
 *                          "total_samples": 9, "samples": 2, "edges": {"4379": 7}}, ...},
 *      "raw": [2, 4317, 4379, 7, ...], "raw_sample_timestamps": [3215395537054, ...]}
 *
 * Traps: "raw" is runs of a depth, that many frames from the root, and a count; there is a time
 * stamp for each sample, not for each run. Without `raw: true` there are only the edges. Times are
 * microseconds, but in object mode the interval is a number of objects. A frame's "lines" has each
 * line's total and own samples. Since 0.2.26 "raw_lines" repeats "raw" with a line for each frame.
 */
#include "base/limits.h"
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/callgraph/graph.h"
#include "shapes/callgraph/lines.h"

#include <inttypes.h>

#define NEWEST_MAJOR_VERSION 1

/* "raw" may come before "frames", so its stacks go to a tree of their own. Path 0 is the root. */
struct path {
    uint32_t parent, function;
    uint32_t node; /* the profile's, at the end */
};

struct step {
    uint64_t frame_id;
    uint32_t path;
};

struct repeated_stack {
    uint32_t path;
    int64_t count;
};

struct stackprof {
    struct reader *reader;
    struct call_graph graph; /* its first cost is the samples */
    struct map functions;    /* by frame id */
    ARRAY(struct path) paths;
    struct map children;      /* of paths, by parent and function */
    ARRAY(struct step) stack; /* the run at hand up to `depth`, and the one before it from there */
    size_t depth, frames_left;
    bool is_in_run;
    ARRAY(struct repeated_stack) runs;
    ARRAY(uint32_t) raw_lines;
    ARRAY(int64_t) stamps_ns, elapsed_ns;
    bool is_timed, counts_objects;
    int64_t interval;
};

static uint32_t find_function(struct stackprof *stackprof, uint64_t frame_id)
{
    uint32_t *function = map_at(&stackprof->functions, frame_id);
    if (*function == NO_ID) {
        *function = (uint32_t)stackprof->graph.functions.count;
        ARRAY_PUSH(stackprof->graph.functions, (struct call_function){NO_ID, NO_THREAD});
    }
    return *function;
}

/* An id is an address, which a 32-bit Ruby may print as negative. */
static int parse_id(struct stackprof *stackprof, struct text text, uint64_t *id)
{
    struct text digits = text;
    bool is_negative = text_drop_prefix(&digits, "-");
    if (!number_parse_unsigned(digits, id))
        return reader_fail(stackprof->reader, "\"%.*s\" is no frame's id", TEXT_ARGS(text));
    *id = is_negative ? 0 - *id : *id;
    return 0;
}

static void add_line(struct call_graph *graph, struct call_line line, int64_t samples)
{
    if (samples > 0)
        call_cost_add_line(&graph->costs.at[0], call_graph_add_line(graph, line), samples);
}

static void add_lines(struct call_graph *graph, uint32_t function, const struct json *lines,
                      int64_t own_samples)
{
    JSON_FOR_EACH (counts, lines) {
        int64_t number;
        int64_t total = json_integer(json_at(counts, 0), 0);
        int64_t own = json_integer(json_at(counts, 1), 0);
        if (!number_parse_integer(counts->key, &number) || own < 0 || total < own)
            continue;
        add_line(graph, (struct call_line){function, CALLEE_NONE, 0, frame_position(number)}, own);
        add_line(graph, (struct call_line){function, CALLEE_ANY, 0, frame_position(number)},
                 total - own);
        own_samples = number_subtract_clamped(own_samples, own);
    }
    add_line(graph, (struct call_line){function, CALLEE_NONE, 0, 0}, own_samples);
}

static int take_frame(void *state, const struct json *frame)
{
    struct stackprof *stackprof = state;
    struct call_graph *graph = &stackprof->graph;
    uint64_t id;
    if (parse_id(stackprof, frame->key, &id) != 0)
        return -1;
    uint32_t function = find_function(stackprof, id);
    struct frame_texts texts = {.name = json_text(json_get(frame, "name")),
                                .file = json_text(json_get(frame, "file")),
                                .first_line = json_integer(json_get(frame, "line"), 0)};
    if (text_is(texts.file, "<cfunc>"))
        texts = (struct frame_texts){.name = texts.name, .kind = FRAME_NATIVE};
    if (texts.name.size)
        graph->functions.at[function].frame = profile_frame(stackprof->reader->profile, &texts);

    int64_t samples = json_integer(json_get(frame, "samples"), 0);
    if (samples < 0 || !call_cost_add_self(&graph->costs.at[0], function, samples))
        return reader_fail(stackprof->reader, "a frame's count of samples is out of range");
    if (stackprof->reader->profile->keep & KEEP_LINES && json_get(frame, "lines"))
        add_lines(graph, function, json_get(frame, "lines"), samples);
    JSON_FOR_EACH (edge, json_get(frame, "edges")) {
        if (parse_id(stackprof, edge->key, &id) != 0)
            return -1;
        uint32_t callee = find_function(stackprof, id);
        /* Such an edge counts every level of a recursion, not its samples. */
        if (callee == function)
            continue;
        uint32_t call = call_graph_add_calls(graph, function, callee, 0);
        int64_t weight = json_integer(edge, 0);
        call_cost_add_inclusive(&graph->costs.at[0], call, MAX(weight, 0));
    }
    return 0;
}

static uint32_t current_path(const struct stackprof *stackprof)
{
    return stackprof->depth ? stackprof->stack.at[stackprof->depth - 1].path : 0;
}

static void descend(struct stackprof *stackprof, uint64_t frame_id)
{
    size_t depth = stackprof->depth;
    /* Most of a stack is that of the run before. */
    if (depth == stackprof->stack.count || stackprof->stack.at[depth].frame_id != frame_id) {
        struct path path = {current_path(stackprof), find_function(stackprof, frame_id), ROOT_NODE};
        uint32_t *child = map_at(&stackprof->children, pair_key(path.parent, path.function));
        if (*child == NO_ID) {
            *child = (uint32_t)stackprof->paths.count;
            ARRAY_PUSH(stackprof->paths, path);
        }
        stackprof->stack.count = depth;
        ARRAY_PUSH(stackprof->stack, (struct step){frame_id, *child});
    }
    stackprof->depth++;
}

static int check_held(const struct stackprof *stackprof)
{
    uint64_t bytes = HELD_BYTES(stackprof->runs) + HELD_BYTES(stackprof->stamps_ns) +
                     HELD_BYTES(stackprof->elapsed_ns) + HELD_BYTES(stackprof->raw_lines);
    return held_check(stackprof->reader, bytes, "samples");
}

static int take_raw(void *state, const struct json *number)
{
    struct stackprof *stackprof = state;
    if (stackprof->frames_left) {
        uint64_t id;
        if (parse_id(stackprof, number->text, &id) != 0)
            return -1;
        descend(stackprof, id);
        stackprof->frames_left--;
        return 0;
    }
    int64_t count = json_integer(number, -1);
    if (count < 0 || (!stackprof->is_in_run && count > MAX_DEPTH))
        return reader_fail(stackprof->reader, "\"%.*s\" in \"raw\" is no %s",
                           TEXT_ARGS(number->text),
                           stackprof->is_in_run ? "count" : "depth within the limit of 1,000,000");
    if (stackprof->is_in_run)
        ARRAY_PUSH(stackprof->runs, (struct repeated_stack){current_path(stackprof), count});
    else
        stackprof->frames_left = (size_t)count;
    stackprof->depth = 0;
    stackprof->is_in_run = !stackprof->is_in_run;
    return check_held(stackprof);
}

static int take_raw_line(void *state, const struct json *number)
{
    struct stackprof *stackprof = state;
    if (stackprof->reader->profile->keep & KEEP_LINES)
        ARRAY_PUSH(stackprof->raw_lines, frame_position(json_integer(number, 0)));
    return check_held(stackprof);
}

static int take_stamp(void *state, const struct json *stamp)
{
    struct stackprof *stackprof = state;
    int64_t ns;
    ARRAY_PUSH(stackprof->stamps_ns, json_decimal(stamp, MICROSECOND_DECIMALS, &ns) ? ns : NO_TIME);
    return check_held(stackprof);
}

/* Older versions have only these. */
static int take_delta(void *state, const struct json *delta)
{
    struct stackprof *stackprof = state;
    int64_t before_ns = stackprof->elapsed_ns.count ? ARRAY_LAST(stackprof->elapsed_ns) : 0;
    int64_t ns;
    if (!json_decimal(delta, MICROSECOND_DECIMALS, &ns))
        ns = 0;
    if (!stackprof->stamps_ns.count)
        ARRAY_PUSH(stackprof->elapsed_ns, number_add_clamped(before_ns, ns));
    return check_held(stackprof);
}

static int take_fact(void *state, const struct json *value)
{
    struct buffer json = {0};
    if (value->count)
        json_format(&json, value);
    profile_add_fact(((struct stackprof *)state)->reader->profile, value->key,
                     value->count ? buffer_text(&json) : value->text);
    buffer_release(&json);
    return 0;
}

static int take_version(void *state, const struct json *version)
{
    struct text rest = json_text(version);
    int64_t major;
    if (number_parse_integer(text_take_until(&rest, '.'), &major))
        reader_check_version(((struct stackprof *)state)->reader, "stackprof's format", major,
                             NEWEST_MAJOR_VERSION);
    return 0;
}

static int take_mode(void *state, const struct json *mode)
{
    struct stackprof *stackprof = state;
    stackprof->is_timed = text_is(mode->text, "cpu") || text_is(mode->text, "wall");
    stackprof->counts_objects = text_is(mode->text, "object");
    return take_fact(state, mode);
}

static int take_interval(void *state, const struct json *interval)
{
    ((struct stackprof *)state)->interval = json_integer(interval, 0);
    return take_fact(state, interval);
}

/* What one sample stands for, as a second cost. */
static void add_scaled_cost(struct stackprof *stackprof)
{
    struct profile *profile = stackprof->reader->profile;
    int64_t interval = stackprof->interval;
    if (interval <= 0 || interval > INT32_MAX ||
        !(stackprof->is_timed || stackprof->counts_objects))
        return;
    uint32_t metric = stackprof->is_timed ? profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS)
                                          : profile_metric(profile, TEXT("objects"), UNIT_COUNT);
    if (stackprof->is_timed)
        interval *= number_power_of_ten(MICROSECOND_DECIMALS);
    profile_mark_sampled(profile, metric, stackprof->graph.costs.at[0].metric);
    call_graph_add_scaled_cost(&stackprof->graph, metric, interval);
}

static int add_samples(struct stackprof *stackprof, uint32_t node, int64_t count, int64_t time_ns)
{
    struct profile *profile = stackprof->reader->profile;
    uint32_t cell = profile_cell(profile, node, NO_THREAD);
    for (size_t i = 0; i < stackprof->graph.costs.count; i++) {
        const struct call_cost *cost = &stackprof->graph.costs.at[i];
        int64_t weight;
        if (__builtin_mul_overflow(count, cost->factor, &weight))
            return reader_fail(stackprof->reader, "%" PRId64 " samples overflow 64 bits", count);
        profile_add(profile, cell, cost->metric, weight, time_ns);
    }
    return 0;
}

static uint32_t node_of_run(const struct stackprof *stackprof, size_t run)
{
    return stackprof->paths.at[stackprof->runs.at[run].path].node;
}

/* Whether "raw_lines" has a depth, that many lines and a count for each run. */
static bool has_raw_lines(const struct stackprof *stackprof)
{
    size_t at = 0;
    for (size_t run = 0; run < stackprof->runs.count; run++) {
        uint32_t depth = stackprof->reader->profile->nodes.at[node_of_run(stackprof, run)].depth;
        if (at + depth + 2 > stackprof->raw_lines.count || stackprof->raw_lines.at[at] != depth)
            return false;
        at += depth + 2;
    }
    return true;
}

/* Gives a stack the lines from `*lines` on, which it overwrites, and moves past its run. */
static uint32_t take_lines(struct profile *profile, uint32_t node, uint32_t **lines)
{
    size_t depth = profile->nodes.at[node].depth;
    uint32_t *frames = *lines + 1;
    for (size_t i = depth; i-- > 0; node = profile->nodes.at[node].parent) {
        struct frame frame = profile->frames.at[profile->nodes.at[node].frame];
        frame.line = frames[i];
        frames[i] = profile_intern_frame(profile, frame);
    }
    *lines += depth + 2;
    return profile_stack(profile, ROOT_NODE, frames, depth);
}

static int add_runs(struct stackprof *stackprof)
{
    struct profile *profile = stackprof->reader->profile;
    struct call_graph *graph = &stackprof->graph;
    for (size_t i = 1; i < stackprof->paths.count; i++) {
        struct path *path = &stackprof->paths.at[i];
        path->node = profile_child(profile, stackprof->paths.at[path->parent].node,
                                   graph->functions.at[path->function].frame);
    }
    uint32_t *lines = has_raw_lines(stackprof) ? stackprof->raw_lines.at : NULL;
    struct line_dealer dealer = {0};
    if (!lines)
        line_dealer_init(&dealer, profile, graph, &graph->costs.at[0]);
    bool has_stamps = stackprof->stamps_ns.count;
    const int64_t *times_ns = has_stamps ? stackprof->stamps_ns.at : stackprof->elapsed_ns.at;
    size_t time_count = has_stamps ? stackprof->stamps_ns.count : stackprof->elapsed_ns.count;
    int status = 0;
    for (size_t run = 0, next = 0; run < stackprof->runs.count; run++) {
        uint32_t stack = node_of_run(stackprof, run);
        if (lines)
            stack = take_lines(profile, stack, &lines);
        for (int64_t left = stackprof->runs.at[run].count; left && status == 0;) {
            bool is_stamped = next < time_count;
            uint32_t node = stack;
            int64_t count = line_dealer_take(&dealer, &node, NO_THREAD, is_stamped ? 1 : left);
            status = add_samples(stackprof, node, count, is_stamped ? times_ns[next++] : NO_TIME);
            left -= count;
        }
    }
    line_dealer_release(&dealer);
    return status;
}

static int conclude(struct stackprof *stackprof)
{
    struct reader *reader = stackprof->reader;
    struct call_graph *graph = &stackprof->graph;
    if (stackprof->is_in_run)
        reader_lose(reader, "\"raw\" stops inside a stack");
    for (size_t i = 0; i < graph->functions.count; i++)
        if (graph->functions.at[i].frame == NO_ID)
            graph->functions.at[i].frame = profile_named_frame(reader->profile, TEXT("[unknown]"));
    add_scaled_cost(stackprof);
    if (!stackprof->raw_lines.count && graph->costs.at[0].by_line.count)
        profile_add_fact(reader->profile, TEXT("lines"),
                         TEXT("shared among stacks by each line's samples"));
    if (stackprof->runs.count)
        return add_runs(stackprof);
    if (graph->edges.count)
        reader_warn(reader, "call paths are estimated from callers and callees; "
                            "record with `raw: true` for the real ones");
    call_graph_add_paths(graph, reader->profile);
    return 0;
}

/* What stackprof's `out:` writes: Ruby's Marshal of the same hash, whose first key is :version. */
static bool is_marshal_dump(struct text head)
{
    return text_starts(head, "\x04\x08{") && text_starts(text_after(head, 4), ":\x0cversion") &&
           text_contains(text_head(head, 64), ":\x09mode");
}

static int read_stackprof(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"version", .take = take_version},
        {"raw_lines/[]", .take = take_raw_line},
        {"mode", .take = take_mode},
        {"interval", .take = take_interval},
        {"missed_samples", .take = take_fact},
        {"metadata/*", .take = take_fact},
        {"frames/*", .take = take_frame},
        {"raw/[]", .take = take_raw},
        {"raw_sample_timestamps/[]", .take = take_stamp},
        {"raw_timestamp_deltas/[]", .take = take_delta},
    };
    if (is_marshal_dump(input_peek(reader->input, 64)))
        return reader_fail(reader, "this is stackprof's binary dump; "
                                   "read the output of `stackprof --json FILE` instead");
    struct stackprof stackprof = {.reader = reader};
    uint32_t samples = profile_samples_metric(reader->profile, TEXT("samples"));
    ARRAY_PUSH(stackprof.graph.costs, (struct call_cost){.metric = samples, .factor = 1});
    ARRAY_PUSH(stackprof.paths, (struct path){.node = ROOT_NODE});
    int status = json_read(reader->input, routes, COUNT_OF(routes), &stackprof, 0);
    if (status == 0)
        status = conclude(&stackprof);
    call_graph_release(&stackprof.graph);
    map_release(&stackprof.functions);
    map_release(&stackprof.children);
    ARRAY_RELEASE(stackprof.paths);
    ARRAY_RELEASE(stackprof.stack);
    ARRAY_RELEASE(stackprof.runs);
    ARRAY_RELEASE(stackprof.raw_lines);
    ARRAY_RELEASE(stackprof.stamps_ns);
    ARRAY_RELEASE(stackprof.elapsed_ns);
    return status;
}

static enum bid bid_stackprof(const struct probe *probe)
{
    return is_marshal_dump(probe->head) ? BID_STRONG : BID_NONE;
}

const struct format stackprof_format = {
    .name = "stackprof",
    .summary = "Ruby's stackprof, as JSON",
    .bid = bid_stackprof,
    .json_marks = (const char *const[]){"gc_samples", "missed_samples", "frames/*/total_samples",
                                        "raw_timestamp_deltas", NULL},
    .read = read_stackprof,
};
