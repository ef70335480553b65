/*
 * OpenTelemetry's protocol: profiles and traces, in protobuf or JSON, as SDKs send them and as the
 * Collector's file exporter writes them. https://github.com/open-telemetry/opentelemetry-proto
 *
 *     {"resourceProfiles": [{"scopeProfiles": [{"profiles": [{"sampleType": {"typeStrindex": 1},
 *         "samples": [{"stackIndex": 1, "timestampsUnixNano": ["1700000000000000000"]}]}]}]}],
 *      "dictionary": {"stringTable": ["", "samples"], "stackTable": [{}, {...}], ...}}
 *
 * A file may hold many messages: one a line in JSON, and each after its size in protobuf. The
 * exporter's compression makes each message, of either kind, a zstd frame after its size. The
 * dictionary comes last, so a message is held whole. Protobuf says neither which signal it is nor
 * which release of the schema it follows: both are told from the types of its fields.
 */
#include "formats/format.h"
#include "formats/otlp/json.h"
#include "formats/otlp/profiles.h"
#include "formats/otlp/traces.h"
#include "formats/otlp/write.h"
#include "input/file.h"
#include "input/unpack.h"
#include "reader/held.h"

/* The file exporter's size of a message is big-endian. */
#define SIZE_PREFIX_BYTES 4

enum signal {
    SIGNAL_NOT_YET_KNOWN,
    SIGNAL_OTHER,
    SIGNAL_PROFILES,
    SIGNAL_TRACES,
};

struct reading {
    struct otlp otlp;
    struct spans spans;
    struct transcoder transcoder;
};

/* Takes a nested message or a string, or as much of it as is there. Returns its number, or 0. */
static uint64_t take_nested(struct text *rest, struct text *payload)
{
    struct cursor cursor = cursor_over(*rest);
    uint64_t key = cursor_varint(&cursor);
    uint64_t size = cursor_varint(&cursor);
    *payload = text_head(cursor.rest, (size_t)size);
    *rest = text_after(cursor.rest, payload->size);
    return !cursor.failed && (key & 7) == WIRE_BYTES ? key >> 3 : 0;
}

static bool is_value_type(struct text message)
{
    struct cursor rest = cursor_over(message);
    for (struct field field; protobuf_next(&rest, &field);)
        if (field.number > 3 || field.type != WIRE_VARINT)
            return false;
    return !rest.failed;
}

/* A span starts with its ids, a profile with its sample type, and one of 1.3 with its id. */
static enum signal judge_item(struct text item)
{
    struct text first;
    struct text second;
    if (take_nested(&item, &first) != 1)
        return SIGNAL_OTHER;
    if (first.size != TRACE_ID_BYTES)
        return is_value_type(first) ? SIGNAL_PROFILES : SIGNAL_OTHER;
    if (text_first(item) == (2 << 3 | WIRE_FIXED64))
        return SIGNAL_PROFILES;
    return take_nested(&item, &second) == 2 && second.size == SPAN_ID_BYTES ? SIGNAL_TRACES
                                                                            : SIGNAL_OTHER;
}

/* Data, resources and scopes have no fields but three, and all are nested messages or strings. */
// NOLINTNEXTLINE(misc-no-recursion): three levels
static enum signal judge_level(struct text message, size_t level)
{
    static const uint32_t way_down[] = {DATA_RESOURCES, RESOURCE_SCOPES, SCOPE_ITEMS};
    if (level == COUNT_OF(way_down))
        return judge_item(message);
    enum signal signal = SIGNAL_NOT_YET_KNOWN;
    while (message.size && signal == SIGNAL_NOT_YET_KNOWN) {
        struct text payload;
        uint64_t number = take_nested(&message, &payload);
        if (number == way_down[level])
            signal = judge_level(payload, level + 1);
        else if (number < 1 || number > 3)
            signal = SIGNAL_OTHER;
    }
    return signal;
}

/* A message starts with field 1 or 2, and none is so large that its size starts like that. */
static bool has_size_prefix(struct text head)
{
    return head.size && (uint8_t)head.at[0] < '\t';
}

static bool is_zstd(struct text message)
{
    return text_starts(message, "\x28\xb5\x2f\xfd");
}

static enum bid bid_protobuf(const struct probe *probe)
{
    struct text head = probe->head;
    if (has_size_prefix(head) && is_zstd(text_after(head, SIZE_PREFIX_BYTES)))
        return BID_STRONG;
    enum signal signal =
        judge_level(has_size_prefix(head) ? text_after(head, SIZE_PREFIX_BYTES) : head, 0);
    return signal == SIGNAL_PROFILES || signal == SIGNAL_TRACES ? BID_STRONG : BID_NONE;
}

static int check_form(struct otlp *otlp)
{
    return otlp->is_malformed ? reader_fail(otlp->reader, "the protobuf is damaged or cut short")
                              : 0;
}

static int read_message(struct reading *reading, struct text data)
{
    struct otlp *otlp = &reading->otlp;
    if (judge_level(data, 0) == SIGNAL_TRACES)
        return otlp_read_traces(otlp, &reading->spans, data, DATA_RESOURCES) == 0 ? check_form(otlp)
                                                                                  : -1;
    const struct revision *revision = otlp_find_revision(otlp, data);
    if (check_form(otlp) != 0)
        return -1;
    if (!revision)
        return reader_fail(otlp->reader, "these profiles follow OTLP 1.6, which prof does not "
                                         "read; export them with a later release");
    return otlp_read_profiles(otlp, data, revision) == 0 ? check_form(otlp) : -1;
}

static int end_early(struct reading *reading)
{
    struct reader *reader = reading->otlp.reader;
    if (!reading->spans.list.count && !reading->otlp.sample_count)
        return reader_fail(reader, "the first message is cut short");
    reader_lose(reader, "the last message is cut short, and is left out");
    return 0;
}

static int take_token(void *state, const struct json *token)
{
    struct reading *reading = state;
    struct otlp *otlp = &reading->otlp;
    bool is_whole = transcoder_add(&reading->transcoder, token);
    struct text data = buffer_text(&reading->transcoder.out);
    if (held_check(otlp->reader, data.size, "records") != 0)
        return -1;
    if (!is_whole)
        return 0;
    reading->transcoder.out.size = 0;
    if (otlp_read_traces(otlp, &reading->spans, data, JSON_DATA_TRACES) != 0 ||
        otlp_read_profiles(otlp, data, &otlp_json_revision) != 0)
        return -1;
    return check_form(otlp);
}

static int read_json(struct reading *reading, struct input *input)
{
    static const struct json_route route = {"", .token = take_token};
    enum json_result result =
        json_read(input, &route, 1, reading, JSON_MANY_VALUES | JSON_MAY_END_EARLY);
    if (result == JSON_CUT_SHORT)
        return end_early(reading);
    return result == JSON_FAILED ? -1 : 0;
}

/* Protobuf may start with a line break and a brace too: a resource of 123 bytes. */
static bool is_json(struct text head)
{
    struct text rest = text_trim_start(head);
    return text_drop_prefix(&rest, "{") && strchr("\"}", text_first(text_trim_start(rest))) &&
           judge_level(head, 0) < SIGNAL_PROFILES;
}

static int read_sized_message(struct reading *reading, struct text message)
{
    if (judge_level(message, 0) != SIGNAL_OTHER)
        return read_message(reading, message);
    reader_lose(reading->otlp.reader, "skipped a message with neither profiles nor spans");
    return 0;
}

static int read_packed_message(struct reading *reading, const struct input *file, struct text frame)
{
    struct input input;
    struct input_context context = file->context;
    context.may_use_thread = false;
    input_open_memory(&input, file->name, frame, SIZE_MAX, context);
    input.layers = file->layers;
    int status = input_unpack(&input);
    struct text message = input_peek_all(&input);
    if (status == 0 && !context.error->failed)
        status =
            is_json(message) ? read_json(reading, &input) : read_sized_message(reading, message);
    input_release(&input);
    return context.error->failed ? -1 : status;
}

static int read_protobuf(struct reading *reading, struct input *input)
{
    if (!has_size_prefix(input_peek(input, 1)))
        return read_message(reading, input_peek_all(input));
    int status = 0;
    for (struct text bytes; status == 0 && input_peek(input, 1).size;) {
        if (!input_take(input, SIZE_PREFIX_BYTES, &bytes))
            return end_early(reading);
        struct cursor prefix = cursor_over(bytes);
        if (!input_take(input, (size_t)cursor_big(&prefix, SIZE_PREFIX_BYTES), &bytes))
            return end_early(reading);
        status = is_zstd(bytes) ? read_packed_message(reading, input, bytes)
                                : read_sized_message(reading, bytes);
    }
    return status;
}

static int read_otlp(struct reader *reader)
{
    struct reading reading = {.otlp.reader = reader, .transcoder.reader = reader};
    struct input *input = reader->input;
    spans_init(&reading.spans, reader);
    int status = is_json(input_peek(input, 4096)) ? read_json(&reading, input)
                                                  : read_protobuf(&reading, input);
    if (status == 0 && reading.spans.list.count && reading.otlp.sample_count)
        reader_lose(reader, "there are both profiles and spans; the spans are left out");
    else if (status == 0 && (reading.spans.list.count || !reading.otlp.has_profiles))
        spans_finish(&reading.spans);
    spans_release(&reading.spans);
    transcoder_release(&reading.transcoder);
    ARRAY_RELEASE(reading.otlp.strings);
    buffer_release(&reading.otlp.scratch);
    return status;
}

const struct format otlp_format = {
    .name = "otlp",
    .summary = "OpenTelemetry's profiles and traces, as protobuf or JSON",
    .bid = bid_protobuf,
    .json_marks =
        (const char *const[]){"resourceProfiles", "dictionary/stringTable", "resourceSpans",
                              "trace/resourceSpans", "result/resourceSpans", "batches/[]/resource",
                              "batches/[]/scopeSpans", NULL},
    .read = read_otlp,
    .write = otlp_write,
    .keep = KEEP_ALL,
    .ending = ".otlp",
    .keeps_all_entries = true,
    .is_binary = true,
};
