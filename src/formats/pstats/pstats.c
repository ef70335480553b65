/*
 * What Python's cProfile and profile save, as Lib/pstats.py reads it: one marshalled dict.
 *
 *     {("shop.py", 7, "spin"): (3, 3, 0.004, 0.041, {("shop.py", 14, "run"): (1, 1, 0.002, 0.02)})}
 *
 * A function's numbers are its calls that were not recursive, all its calls, its own seconds and
 * those with callees. A caller's have the first two the other way round, and from the module
 * `profile` they are only a count. Built-in functions have the file "~". Samplers that write this
 * format give -1 calls, or add the key ("__sampled__",) and count samples in place of calls.
 */
#include "base/number.h"
#include "formats/format.h"
#include "formats/pstats/marshal.h"
#include "formats/pstats/outer_calls.h"

#include <math.h>

enum key_item {
    KEY_FILE,
    KEY_LINE,
    KEY_NAME,
    KEY_ITEMS
};
enum row_item {
    ROW_OUTER_CALLS,
    ROW_CALLS,
    ROW_SELF,
    ROW_TOTAL,
    ROW_CALLERS,
    ROW_ITEMS
};
enum caller_item {
    CALLER_CALLS,
    CALLER_OUTER_CALLS,
    CALLER_SELF,
    CALLER_TOTAL,
    CALLER_ITEMS
};

/* The share of all time above which recursion is worth a warning. */
#define LEAST_RECURSIVE_SHARE 0.02

/* Each import within an import is seven frames. More laps only make the picture tall. */
#define MOST_LAPS 8

/* What a function's row says, less what its callers have accounted for so far. */
struct callee {
    uint32_t function;
    double ns_per_call; /* for a caller that has only a count */
    int64_t calls_left, ns_left;
};

struct pstats {
    struct reader *reader;
    struct marshal marshal;
    struct call_graph graph;
    struct call_cost time, calls;
    struct pool keys; /* a function's number is its key's id less one */
    struct buffer key;
    bool is_sampled;
    struct recursions recursions;
    double total_ns;
    struct callee most_recursive; /* whose callers account for most beyond its time */
};

static bool to_integer(double number, int64_t *integer)
{
    bool fits = fabs(number) < 0x1p62;
    *integer = fits ? llround(number) : 0;
    return fits;
}

static bool read_number(const struct marshal_value *value, double factor, int64_t *integer)
{
    return value->type == MARSHAL_NUMBER && to_integer(value->number * factor, integer);
}

/* NO_ID if the key is none. */
static uint32_t find_function(struct pstats *pstats, const struct marshal_value *key)
{
    const struct marshal_value *items[KEY_ITEMS];
    struct frame_texts frame = {.kind = FRAME_INTERPRETED};
    if (!marshal_unpack(&pstats->marshal, key, items, KEY_ITEMS) ||
        items[KEY_NAME]->type != MARSHAL_STRING ||
        !read_number(items[KEY_LINE], 1, &frame.first_line))
        return NO_ID;
    frame.name = items[KEY_NAME]->text;
    frame.file = items[KEY_FILE]->text;
    pstats->key.size = 0;
    buffer_add_varint(&pstats->key, (uint64_t)frame.first_line);
    buffer_add_varint(&pstats->key, frame.name.size);
    buffer_add(&pstats->key, frame.name);
    buffer_add(&pstats->key, frame.file);
    uint32_t function = pool_intern(&pstats->keys, buffer_text(&pstats->key)) - 1;
    if (function < pstats->graph.functions.count)
        return function;
    if (text_is(frame.file, "~"))
        frame = (struct frame_texts){.name = frame.name, .kind = FRAME_NATIVE};
    else if (!frame.file.size) /* `profile` gives only a name, which Python code may have too */
        frame = (struct frame_texts){frame.name, TEXT("<built-in>"), .kind = FRAME_NATIVE};
    ARRAY_PUSH(pstats->graph.functions,
               (struct call_function){profile_frame(pstats->reader->profile, &frame), NO_THREAD});
    return function;
}

static bool add_caller(struct pstats *pstats, const struct marshal_value *key,
                       struct callee *callee)
{
    const struct marshal_value *value = key + key->extent;
    const struct marshal_value *items[CALLER_ITEMS];
    uint32_t caller = find_function(pstats, key);
    int64_t calls;
    int64_t total_ns;
    bool is_valid =
        marshal_unpack(&pstats->marshal, value, items, CALLER_ITEMS)
            ? read_number(items[CALLER_CALLS], 1, &calls) &&
                  read_number(items[CALLER_TOTAL], 1e9, &total_ns)
            : read_number(value, 1, &calls) && read_number(value, callee->ns_per_call, &total_ns);
    if (caller == NO_ID || !is_valid)
        return false;
    /* The calls are a cost of their own, since a root's come through no edge. */
    uint32_t edge = call_graph_add_calls(&pstats->graph, caller, callee->function, 0);
    call_cost_add_inclusive(&pstats->time, edge, total_ns);
    call_cost_add_inclusive(&pstats->calls, edge, calls);
    callee->calls_left = number_subtract_clamped(callee->calls_left, calls);
    if (caller != callee->function)
        callee->ns_left = number_subtract_clamped(callee->ns_left, total_ns);
    return true;
}

static bool add_row(struct pstats *pstats, const struct marshal_value *key)
{
    const struct marshal_value *items[ROW_ITEMS];
    if (marshal_unpack(&pstats->marshal, key, items, 1) && text_is(items[0]->text, "__sampled__")) {
        pstats->is_sampled = true;
        return true;
    }
    uint32_t function = find_function(pstats, key);
    int64_t calls;
    int64_t self_ns;
    if (function == NO_ID ||
        !marshal_unpack(&pstats->marshal, key + key->extent, items, ROW_ITEMS) ||
        !read_number(items[ROW_CALLS], 1, &calls) || !read_number(items[ROW_SELF], 1e9, &self_ns) ||
        items[ROW_CALLERS]->type != MARSHAL_DICT ||
        !call_cost_add_self(&pstats->time, function, self_ns) ||
        !call_cost_add_self(&pstats->calls, function, calls))
        return false;
    pstats->is_sampled |= calls < 0;
    pstats->total_ns += (double)self_ns;
    struct callee callee = {.function = function, .calls_left = calls};
    int64_t outer_calls;
    int64_t total_ns;
    if (!read_number(items[ROW_OUTER_CALLS], 1, &outer_calls) ||
        !read_number(items[ROW_TOTAL], 1e9, &total_ns))
        return false;
    callee.ns_left = total_ns;
    callee.ns_per_call = calls > 0 ? (double)callee.ns_left / (double)calls : 0;
    const struct marshal_value *caller = items[ROW_CALLERS] + 1;
    for (uint32_t i = 0; i < items[ROW_CALLERS]->count; i++, caller += caller->extent)
        if (i % 2 == 0 && !add_caller(pstats, caller, &callee))
            return false;
    /* Under recursion the times of the edges do not add up, but their calls do. */
    pstats->graph.functions.at[function].has_all_callers = !callee.calls_left;
    if (outer_calls < calls)
        ARRAY_PUSH(pstats->recursions.list,
                   (struct recursion){function, total_ns, callee.calls_left});
    if (callee.ns_left < pstats->most_recursive.ns_left)
        pstats->most_recursive = callee;
    return true;
}

static int add_rows(struct pstats *pstats)
{
    const struct marshal_value *dict = pstats->marshal.values.at;
    if (dict->type != MARSHAL_DICT)
        return reader_fail(pstats->reader, "this is no dict of functions, as cProfile saves it");
    const struct marshal_value *item = dict + 1;
    for (uint32_t i = 0; i < dict->count; i++, item += item->extent)
        if (i % 2 == 0 && !add_row(pstats, item))
            return reader_fail(pstats->reader, "entry %u is no function with its calls and times",
                               (unsigned)(i / 2 + 1));
    return 0;
}

static void warn_of_recursion(struct pstats *pstats)
{
    struct callee callee = pstats->most_recursive;
    if (!callee.ns_left || -(double)callee.ns_left <= pstats->total_ns * LEAST_RECURSIVE_SHARE)
        return;
    uint32_t frame = pstats->graph.functions.at[callee.function].frame;
    reader_warn(pstats->reader,
                "%.*s calls itself through other functions, and the file has no stacks: paths and "
                "total times there are rough estimates, though self times and calls are exact",
                TEXT_ARGS(profile_frame_name(pstats->reader->profile, frame)));
}

static int read_pstats(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct pstats pstats = {
        .reader = reader, .time.factor = 1, .calls.factor = 1, .graph.most_laps = MOST_LAPS};
    struct text rest = input_peek_all(reader->input);
    int status = marshal_parse(&pstats.marshal, reader, &rest) || add_rows(&pstats) ? -1 : 0;
    if (!status && rest.size)
        reader_lose(reader, "skipped %zu bytes after the profile; name each file by itself",
                    rest.size);
    if (!status && !pstats.is_sampled)
        pstats_part_outer_calls(&pstats.graph, &pstats.time, &pstats.calls, &pstats.recursions);
    pstats.time.metric = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    ARRAY_PUSH(pstats.graph.costs, pstats.time);
    if (pstats.is_sampled) {
        profile_mark_sampled(profile, pstats.time.metric, NO_ID);
        ARRAY_RELEASE(pstats.calls.self);
        ARRAY_RELEASE(pstats.calls.inclusive);
    } else {
        pstats.calls.metric = profile_calls_metric(profile);
        ARRAY_PUSH(pstats.graph.costs, pstats.calls);
    }
    if (!status && pstats.graph.functions.count) {
        warn_of_recursion(&pstats);
        call_graph_add_paths(&pstats.graph, profile);
    }
    call_graph_release(&pstats.graph);
    ARRAY_RELEASE(pstats.marshal.values);
    ARRAY_RELEASE(pstats.recursions.list);
    pool_release(&pstats.keys);
    buffer_release(&pstats.key);
    return status;
}

static enum bid bid_pstats(const struct probe *probe)
{
    bool is_empty_dict = text_is(probe->head, "\3730");
    return is_empty_dict || marshal_starts_with_triple(probe->head) ? BID_CERTAIN : BID_NONE;
}

const struct format pstats_format = {
    .name = "pstats",
    .summary = "Python's cProfile and profile, as they save their statistics",
    .bid = bid_pstats,
    .read = read_pstats,
};
