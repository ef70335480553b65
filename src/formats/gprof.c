/*
 * The report that gprof prints: see "Interpreting gprof's Output" in GNU gprof's manual.
 *
 *     index % time    self  children    called     name
 *                     0.08    0.19       1/1           main [1]
 *     [4]     39.6    0.00    0.19       3         graft <cycle 1> [4]
 *                     0.19    0.00       3/5           dig [2]
 *                                        2             prune <cycle 1> [7]
 *     -----------------------------------------------
 *
 * In each entry the line with an index in front is the function, those above are its callers, and
 * those below its callees. Only the callers are complete: a main() that took no time has no entry.
 * The times on edges are only shares by calls, rounded, so the calls are used in their place. A
 * cycle has an entry of its own, which repeats its members. The flat profile adds the functions
 * that have no entry, such as the profiler's own mcount.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/callgraph/graph.h"
#include "shapes/native.h"

#define PRINTED_DECIMALS 2
#define PRINTED_STEP_NS 10000000

enum section {
    SECTION_OTHER,
    SECTION_FLAT,
    SECTION_GRAPH,
};

struct flat_row {
    uint32_t name; /* among the names */
    int64_t steps, calls;
};

struct gprof {
    struct reader *reader;
    struct call_graph graph;
    struct map functions; /* by index */
    struct pool names;    /* as they are printed */
    struct map entries;   /* the names that have one in the call graph */
    ARRAY(struct flat_row) flat_rows;
    enum section section;
    ARRAY(struct call_edge) callers; /* in the current entry */
    bool is_below_function;
    bool has_graph;
    int64_t period_ns;
};

static bool is_figure_character(char c)
{
    return is_digit(c) || c == '.' || c == '/' || c == '+';
}

struct row {
    struct text figures[6];
    size_t figure_count;
    struct text name;
};

static struct row parse_row(struct text line)
{
    struct row row = {0};
    for (struct text rest = line; row.figure_count < COUNT_OF(row.figures); line = rest) {
        struct text word = text_take_word(&rest);
        if (!text_all(word, is_figure_character))
            break;
        row.figures[row.figure_count++] = word;
    }
    row.name = text_trim(line);
    return row;
}

/* "[4]", or "(4)" for a function that has no entry. */
static bool parse_index(struct text word, uint64_t *index)
{
    return ((text_drop_prefix(&word, "[") && text_drop_suffix(&word, "]")) ||
            (text_drop_prefix(&word, "(") && text_drop_suffix(&word, ")"))) &&
           number_parse_unsigned(word, index);
}

static struct text without_cycle(struct text name)
{
    return text_trim(text_head(name, text_find(name, " <cycle ")));
}

/* Only BSD's flat profile has indexes. */
static uint32_t intern_name(struct gprof *gprof, struct text name)
{
    struct text rest = name;
    uint64_t index;
    if (parse_index(text_take_last_word(&rest), &index))
        name = rest;
    return pool_intern(&gprof->names, without_cycle(name));
}

/* With -l a name reads "dig (orchard.c:9 @ 11c9)". */
static uint32_t add_function(struct gprof *gprof, struct text name)
{
    struct frame_texts frame = {.kind = FRAME_NATIVE};
    frame.name = name = without_cycle(name);
    size_t open = text_contains(name, " @ ") ? text_find_last(name, " (") : NOT_FOUND;
    if (open != NOT_FOUND) {
        struct text source = text_after(name, open + 2);
        frame.name.size = open;
        frame.line_file = text_take_until(&source, ':');
        number_parse_integer(text_take_word(&source), &frame.line);
    }
    struct call_function function = {native_frame(gprof->reader, frame), NO_THREAD};
    ARRAY_PUSH(gprof->graph.functions, function);
    return (uint32_t)gprof->graph.functions.count - 1;
}

/* NO_ID if the name does not end in an index. */
static uint32_t find_function(struct gprof *gprof, struct text name)
{
    uint64_t index;
    if (!parse_index(text_take_last_word(&name), &index))
        return NO_ID;
    uint32_t *function = map_at(&gprof->functions, index);
    if (*function == NO_ID)
        *function = add_function(gprof, name);
    return *function;
}

static int parse_steps(struct gprof *gprof, struct text seconds, int64_t *steps)
{
    if (!number_parse_decimal(seconds, PRINTED_DECIMALS, steps))
        return reader_fail(gprof->reader, "\"%.*s\" is no time in seconds that fits 64 bits",
                           TEXT_ARGS(seconds));
    return 0;
}

static int add_self(struct gprof *gprof, uint32_t function, int64_t steps)
{
    if (!call_cost_add_self(&gprof->graph.costs.at[0], function, steps))
        return reader_fail(gprof->reader, "a function's time overflows 64 bits");
    return 0;
}

static int read_function(struct gprof *gprof, struct row row)
{
    size_t caller_count = gprof->is_below_function ? 0 : gprof->callers.count;
    gprof->is_below_function = true;
    if (text_starts(row.name, "<cycle "))
        return 0;
    uint32_t function = find_function(gprof, row.name);
    if (function == NO_ID || row.figure_count < 3) {
        reader_lose(gprof->reader, "skipped an entry that lacks its times or its name");
        return 0;
    }
    for (size_t i = 0; i < caller_count; i++)
        call_graph_add_calls(&gprof->graph, gprof->callers.at[i].caller, function,
                             gprof->callers.at[i].calls);
    map_put(&gprof->entries, intern_name(gprof, row.name), function);
    int64_t steps;
    return parse_steps(gprof, row.figures[1], &steps) == 0 ? add_self(gprof, function, steps) : -1;
}

static void read_caller(struct gprof *gprof, struct row row)
{
    struct text calls = row.figures[row.figure_count - 1];
    struct call_edge edge = {.caller = find_function(gprof, row.name)};
    if (edge.caller != NO_ID &&
        number_parse_integer(text_head(calls, text_span(calls, is_digit)), &edge.calls))
        ARRAY_PUSH(gprof->callers, edge);
    else
        reader_lose(gprof->reader,
                    "skipped the caller \"%.*s\", which lacks its calls or its index",
                    TEXT_ARGS(row.name));
}

static int read_graph_line(struct gprof *gprof, struct text line)
{
    struct text rest = line;
    struct row row = parse_row(line);
    uint64_t index;
    if (parse_index(text_take_word(&rest), &index))
        return read_function(gprof, parse_row(rest));
    if (text_starts(line, "---")) {
        gprof->callers.count = 0;
        gprof->is_below_function = false;
    } else if (row.figure_count && !gprof->is_below_function) {
        read_caller(gprof, row);
    }
    return 0;
}

static int read_flat_line(struct gprof *gprof, struct text line)
{
    struct row row = parse_row(line);
    if (row.figure_count < 3 || !row.name.size)
        return 0;
    struct flat_row flat = {.name = intern_name(gprof, row.name)};
    if (parse_steps(gprof, row.figures[2], &flat.steps) != 0)
        return -1;
    number_parse_integer(row.figures[3], &flat.calls);
    ARRAY_PUSH(gprof->flat_rows, flat);
    return 0;
}

/* The time that the flat profile has beyond the call graph's. */
static int64_t find_missing_steps(const struct gprof *gprof)
{
    const struct call_cost *cost = &gprof->graph.costs.at[0];
    int64_t steps = 0;
    for (size_t i = 0; i < gprof->flat_rows.count; i++)
        steps = number_add_clamped(steps, gprof->flat_rows.at[i].steps);
    for (size_t i = 0; i < cost->self.count; i++)
        steps = number_subtract_clamped(steps, cost->self.at[i]);
    return steps;
}

/* Never adds more than is missing, so a name that the two tables spell apart counts once. */
static int add_flat_rows(struct gprof *gprof)
{
    int64_t missing = find_missing_steps(gprof);
    for (size_t i = 0; i < gprof->flat_rows.count; i++) {
        struct flat_row row = gprof->flat_rows.at[i];
        struct text name = pool_text(&gprof->names, row.name);
        if (gprof->has_graph) {
            if (map_get(&gprof->entries, row.name) != NO_ID || !row.steps || row.steps > missing)
                continue;
            missing -= row.steps;
            reader_warn(gprof->reader, "%.*s is only in the flat profile, so it has no callers",
                        TEXT_ARGS(name));
        }
        if (add_self(gprof, add_function(gprof, name), row.steps) != 0)
            return -1;
    }
    return 0;
}

/* Without a call graph, each row has become the function of the same number. */
static void add_flat_calls(struct gprof *gprof)
{
    struct profile *profile = gprof->reader->profile;
    for (size_t i = 0; i < gprof->flat_rows.count; i++) {
        if (!gprof->flat_rows.at[i].calls)
            continue;
        uint32_t node = profile_child(profile, ROOT_NODE, gprof->graph.functions.at[i].frame);
        profile_add(profile, profile_cell(profile, node, NO_THREAD), profile_calls_metric(profile),
                    gprof->flat_rows.at[i].calls, NO_TIME);
    }
}

/* Whether a line has these words and no others, however they are spaced. */
static bool has_words(struct text line, const char *words)
{
    for (struct text rest = text_of(words); rest.size;)
        if (!text_equal(text_take_word(&line), text_take_word(&rest)))
            return false;
    return !text_trim(line).size;
}

/* The last line of a table's heading. BSD's call graph has the second. */
static enum section section_after(struct text line)
{
    if (has_words(line, "index % time self children called name") ||
        has_words(line, "called/total children"))
        return SECTION_GRAPH;
    return has_words(text_head(line, text_find(line, " calls ")), "time seconds seconds")
               ? SECTION_FLAT
               : SECTION_OTHER;
}

static int read_line(struct gprof *gprof, struct text line)
{
    enum section next = section_after(line);
    gprof->has_graph |= next == SECTION_GRAPH;
    if (next != SECTION_OTHER) {
        gprof->section = next;
        gprof->callers.count = 0;
        gprof->is_below_function = false;
        map_release(&gprof->functions);
    } else if (text_drop_prefix(&line, "Each sample counts as ")) {
        number_parse_decimal(text_take_word(&line), MAX_DECIMALS, &gprof->period_ns);
    } else if (text_starts(line, "Index by function name") || text_starts(line, "This table ")) {
        gprof->section = SECTION_OTHER;
    } else if (gprof->section == SECTION_GRAPH) {
        return read_graph_line(gprof, line);
    } else if (gprof->section == SECTION_FLAT) {
        return read_flat_line(gprof, line);
    }
    return 0;
}

/* The report has whole samples only if its hundredths of a second are some. */
static void add_samples(struct gprof *gprof)
{
    struct profile *profile = gprof->reader->profile;
    uint32_t samples = NO_ID;
    if (gprof->period_ns > 0 && PRINTED_STEP_NS % gprof->period_ns == 0) {
        samples = profile_samples_metric(profile, TEXT("samples"));
        call_graph_add_scaled_cost(&gprof->graph, samples, PRINTED_STEP_NS / gprof->period_ns);
    }
    profile_mark_sampled(profile, gprof->graph.costs.at[0].metric, samples);
}

static int read_gprof(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct gprof gprof = {.reader = reader, .period_ns = PRINTED_STEP_NS};
    uint32_t time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    ARRAY_PUSH(gprof.graph.costs, (struct call_cost){.metric = time, .factor = PRINTED_STEP_NS});
    int status = 0;
    for (struct text line; status == 0 && input_line(reader->input, &line);)
        status = read_line(&gprof, text_trim(line));
    if (status == 0)
        status = add_flat_rows(&gprof);
    if (status == 0) {
        if (!gprof.has_graph)
            reader_warn(reader, "there is only a flat profile; gprof without -p adds the callers");
        if (gprof.is_below_function || gprof.callers.count)
            reader_lose(reader, "the call graph stops inside an entry: it is cut short");
        add_samples(&gprof);
        call_graph_add_paths(&gprof.graph, profile);
        if (!gprof.has_graph)
            add_flat_calls(&gprof);
        if (gprof.graph.edges.count && !profile->metrics.at[time].magnitude &&
            !reader->options->metric)
            reader_warn(reader,
                        "the run was too short for a sample; --metric calls shows its calls");
    }
    call_graph_release(&gprof.graph);
    map_release(&gprof.functions);
    map_release(&gprof.entries);
    pool_release(&gprof.names);
    ARRAY_RELEASE(gprof.flat_rows);
    ARRAY_RELEASE(gprof.callers);
    return status;
}

static enum bid bid_gprof(const struct probe *probe)
{
    for (struct text rest = probe->lines; rest.size;)
        if (section_after(text_take_line(&rest)) != SECTION_OTHER)
            return BID_STRONG;
    return BID_NONE;
}

const struct format gprof_format = {
    .name = "gprof",
    .summary = "gprof's report",
    .bid = bid_gprof,
    .ends_every_line = true,
    .read = read_gprof,
};
