/*
 * PerfView's stack files: .perfView.xml, zipped or not, and .perfView.json. Its user's guide
 * defines the simple form, and XMLStackSource.cs in github.com/microsoft/perfview the interned one.
 *
 *     <StackWindow><StackSource>
 *       <Frames><Frame ID="4">Shop!Shop.Cart.Add(int32)</Frame></Frames>
 *       <Stacks><Stack ID="0" CallerID="-1" FrameID="4"/></Stacks>
 *       <Samples><Sample Time="1.250" StackID="0" Metric="2"/></Samples>
 *
 * In the simple form, which is also JSON's only one, a sample spells out its stack, leaf first.
 * Ids come in any order. Nothing says what Metric measures: mostly milliseconds, but bytes in a
 * view of allocations.
 */
#include "base/map.h"
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/cursor.h"
#include "parse/json_stream.h"
#include "parse/xml.h"
#include "reader/held.h"
#include "shapes/dotnet/names.h"

#include <inttypes.h>

#define NO_STACK (-1)

enum resolution {
    UNRESOLVED,
    RESOLVING,
    RESOLVED
};

struct perfview_stack {
    int64_t id, caller, frame;
    enum resolution progress;
    struct perfview_place place;
};

struct spelled_stack {
    struct digest digest;
    struct perfview_place place;
};

struct perfview_sample {
    int64_t stack, time_ns, weight;
    int decimals; /* of the weight */
    uint64_t position;
};

struct perfview {
    struct reader *reader;
    struct perfview_names names;
    struct scaled_unit unit;
    uint32_t metric, samples_metric;
    uint32_t wall, off_cpu; /* NO_ID unless the weights are times */
    struct map frames;      /* by id: a label */
    struct map stack_ids;   /* by id: an index of `stacks` */
    ARRAY(struct perfview_stack) stacks;
    ARRAY(struct spelled_stack) spelled;
    struct index spelled_index;
    struct buffer names_of_sample;
    ARRAY(uint32_t) path;
    ARRAY(struct perfview_sample) early; /* samples that came before what they refer to */
    struct perfview_sample sample; /* the one being read; a missing time is the one before's */
    int64_t frame_id;
    size_t source_depth; /* of the open StackSource element, or 0 */
};

static int choose_metric(struct perfview *view)
{
    static const char *const names[] = {[UNIT_NONE] = "weight",
                                        [UNIT_COUNT] = "count",
                                        [UNIT_NANOSECONDS] = "time",
                                        [UNIT_BYTES] = "alloc"};
    struct profile *profile = view->reader->profile;
    const char *unit = view->reader->options->unit;
    if (!unit_parse(text_of(unit ? unit : "ms"), &view->unit))
        return reader_fail(view->reader, "--unit %s is not known; try ms, bytes or count", unit);
    view->metric = profile_metric(profile, text_of(names[view->unit.base]), view->unit.base);
    view->samples_metric = profile_samples_metric(profile, TEXT("samples"));
    profile_mark_sampled(profile, view->metric, view->samples_metric);
    profile->metric = view->metric;
    view->wall = view->off_cpu = NO_ID;
    if (view->unit.base == UNIT_NANOSECONDS) {
        view->wall = profile_metric(profile, TEXT("wall"), UNIT_NANOSECONDS);
        profile_mark_sampled(profile, view->wall, view->samples_metric);
        view->off_cpu = waiting_metric(profile, view->wall);
        profile->metrics.at[view->metric].waiting = view->off_cpu;
    }
    return 0;
}

static int start_sample(struct perfview *view, struct text time, struct text metric,
                        uint64_t position)
{
    struct perfview_sample *sample = &view->sample;
    time = text_trim(time);
    metric = text_trim(metric);
    sample->position = position;
    if (time.size && !number_parse_decimal(time, MILLISECOND_DECIMALS, &sample->time_ns))
        return reader_fail(view->reader, "a sample's Time is '%.*s', not a number such as 12.5",
                           TEXT_ARGS(time));
    sample->decimals = 0;
    sample->weight = view->unit.factor;
    if (!metric.size)
        return 0;
    bool keeps_fractions = view->unit.base == UNIT_NONE || view->unit.base == UNIT_COUNT;
    if (keeps_fractions)
        sample->decimals = number_decimals(metric) > 0 ? number_decimals(metric) : 0;
    if (keeps_fractions ? number_parse_decimal(metric, sample->decimals, &sample->weight)
                        : unit_parse_amount(metric, view->unit, &sample->weight))
        return 0;
    return reader_fail(
        view->reader, "a sample's Metric is '%.*s', which is too large or not a number such as 1.5",
        TEXT_ARGS(metric));
}

static int add_sample(struct perfview *view, const struct perfview_sample *sample,
                      struct perfview_place place)
{
    struct profile *profile = view->reader->profile;
    int64_t weight = sample->weight;
    if (sample->decimals)
        profile_refine_metric(profile, view->metric, sample->decimals);
    int missing_decimals = profile->metrics.at[view->metric].decimals - sample->decimals;
    if (__builtin_mul_overflow(weight, number_power_of_ten(missing_decimals), &weight))
        return reader_fail(view->reader, "a sample's Metric overflows 64 bits with its decimals");
    uint32_t cell = perfview_cell(&view->names, place, sample->position);
    profile_add(profile, cell, view->metric, weight, sample->time_ns);
    profile_add(profile, cell, view->samples_metric, 1, sample->time_ns);
    if (view->wall == NO_ID)
        return 0;
    profile_add(profile, cell, view->wall, weight, sample->time_ns);
    if (perfview_is_waiting(&view->names, place))
        profile_add(profile, cell, view->off_cpu, weight, sample->time_ns);
    return 0;
}

static struct perfview_place read_spelled_stack(struct perfview *view, struct text names,
                                                char separator)
{
    while (names.size) {
        struct text name = text_trim(text_take_until(&names, separator));
        if (name.size)
            ARRAY_PUSH(view->path, perfview_label(&view->names, TEXT(""), name));
    }
    struct perfview_place place = PERFVIEW_ROOT;
    while (view->path.count)
        place = perfview_descend(&view->names, place, view->path.at[--view->path.count]);
    return place;
}

/* The names are leaf first. Each distinct stack is taken apart only once. */
static int add_spelled_sample(struct perfview *view, struct text names, char separator)
{
    struct spelled_stack stack = {.digest = hash_digest(names)};
    struct index_probe probe = index_probe(&view->spelled_index, stack.digest.low);
    for (uint32_t id; index_next(&probe, &id);)
        if (memcmp(&view->spelled.at[id].digest, &stack.digest, sizeof stack.digest) == 0)
            return add_sample(view, &view->sample, view->spelled.at[id].place);
    stack.place = read_spelled_stack(view, names, separator);
    index_insert(&probe, view->spelled.count);
    ARRAY_PUSH(view->spelled, stack);
    return add_sample(view, &view->sample, stack.place);
}

/* PerfView itself numbers its stacks in order, which spares the map. */
static uint32_t find_stack(struct perfview *view, int64_t id)
{
    if ((uint64_t)id < view->stacks.count && view->stacks.at[id].id == id)
        return (uint32_t)id;
    return map_get(&view->stack_ids, (uint64_t)id);
}

/* What stands in the way of a stack: a message with room for an id. */
struct obstacle {
    const char *message;
    int64_t id;
};

/* Fills `path` with the stack and its callers up to one that is resolved, whose place it gives. */
static struct obstacle climb(struct perfview *view, int64_t id, struct perfview_place *place)
{
    *place = PERFVIEW_ROOT;
    while (id > NO_STACK) {
        uint32_t index = find_stack(view, id);
        if (index == NO_ID)
            return (struct obstacle){"stack %" PRId64 " is used but not defined", id};
        struct perfview_stack *stack = &view->stacks.at[index];
        if (stack->progress == RESOLVED) {
            *place = stack->place;
            break;
        }
        if (stack->progress == RESOLVING)
            return (struct obstacle){"stack %" PRId64 " is among its own callers", id};
        if (map_get(&view->frames, (uint64_t)stack->frame) == NO_ID)
            return (struct obstacle){"frame %" PRId64 " is used but not defined", stack->frame};
        stack->progress = RESOLVING;
        ARRAY_PUSH(view->path, index);
        id = stack->caller;
    }
    return (struct obstacle){0};
}

static struct obstacle resolve(struct perfview *view, int64_t id, struct perfview_place *place)
{
    struct obstacle obstacle = climb(view, id, place);
    while (view->path.count) {
        struct perfview_stack *stack = &view->stacks.at[view->path.at[--view->path.count]];
        stack->progress = obstacle.message ? UNRESOLVED : RESOLVED;
        if (!obstacle.message)
            stack->place = *place = perfview_descend(
                &view->names, *place, map_get(&view->frames, (uint64_t)stack->frame));
    }
    return obstacle;
}

static int add_early_samples(struct perfview *view)
{
    for (size_t i = 0; i < view->early.count; i++) {
        const struct perfview_sample *sample = &view->early.at[i];
        struct perfview_place place;
        struct obstacle obstacle = resolve(view, sample->stack, &place);
        view->reader->input->line = sample->position;
        if (obstacle.message)
            return reader_fail(view->reader, obstacle.message, obstacle.id);
        if (add_sample(view, sample, place) != 0)
            return -1;
    }
    return 0;
}

static inline int read_id(struct perfview *view, const struct xml_element *element,
                          const char *name, int64_t *id)
{
    struct text value = text_trim(xml_attribute(element, name));
    *id = NO_STACK;
    if (!value.size || number_parse_integer(value, id))
        return 0;
    return reader_fail(view->reader, "%s is '%.*s', not a whole number", name, TEXT_ARGS(value));
}

static int open_stack(struct perfview *view, const struct xml_element *element)
{
    struct perfview_stack stack = {0};
    if (read_id(view, element, "ID", &stack.id) != 0 ||
        read_id(view, element, "CallerID", &stack.caller) != 0 ||
        read_id(view, element, "FrameID", &stack.frame) != 0)
        return -1;
    if (find_stack(view, stack.id) != NO_ID)
        return reader_fail(view->reader, "stack %" PRId64 " is defined twice", stack.id);
    if ((uint64_t)stack.id != view->stacks.count)
        map_put(&view->stack_ids, (uint64_t)stack.id, (uint32_t)view->stacks.count);
    ARRAY_PUSH(view->stacks, stack);
    return 0;
}

static int open_element(void *state, const struct xml_element *element)
{
    struct perfview *view = state;
    if (!view->source_depth) {
        view->source_depth = text_is(element->name, "StackSource") ? element->depth : 0;
        return 0;
    }
    if (text_is(element->name, "Stack"))
        return open_stack(view, element);
    if (text_is(element->name, "Frame"))
        return read_id(view, element, "ID", &view->frame_id);
    if (!text_is(element->name, "Sample"))
        return 0;
    if (read_id(view, element, "StackID", &view->sample.stack) != 0)
        return -1;
    return start_sample(view, xml_attribute(element, "Time"), xml_attribute(element, "Metric"),
                        view->reader->input->line);
}

static int close_sample(struct perfview *view, struct text lines)
{
    if (text_trim(lines).size)
        return add_spelled_sample(view, lines, '\n');
    struct perfview_place place;
    /* Once one has to wait all do, as each failure may have climbed a long way. */
    if (!view->early.count && !resolve(view, view->sample.stack, &place).message)
        return add_sample(view, &view->sample, place);
    ARRAY_PUSH(view->early, view->sample);
    return held_check(view->reader, HELD_BYTES(view->early), "samples");
}

static int close_element(void *state, const struct xml_element *element)
{
    struct perfview *view = state;
    if (element->depth == view->source_depth)
        view->source_depth = 0;
    if (view->source_depth && text_is(element->name, "Sample"))
        return close_sample(view, element->text);
    if (view->source_depth && text_is(element->name, "Frame"))
        map_put(&view->frames, (uint64_t)view->frame_id,
                perfview_label(&view->names, TEXT(""), text_trim(element->text)));
    if (!view->source_depth && text_is(element->name, "Notes"))
        profile_add_fact(view->reader->profile, TEXT("notes"), text_trim(element->text));
    return 0;
}

static int take_json_sample(void *state, const struct json *sample)
{
    struct perfview *view = state;
    const struct json *stack = json_get(sample, "Stack");
    if (!json_is(stack, JSON_ARRAY))
        return reader_fail(view->reader, "a sample has no Stack, the list of its frames' names");
    if (start_sample(view, json_text(json_get(sample, "Time")),
                     json_text(json_get(sample, "Metric")), view->sample.position + 1) != 0)
        return -1;
    view->names_of_sample.size = 0;
    JSON_FOR_EACH (frame, stack) {
        buffer_add(&view->names_of_sample, json_text(frame));
        buffer_add_byte(&view->names_of_sample, '\0');
    }
    return add_spelled_sample(view, buffer_text(&view->names_of_sample), '\0');
}

static int read_samples(struct perfview *view, bool is_json)
{
    static const struct xml_handlers handlers = {.open = open_element, .close = close_element};
    static const struct json_route route = {"StackSource/Samples/[]", .take = take_json_sample};
    struct reader *reader = view->reader;
    bool is_cut =
        is_json ? json_read(reader->input, &route, 1, view, JSON_MAY_END_EARLY) == JSON_CUT_SHORT
                : xml_read(reader->input, &handlers, view, XML_MAY_END_EARLY) == XML_CUT_SHORT;
    if (reader->error->failed)
        return -1;
    if (is_cut && !reader->profile->cells.count)
        return reader_fail(reader, "the file is cut short before its first whole sample");
    if (is_cut)
        reader_lose(reader, "the file is cut short; read the samples before that");
    return add_early_samples(view);
}

/* Why one of PerfView's other files is of no use, or NULL if it is none of them. */
static const char *refusal_of(struct text head)
{
    static const char *const tables[] = {"Name,Exc %,", "Name;Exc %;", "Name,Exc,Exc%,"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (text_starts(head, tables[i]))
            return "PerfView's CSV export has no stacks; use File > Save View in its stack "
                   "viewer, which writes a .perfView.xml.zip";
    struct cursor start = cursor_over(text_head(head, 256));
    if (!text_is(cursor_bytes(&start, cursor_u32(&start)), "!FastSerialization.1"))
        return NULL;
    if (text_contains(start.rest, "TraceLog"))
        return "an .etlx is PerfView's own cache; give prof the .etl, .etl.zip or .nettrace that "
               "it was made from";
    return "this is a .netperf or .gcdump, which only PerfView reads; open it there and use "
           "File > Save View, which writes a .perfView.xml.zip";
}

static int perfview_read(struct reader *reader)
{
    struct text head = text_trim_start(input_peek(reader->input, 4096));
    const char *refusal = refusal_of(head);
    if (refusal)
        return reader_fail(reader, "%s", refusal);
    struct perfview view = {.reader = reader, .names.reader = reader, .sample.time_ns = NO_TIME};
    int status = choose_metric(&view);
    if (status == 0)
        status = read_samples(&view, text_first(head) == '{');
    reader->input = NULL;
    /* Only a view of thread time has waits; any other does not show the wall clock. */
    if (status == 0 && view.wall != NO_ID && !reader->profile->metrics.at[view.off_cpu].magnitude) {
        profile_drop_metric(reader->profile, view.off_cpu);
        profile_drop_metric(reader->profile, view.wall);
    }
    if (status == 0 && view.names.has_types && !reader->options->unit)
        reader_warn(reader, "this looks like a view of allocations, yet its weights are read as "
                            "milliseconds; say --unit bytes");
    perfview_names_release(&view.names);
    map_release(&view.frames);
    map_release(&view.stack_ids);
    ARRAY_RELEASE(view.stacks);
    ARRAY_RELEASE(view.spelled);
    index_release(&view.spelled_index);
    buffer_release(&view.names_of_sample);
    ARRAY_RELEASE(view.path);
    ARRAY_RELEASE(view.early);
    return status;
}

static enum bid perfview_bid(const struct probe *probe)
{
    return refusal_of(text_trim_start(probe->head)) ? BID_STRONG : BID_NONE;
}

const struct format perfview_format = {
    .name = "perfview",
    .summary = "PerfView's saved views: .perfView.xml, .perfView.xml.zip, .perfView.json",
    .bid = perfview_bid,
    .json_marks = (const char *const[]){"StackSource", NULL},
    .xml_roots = (const char *const[]){"StackWindow", "StackSource", NULL},
    .read = perfview_read,
};
