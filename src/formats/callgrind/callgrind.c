/*
 * The call graphs of Valgrind's Callgrind and Cachegrind, of Xdebug's profiler, and of whatever
 * else writes for KCachegrind: see "Callgrind Format Specification" in Valgrind's manual.
 *
 *     events: Ir Dr
 *     fl=(1) main.c
 *     fn=(1) main
 *     16 20 4
 *     cfn=(2) parse'2
 *     calls=3 50
 *     +2 400 90
 *
 * "(1) name" defines a number for the name, and "(1)" uses it. A cost line has positions, which may
 * be relative to the last ones, and then costs, of which zeros at the end may be missing. The line
 * after "calls=" has the inclusive cost of those calls. A callee is in the current object and file
 * unless cob= or cfi= says otherwise, for that call only. Callgrind's fl= is the function's file
 * and fi= that of inlined lines, but Cachegrind has only fl=, which is the file of the lines.
 * Python's lsprofcalltree names each function's file by an fi= right before its fn=.
 */
#include "base/number.h"
#include "formats/callgrind/event_units.h"
#include "formats/callgrind/functions.h"
#include "formats/format.h"
#include "parse/numeral.h"
#include "shapes/callgraph/graph.h"
#include "shapes/native.h"

#include <inttypes.h>

#define MOST_EVENTS 64
#define NEWEST_VERSION 1
#define HEADER_BYTES 4096

enum name_sort {
    NAME_OBJECT,
    NAME_FILE,
    NAME_FUNCTION,
    NAME_SORT_COUNT,
};

struct callgrind {
    struct reader *reader;
    struct call_graph graph;
    struct pool names;
    struct map numbered[NAME_SORT_COUNT];
    struct function_table functions;
    struct pool event_names; /* cost `id` has name `id + 1` */
    struct event_units units;

    /* From the header of the current part. */
    uint32_t columns[MOST_EVENTS]; /* costs */
    int64_t sums[MOST_EVENTS];
    size_t column_count, position_count, line_position;
    int64_t pid;
    bool has_creator, is_xdebug, is_callgrind, expects_end;
    bool has_xdebugs_version, is_early_xdebug; /* 2.0, which names no creator */
    enum contexts contexts;

    struct function_key place, callee_place; /* the callee's has NO_ID for what is not given */
    uint32_t inlined_file;
    bool follows_fi;         /* no cost line has come since */
    uint32_t function, edge; /* the edge awaits its cost line; either may be NO_ID */
    uint64_t line;
};

static uint32_t read_name(struct callgrind *callgrind, enum name_sort sort, struct text text)
{
    struct text rest = text = text_trim(text);
    uint64_t number;
    if (!text_drop_prefix(&rest, "(") ||
        !number_parse_unsigned(text_take_until(&rest, ')'), &number))
        return pool_intern(&callgrind->names, text);
    uint32_t *name = map_at(&callgrind->numbered[sort], number);
    if (rest.size) {
        *name = pool_intern(&callgrind->names, text_trim_start(rest));
    } else if (*name == NO_ID) {
        if (sort == NAME_FUNCTION)
            reader_lose(callgrind->reader, "the name %.*s is never defined", TEXT_ARGS(text));
        *name = pool_intern(&callgrind->names, sort == NAME_FUNCTION ? text : TEXT(""));
    }
    return *name;
}

static int read_calls(struct callgrind *callgrind, struct text value)
{
    struct function_key callee = callgrind->callee_place;
    uint64_t calls;
    if (!numeral_parse_decimal_or_hex(text_take_word(&value), &calls) || calls > INT64_MAX)
        return reader_fail(callgrind->reader, "calls= needs a count that fits 64 bits");
    if (callgrind->function == NO_ID || callee.name == NO_ID)
        return reader_fail(callgrind->reader, "calls= needs fn= and cfn= before it");
    bool is_placed = callee.file != NO_ID;
    callee.object = callee.object == NO_ID ? callgrind->place.object : callee.object;
    callee.file = is_placed ? callee.file : callgrind->inlined_file;
    callee.tid = callgrind->place.tid;
    uint32_t id = function_table_find(&callgrind->functions, callee);
    callgrind->functions.list.at[id].is_placed |= is_placed;
    callgrind->edge =
        call_graph_add_calls(&callgrind->graph, callgrind->function, id, (int64_t)calls);
    callgrind->callee_place.object = callgrind->callee_place.file = NO_ID;
    return 0;
}

/* Returns 1 for a key that is not known. */
static int read_specification(struct callgrind *callgrind, struct text key, struct text value)
{
    static const char *const jumps[] = {"jump", "jcnd", NULL};
    if (text_is(key, "calls"))
        return read_calls(callgrind, value);
    if (text_is(key, "fn")) {
        callgrind->place.name = read_name(callgrind, NAME_FUNCTION, value);
        if (callgrind->follows_fi && !callgrind->is_callgrind)
            callgrind->place.file = callgrind->inlined_file;
        callgrind->inlined_file = callgrind->place.file;
        callgrind->function = function_table_find(&callgrind->functions, callgrind->place);
        callgrind->functions.list.at[callgrind->function].is_defined = true;
    } else if (text_is(key, "cfn")) {
        callgrind->callee_place.name = read_name(callgrind, NAME_FUNCTION, value);
    } else if (text_is(key, "fl")) {
        callgrind->place.file = callgrind->inlined_file = read_name(callgrind, NAME_FILE, value);
    } else if (text_is(key, "fi") || text_is(key, "fe")) {
        callgrind->inlined_file = read_name(callgrind, NAME_FILE, value);
        callgrind->follows_fi = text_is(key, "fi");
    } else if (text_is(key, "cfi") || text_is(key, "cfl")) {
        callgrind->callee_place.file = read_name(callgrind, NAME_FILE, value);
    } else if (text_is(key, "ob")) {
        callgrind->place.object = read_name(callgrind, NAME_OBJECT, value);
    } else if (text_is(key, "cob")) {
        callgrind->callee_place.object = read_name(callgrind, NAME_OBJECT, value);
    } else if (text_is(key, "jfi")) { /* a jump's target may define a number */
        read_name(callgrind, NAME_FILE, value);
    } else if (text_is(key, "jfn") || text_is(key, "frfn")) {
        read_name(callgrind, NAME_FUNCTION, value);
    } else {
        return !text_is_any(key, jumps);
    }
    return 0;
}

/* Early Xdebug gives a function's own cost the line that called it. */
static bool is_callers_line(const struct callgrind *callgrind)
{
    return callgrind->is_early_xdebug && callgrind->edge == NO_ID;
}

static void read_line_position(struct callgrind *callgrind, struct text word)
{
    char sign = text_first(word);
    uint64_t number;
    if (numeral_parse_decimal_or_hex(text_after(word, sign == '+' || sign == '-'), &number))
        callgrind->line = sign == '+'   ? callgrind->line + number
                          : sign == '-' ? callgrind->line - number
                                        : number;
    uint32_t *first = &callgrind->functions.list.at[callgrind->function].first_line;
    if (!*first && !callgrind->is_early_xdebug && callgrind->inlined_file == callgrind->place.file)
        *first = (uint32_t)MIN(callgrind->line, UINT32_MAX);
}

/* cg_diff writes negative costs, and old versions of Cachegrind a dot for zero. */
static bool parse_cost(struct text word, int64_t *cost)
{
    uint64_t hex = 0;
    if (number_parse_integer(word, cost))
        return true;
    bool is_cost =
        text_is(word, ".") || (numeral_parse_decimal_or_hex(word, &hex) && hex <= INT64_MAX);
    *cost = (int64_t)hex;
    return is_cost;
}

static struct text known_name(const struct callgrind *callgrind, uint32_t id)
{
    struct text name = pool_text(&callgrind->names, id);
    return text_is(name, "???") ? TEXT("") : name;
}

/* Xdebug gives a function that is built into PHP the line of its caller. */
static bool is_built_in(const struct callgrind *callgrind, uint32_t name)
{
    return callgrind->is_xdebug && text_starts(known_name(callgrind, name), "php::");
}

/* The graph's line for the costs at hand, or NO_ID if none is wanted. */
static uint32_t find_line(struct callgrind *callgrind)
{
    struct profile *profile = callgrind->reader->profile;
    if (!(profile->keep & KEEP_LINES) || callgrind->line_position == NOT_FOUND ||
        is_built_in(callgrind, callgrind->place.name))
        return NO_ID;
    struct call_line line = {
        .function = callgrind->function,
        .callee = callgrind->edge == NO_ID ? CALLEE_NONE
                                           : callgrind->graph.edges.at[callgrind->edge].callee,
        .file = profile_string(profile, known_name(callgrind, callgrind->inlined_file)),
        .line = is_callers_line(callgrind) ? 0 : frame_position((int64_t)callgrind->line),
    };
    return call_graph_add_line(&callgrind->graph, line);
}

static int read_costs(struct callgrind *callgrind, struct text line)
{
    struct reader *reader = callgrind->reader;
    if (callgrind->function == NO_ID || !callgrind->column_count)
        return reader_fail(reader, "a cost line needs events: and fn= before it");
    for (size_t i = 0; i < callgrind->position_count; i++) {
        struct text word = text_take_word(&line);
        if (i == callgrind->line_position)
            read_line_position(callgrind, word);
    }
    uint32_t source_line = find_line(callgrind);
    for (size_t i = 0;; i++) {
        struct text word = text_take_word(&line);
        int64_t amount;
        if (!word.size)
            break;
        if (i == callgrind->column_count)
            return reader_fail(reader, "there are more costs than events: names");
        if (!parse_cost(word, &amount))
            return reader_fail(reader, "\"%.*s\" is no cost that fits 64 bits", TEXT_ARGS(word));
        struct call_cost *cost = &callgrind->graph.costs.at[callgrind->columns[i]];
        if (source_line != NO_ID && amount)
            call_cost_add_line(cost, source_line, amount);
        if (callgrind->edge != NO_ID)
            call_cost_add_inclusive(cost, callgrind->edge, amount);
        else if (!call_cost_add_self(cost, callgrind->function, amount) ||
                 __builtin_add_overflow(callgrind->sums[i], amount, &callgrind->sums[i]))
            return reader_fail(reader, "the sum of the costs overflows 64 bits");
    }
    callgrind->edge = NO_ID;
    callgrind->follows_fi = false;
    return 0;
}

static int read_events(struct callgrind *callgrind, struct text names)
{
    if (callgrind->has_xdebugs_version && !callgrind->has_creator && text_starts(names, "Time"))
        callgrind->is_xdebug = callgrind->is_early_xdebug = callgrind->expects_end = true;
    callgrind->column_count = 0;
    memset(callgrind->sums, 0, sizeof callgrind->sums);
    for (struct text name; (name = text_take_word(&names)).size;) {
        uint32_t id = pool_intern(&callgrind->event_names, name) - 1;
        if (id == MOST_EVENTS || callgrind->column_count == MOST_EVENTS)
            return reader_fail(callgrind->reader, "there are more events than the limit of %d",
                               MOST_EVENTS);
        if (id == callgrind->graph.costs.count) {
            struct scaled_unit unit =
                event_units_find(&callgrind->units, name, callgrind->is_xdebug);
            uint32_t metric = profile_metric(callgrind->reader->profile, name, unit.base);
            bool is_net =
                unit.base == UNIT_BYTES || (callgrind->is_xdebug && unit.base != UNIT_NANOSECONDS);
            ARRAY_PUSH(
                callgrind->graph.costs,
                (struct call_cost){.metric = metric, .factor = unit.factor, .is_net = is_net});
        }
        callgrind->columns[callgrind->column_count++] = id;
    }
    return 0;
}

static int read_positions(struct callgrind *callgrind, struct text names)
{
    enum {
        MOST_POSITIONS = 3 /* instr, bb and line */
    };
    callgrind->position_count = 0;
    callgrind->line_position = NOT_FOUND;
    for (struct text name; (name = text_take_word(&names)).size; callgrind->position_count++)
        if (text_is(name, "line"))
            callgrind->line_position = callgrind->position_count;
    if (callgrind->position_count > MOST_POSITIONS)
        return reader_fail(callgrind->reader, "positions: may name only instr, bb and line");
    return 0;
}

static void check_totals(struct callgrind *callgrind, struct text totals)
{
    int64_t total;
    for (size_t i = 0; i < callgrind->column_count; i++)
        if (parse_cost(text_take_word(&totals), &total) && total != callgrind->sums[i])
            reader_lose(callgrind->reader,
                        "the costs add up to %" PRId64 ", but totals: says %" PRId64,
                        callgrind->sums[i], total);
}

static int read_header(struct callgrind *callgrind, struct text key, struct text value)
{
    struct profile *profile = callgrind->reader->profile;
    int64_t number;
    if (text_is(key, "events"))
        return read_events(callgrind, value);
    if (text_is(key, "positions"))
        return read_positions(callgrind, value);
    if (text_is(key, "event")) {
        event_units_describe(&callgrind->units, value);
    } else if (text_is(key, "creator")) {
        callgrind->is_xdebug = text_starts(value, "xdebug");
        callgrind->is_callgrind = text_starts(value, "callgrind-");
        callgrind->has_creator = true;
        callgrind->contexts = callgrind->is_callgrind ? CONTEXTS_ALL : CONTEXTS_NONE;
        callgrind->expects_end = callgrind->is_xdebug || callgrind->is_callgrind;
        profile_add_fact(profile, key, value);
    } else if (text_is(key, "cmd")) {
        profile_add_fact(profile, TEXT("command"), value);
    } else if (text_is(key, "pid") && number_parse_integer(value, &callgrind->pid)) {
        profile_add_fact(profile, key, value);
    } else if (text_is(key, "thread") && number_parse_integer(value, &number)) {
        callgrind->place.tid = (uint32_t)number;
    } else if (text_is(key, "version") && text_is(value, "0.9.6")) {
        callgrind->has_xdebugs_version = true;
    } else if (text_is(key, "version") && number_parse_integer(value, &number)) {
        reader_check_version(callgrind->reader, "Callgrind's format", number, NEWEST_VERSION);
    } else if (text_is(key, "part")) {
        callgrind->expects_end |= callgrind->is_callgrind;
    } else if (text_is(key, "desc")) {
        key = text_take_until(&value, ':');
        /* Cachegrind names no creator, and ends with its summary. */
        callgrind->expects_end |= !callgrind->has_creator && text_is(key, "I1 cache");
        if (value.size)
            profile_add_fact(profile, key, text_trim(value));
    } else if (text_is(key, "totals")) {
        check_totals(callgrind, value);
        callgrind->expects_end = false;
    } else if (text_is(key, "summary") && !callgrind->is_callgrind) {
        callgrind->expects_end = false;
    }
    return 0;
}

static int read_line(struct callgrind *callgrind, struct text line)
{
    char first = text_first(line);
    if (is_digit(first) || first == '+' || first == '-' || first == '*')
        return read_costs(callgrind, line);
    /* Xdebug parts the profiles that it appends by a row of "=". */
    if (!line.size || first == '#' || first == '=')
        return 0;
    struct text key = text_head(line, text_span(line, is_letter));
    struct text value = text_after(line, key.size);
    int status = 1;
    if (text_drop_prefix(&value, "="))
        status = read_specification(callgrind, key, value);
    else if (text_drop_prefix(&value, ":"))
        status = read_header(callgrind, key, text_trim(value));
    if (status == 1)
        reader_lose(callgrind->reader, "skipped a line that is not in the format: \"%.*s\"",
                    TEXT_ARGS(line));
    return MIN(status, 0);
}

static uint32_t frame_of(struct callgrind *callgrind, struct function_key key, int64_t first_line)
{
    struct frame_texts frame = {.name = known_name(callgrind, key.name),
                                .file = known_name(callgrind, key.file),
                                .module = known_name(callgrind, key.object),
                                .first_line = first_line};
    if (callgrind->is_xdebug) {
        frame.kind = FRAME_INTERPRETED;
        if (is_built_in(callgrind, key.name))
            frame = (struct frame_texts){.name = frame.name, .kind = FRAME_NATIVE};
        return profile_frame(callgrind->reader->profile, &frame);
    }
    bool is_cachegrind = !callgrind->has_creator && !callgrind->graph.edges.count;
    if (is_cachegrind)
        frame = (struct frame_texts){
            .name = frame.name, .line_file = frame.file, .module = frame.module};
    frame.kind = frame.module.size ? FRAME_NATIVE : FRAME_UNKNOWN;
    frame.name = contexts_remove(callgrind->contexts, frame.name);
    return native_frame(callgrind->reader, frame);
}

/* Xdebug 2.0 names no callee's file. Valgrind names every one that is not the caller's. */
static void place_callees(struct callgrind *callgrind)
{
    if (callgrind->is_callgrind)
        return;
    uint32_t unplaced = function_table_place_callees(&callgrind->functions, &callgrind->graph);
    if (unplaced == NO_ID)
        return;
    struct text name = known_name(callgrind, callgrind->functions.list.at[unplaced].key.name);
    reader_lose(callgrind->reader,
                "some calls name no file, and several files define their callee, such as \"%.*s\"; "
                "its cost stands without those callers",
                TEXT_ARGS(name));
}

static void add_functions(struct callgrind *callgrind)
{
    function_table_group(&callgrind->functions, &callgrind->names, callgrind->contexts);
    for (size_t id = 0; id < callgrind->functions.list.count; id++) {
        const struct listed_function *listed = &callgrind->functions.list.at[id];
        struct function_key key = listed->key;
        struct call_function function = {frame_of(callgrind, key, listed->first_line), NO_THREAD,
                                         .group = listed->group};
        if (key.tid)
            function.thread = profile_thread(callgrind->reader->profile, callgrind->pid, key.tid,
                                             TEXT(""), TEXT(""));
        ARRAY_PUSH(callgrind->graph.functions, function);
    }
}

static const char *first_event(const struct callgrind *callgrind)
{
    return callgrind->graph.costs.count ? pool_text(&callgrind->event_names, 1).at : NULL;
}

static void callgrind_release(struct callgrind *callgrind)
{
    call_graph_release(&callgrind->graph);
    pool_release(&callgrind->names);
    for (int sort = 0; sort < NAME_SORT_COUNT; sort++)
        map_release(&callgrind->numbered[sort]);
    function_table_release(&callgrind->functions);
    pool_release(&callgrind->event_names);
    event_units_release(&callgrind->units);
}

static int read_lines(struct reader *reader)
{
    struct callgrind callgrind = {.reader = reader,
                                  .position_count = 1,
                                  .pid = UNKNOWN_PID,
                                  .callee_place = {NO_ID, NO_ID, NO_ID, 0},
                                  .function = NO_ID,
                                  .edge = NO_ID};
    int status = 0;
    for (struct text line; status == 0 && input_line(reader->input, &line);)
        status = read_line(&callgrind, text_trim_start(line));
    if (status == 0) {
        if (callgrind.expects_end)
            reader_lose(reader, "the totals that end a profile are missing: it is cut short");
        place_callees(&callgrind);
        add_functions(&callgrind);
        /* Estimating is most of the work, and plain stacks show one metric. */
        if (!(reader->profile->keep & KEEP_METRICS))
            callgrind.graph.only_metric =
                reader->options->metric ? reader->options->metric : first_event(&callgrind);
        call_graph_add_paths(&callgrind.graph, reader->profile);
        if (!reader->profile->metrics.count)
            status = reader_fail(reader, "the profile ends before its events: line");
        reader->profile->metric = 0;
    }
    callgrind_release(&callgrind);
    return status;
}

/* Valgrind ends every line, but files that were written by hand or by a script may not. */
static int read_callgrind(struct reader *reader)
{
    struct text head = text_head(input_peek(reader->input, HEADER_BYTES), HEADER_BYTES);
    bool is_recorded =
        text_contains(head, "creator: callgrind-") || text_contains(head, "desc: I1 cache:");
    return is_recorded ? reader_read_whole_lines(reader, read_lines) : read_lines(reader);
}

/* A header of "key: value" lines that names the events, and then a place or the totals. */
static enum bid bid_callgrind(const struct probe *probe)
{
    static const char *const places[] = {"ob", "fl", "fn", NULL};
    bool has_events = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        struct text key = text_head(line, text_span(line, is_letter));
        char next = text_first(text_after(line, key.size));
        if (text_is(line, "# callgrind format"))
            return BID_CERTAIN;
        if (next == '=' && has_events && text_is_any(key, places))
            return BID_STRONG;
        if (next == ':' && has_events && (text_is(key, "summary") || text_is(key, "totals")) &&
            is_digit(text_last(line)))
            return BID_STRONG;
        if (text_starts(line, "creator: callgrind-"))
            return BID_STRONG;
        has_events |= next == ':' && text_is(key, "events");
    }
    return BID_NONE;
}

const struct format callgrind_format = {
    .name = "callgrind",
    .summary = "call graphs from Callgrind, Cachegrind and Xdebug's profiler",
    .bid = bid_callgrind,
    .read = read_callgrind,
};
