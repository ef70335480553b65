/*
 * Tables from `xctrace export`, such as Time Profiler's and CPU Profiler's. See xctrace(1).
 *
 *     <trace-query-result><node><schema name="time-profile">...</schema>
 *     <row><sample-time id="1">52360000</sample-time>
 *          <thread id="2" fmt="main  0x3c60 (demo, pid: 501)">...</thread>
 *          <weight id="3">1000000</weight>
 *          <backtrace id="4"><frame id="5" name="work"><binary id="6" name="demo"/></frame>
 *                            <frame id="7" name="main"><binary ref="6"/></frame></backtrace></row>
 *
 * Any element is written once, with an id, and is a `ref` to that from then on. Frames come leaf
 * first. A cell with no value is a <sentinel/>. Before Xcode 14.3 a backtrace has no frames, only
 * <text-addresses>; from Xcode 26 it may be a <tagged-backtrace>.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/format.h"
#include "parse/xml.h"
#include "shapes/native.h"
#include "shapes/xcode.h"

/* Those before KIND_FRAME are the cells of a row, and those after it the parts of a frame. */
enum kind {
    KIND_TIME,
    KIND_THREAD,
    KIND_WEIGHT,
    KIND_CYCLES,
    KIND_BACKTRACE,
    KIND_CORE,
    KIND_STATE,
    KIND_FRAME,
    KIND_BINARY,
    KIND_SOURCE,
    KIND_PATH,
    KIND_ADDRESSES,
    KIND_ROW,
    KIND_OTHER,
};

static const struct {
    const char *name;
    enum kind kind;
} elements[] = {
    {"frame", KIND_FRAME},
    {"row", KIND_ROW},
    {"sample-time", KIND_TIME},
    {"thread", KIND_THREAD},
    {"core", KIND_CORE},
    {"thread-state", KIND_STATE},
    {"weight", KIND_WEIGHT},
    {"backtrace", KIND_BACKTRACE},
    {"tagged-backtrace", KIND_BACKTRACE},
    {"cycle-weight", KIND_CYCLES},
    {"binary", KIND_BINARY},
    {"source", KIND_SOURCE},
    {"path", KIND_PATH},
    {"text-addresses", KIND_ADDRESSES},
};

#define ABSENT INT64_MIN

/* An element comes down to one number: an amount, a line, or a thread, node, frame or text. */
struct value {
    enum kind kind;
    int64_t number;
};

struct open_element {
    struct value value;
    uint64_t id;
    bool has_id, is_reference;
};

struct xctrace {
    struct reader *reader;
    struct pool texts;
    struct map value_of_id;
    ARRAY(struct value) values;
    ARRAY(struct open_element) open;
    int64_t latest[KIND_OTHER]; /* by kind, in the row or the frame at hand */
    ARRAY(uint32_t) frames;     /* of the backtrace at hand */
    struct object metadata;
    bool has_profile_schema;
    uint64_t row_count;
    uint64_t address; /* of the frame at hand */
};

static enum kind kind_of(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (text_first(name) == elements[i].name[0] && text_is(name, elements[i].name))
            return elements[i].kind;
    return KIND_OTHER;
}

static void forget(struct xctrace *xctrace, enum kind first, enum kind last)
{
    for (enum kind kind = first; kind <= last; kind++)
        xctrace->latest[kind] = ABSENT;
}

static struct text text_of_number(const struct xctrace *xctrace, int64_t number)
{
    return pool_text(&xctrace->texts, number == ABSENT ? 0 : (uint32_t)number);
}

static int64_t read_attributes(struct xctrace *xctrace, enum kind kind,
                               const struct xml_element *element)
{
    struct text label = xml_attribute(element, "fmt");
    struct thread_label thread;
    int64_t line;
    switch (kind) {
    case KIND_THREAD:
        xcode_parse_thread(label, &thread);
        return profile_thread(xctrace->reader->profile, thread.pid, thread.tid, thread.name,
                              thread.process);
    case KIND_CORE:
    case KIND_STATE:
        return pool_intern(&xctrace->texts, label);
    case KIND_FRAME:
        forget(xctrace, KIND_BINARY, KIND_PATH);
        if (!number_parse_hex(xml_attribute(element, "addr"), &xctrace->address))
            xctrace->address = 0;
        return pool_intern(&xctrace->texts, xml_attribute(element, "name"));
    case KIND_BINARY:
        label = xml_attribute(element, "path");
        return pool_intern(&xctrace->texts, label.size ? label : xml_attribute(element, "name"));
    case KIND_SOURCE:
        return number_parse_integer(xml_attribute(element, "line"), &line) ? line : ABSENT;
    case KIND_ROW:
        forget(xctrace, KIND_TIME, KIND_STATE);
        xctrace->frames.count = 0;
        return ABSENT;
    default:
        return ABSENT;
    }
}

static int64_t look_up(struct xctrace *xctrace, enum kind kind, struct text reference)
{
    uint64_t id;
    uint32_t place =
        number_parse_unsigned(reference, &id) ? map_get(&xctrace->value_of_id, id) : NO_ID;
    if (place != NO_ID && xctrace->values.at[place].kind == kind)
        return xctrace->values.at[place].number;
    reader_lose(xctrace->reader, "left out ref=\"%.*s\", which no earlier element defines",
                TEXT_ARGS(reference));
    return ABSENT;
}

static int open_element(void *state, const struct xml_element *element)
{
    struct xctrace *xctrace = state;
    if (element->depth == 1 && text_is(element->name, "trace-toc"))
        return reader_fail(xctrace->reader,
                           "this is only a table of contents; export a table, with --xpath "
                           "'/trace-toc/run/data/table[@schema=\"time-profile\"]'");
    if (text_is(element->name, "schema"))
        xctrace->has_profile_schema |= text_ends(xml_attribute(element, "name"), "-profile");
    enum kind kind = kind_of(element->name);
    struct open_element open = {.value = {kind, ABSENT}};
    if (kind != KIND_OTHER) {
        struct text reference = xml_attribute(element, "ref");
        open.is_reference = reference.size > 0;
        open.has_id = number_parse_unsigned(xml_attribute(element, "id"), &open.id);
        open.value.number = open.is_reference ? look_up(xctrace, kind, reference)
                                              : read_attributes(xctrace, kind, element);
    }
    ARRAY_PUSH(xctrace->open, open);
    return 0;
}

static uint32_t finish_frame(struct xctrace *xctrace, int64_t name)
{
    struct frame_texts texts = {.name = text_of_number(xctrace, name),
                                .module = text_of_number(xctrace, xctrace->latest[KIND_BINARY]),
                                .line_file = text_of_number(xctrace, xctrace->latest[KIND_PATH]),
                                .line = xctrace->latest[KIND_SOURCE],
                                .address = xctrace->address};
    if (text_starts(texts.name, "0x"))
        texts.traits = FUNCTION_IS_UNNAMED;
    bool is_kernel =
        text_contains(texts.module, "/Kernels/") || text_contains(texts.module, ".kext/");
    texts.kind = is_kernel ? FRAME_KERNEL : FRAME_NATIVE;
    return native_frame(xctrace->reader, texts);
}

/* A tagged backtrace may hold a plain one, which has then taken the frames. */
static int64_t finish_backtrace(struct xctrace *xctrace)
{
    size_t depth = xctrace->frames.count;
    xctrace->frames.count = 0;
    if (!depth && xctrace->latest[KIND_BACKTRACE] != ABSENT)
        return xctrace->latest[KIND_BACKTRACE];
    return profile_reversed_stack(xctrace->reader->profile, ROOT_NODE, xctrace->frames.at, depth);
}

static int add_addresses(struct xctrace *xctrace, struct text list)
{
    for (uint64_t address; number_parse_unsigned(text_take_word(&list), &address);) {
        if (xctrace->frames.count >= MOST_BACKTRACE_ADDRESSES)
            return reader_fail(xctrace->reader, "a backtrace has more than %d addresses",
                               MOST_BACKTRACE_ADDRESSES);
        if (address)
            ARRAY_PUSH(xctrace->frames,
                       native_address_frame(xctrace->reader, address, (struct frame_texts){0}));
    }
    return 0;
}

static void add_sample(struct xctrace *xctrace, uint32_t cell)
{
    struct profile *profile = xctrace->reader->profile;
    const int64_t *row = xctrace->latest;
    int64_t time_ns = row[KIND_TIME] == ABSENT ? NO_TIME : row[KIND_TIME];
    uint32_t metrics[] = {NO_ID, NO_ID};
    if (row[KIND_WEIGHT] != ABSENT)
        metrics[0] = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    if (row[KIND_CYCLES] != ABSENT)
        metrics[1] = profile_metric(profile, TEXT("cycles"), UNIT_COUNT);
    int64_t weights[] = {row[KIND_WEIGHT], row[KIND_CYCLES]};
    uint32_t samples = profile_samples_metric(profile, TEXT("samples"));
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        if (metrics[i] != NO_ID) {
            profile_mark_sampled(profile, metrics[i], samples);
            profile_add(profile, cell, metrics[i], weights[i], time_ns);
        }
    }
    profile_add(profile, cell, samples, 1, time_ns);
}

static void finish_row(struct xctrace *xctrace)
{
    struct reader *reader = xctrace->reader;
    const int64_t *row = xctrace->latest;
    if (row[KIND_BACKTRACE] == ABSENT && row[KIND_WEIGHT] == ABSENT && row[KIND_CYCLES] == ABSENT) {
        reader_lose(reader, "skipped a row that has neither a backtrace nor a weight");
        return;
    }
    if (reader_wants_metadata(reader)) {
        object_add_text(&xctrace->metadata, "state", text_of_number(xctrace, row[KIND_STATE]));
        object_add_text(&xctrace->metadata, "core", text_of_number(xctrace, row[KIND_CORE]));
    }
    uint32_t node = row[KIND_BACKTRACE] == ABSENT ? ROOT_NODE : (uint32_t)row[KIND_BACKTRACE];
    uint32_t thread = row[KIND_THREAD] == ABSENT ? NO_THREAD : (uint32_t)row[KIND_THREAD];
    uint32_t cell =
        reader_cell(reader, node, thread, object_finish(&xctrace->metadata), ++xctrace->row_count);
    add_sample(xctrace, cell);
}

static int finish_value(struct xctrace *xctrace, struct value *value,
                        const struct xml_element *element)
{
    switch (value->kind) {
    case KIND_TIME:
    case KIND_WEIGHT:
    case KIND_CYCLES:
        if (!number_parse_integer(text_trim(element->text), &value->number))
            return reader_fail(xctrace->reader, "<%.*s> holds \"%.*s\", which is no whole number",
                               TEXT_ARGS(element->name), TEXT_ARGS(element->text));
        break;
    case KIND_PATH:
    case KIND_ADDRESSES:
        value->number = pool_intern(&xctrace->texts, text_trim(element->text));
        break;
    case KIND_FRAME:
        value->number = finish_frame(xctrace, value->number);
        break;
    case KIND_BACKTRACE:
        value->number = finish_backtrace(xctrace);
        break;
    case KIND_ROW:
        finish_row(xctrace);
        break;
    default:
        break;
    }
    return 0;
}

static int close_element(void *state, const struct xml_element *element)
{
    struct xctrace *xctrace = state;
    struct open_element open = xctrace->open.at[--xctrace->open.count];
    struct value value = open.value;
    if (value.kind == KIND_OTHER)
        return 0;
    if (!open.is_reference && finish_value(xctrace, &value, element) != 0)
        return -1;
    if (open.has_id) {
        map_put(&xctrace->value_of_id, open.id, (uint32_t)xctrace->values.count);
        ARRAY_PUSH(xctrace->values, value);
    }
    xctrace->latest[value.kind] = value.number;
    if (value.kind == KIND_FRAME && value.number != ABSENT)
        ARRAY_PUSH(xctrace->frames, (uint32_t)value.number);
    profile_check_depth(xctrace->reader->profile, xctrace->frames.count);
    if (value.kind == KIND_ADDRESSES)
        return add_addresses(xctrace, text_of_number(xctrace, value.number));
    return 0;
}

static int read_xctrace(struct reader *reader)
{
    static const struct xml_handlers handlers = {.open = open_element, .close = close_element};
    struct xctrace xctrace = {.reader = reader};
    forget(&xctrace, KIND_TIME, KIND_ROW);
    enum xml_result result = xml_read(reader->input, &handlers, &xctrace, XML_MAY_END_EARLY);
    if (result == XML_CUT_SHORT)
        reader_lose(reader, "the export is cut short");
    if (result == XML_COMPLETE && !xctrace.row_count && xctrace.has_profile_schema)
        profile_samples_metric(reader->profile, TEXT("samples"));
    else if (result != XML_FAILED && !xctrace.row_count)
        result = reader_fail(reader, "no row has a backtrace; export the table whose schema is "
                                     "\"time-profile\" or \"cpu-profile\"");
    pool_release(&xctrace.texts);
    map_release(&xctrace.value_of_id);
    ARRAY_RELEASE(xctrace.values);
    ARRAY_RELEASE(xctrace.open);
    ARRAY_RELEASE(xctrace.frames);
    object_release(&xctrace.metadata);
    return result == XML_FAILED ? -1 : 0;
}

const struct format xctrace_format = {
    .name = "xctrace",
    .summary = "Xcode's xctrace export",
    .xml_roots = (const char *const[]){"trace-query-result", "trace-toc", NULL},
    .read = read_xctrace,
};
