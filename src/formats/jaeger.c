/*
 * Traces as Jaeger's query API gives them, and as its UI downloads them. The format has no
 * specification; model/json/model.go in Jaeger's source defines it.
 *
 *     {"data": [{"traceID": "4b", "spans": [
 *         {"traceID": "4b", "spanID": "9c", "operationName": "GET /cart", "processID": "p1",
 *          "references": [{"refType": "CHILD_OF", "traceID": "4b", "spanID": "17"}],
 *          "startTime": 1700000000000000, "duration": 1200, "tags": [{"key": "k", "value": 1}]}],
 *       "processes": {"p1": {"serviceName": "shop"}}}]}
 *
 * Times are microseconds. Processes follow the spans, and their ids hold within one trace only. A
 * trace may also stand alone or in a bare list, and a span may carry its process itself.
 */
#include "base/map.h"
#include "formats/format.h"
#include "shapes/spans/spans.h"

struct jaeger {
    struct spans spans;
    struct map emitters; /* by the hash of a process id, in the trace at hand */
};

static uint32_t find_emitter(struct jaeger *jaeger, struct text process_id)
{
    uint32_t *emitter = map_at(&jaeger->emitters, hash_text(process_id));
    if (*emitter == NO_ID)
        *emitter = spans_add_emitter(&jaeger->spans);
    return *emitter;
}

static struct text key_of(const struct json *tag)
{
    return json_text(json_get(tag, "key"));
}

static void describe(struct spans *spans, uint32_t emitter, const struct json *process)
{
    spans_name_emitter(spans, emitter, json_text(json_get(process, "serviceName")));
    if (reader_wants_metadata(spans->reader))
        JSON_FOR_EACH (tag, json_get(process, "tags"))
            spans_describe_emitter(spans, emitter, key_of(tag), json_text(json_get(tag, "value")));
}

static int take_process(void *state, const struct json *process)
{
    struct jaeger *jaeger = state;
    describe(&jaeger->spans, find_emitter(jaeger, process->key), process);
    return 0;
}

/* As in Jaeger: the first CHILD_OF in the same trace, or else the first FOLLOWS_FROM there. */
static struct text find_parent(const struct json *span, struct text trace)
{
    struct text parent = json_text(json_get(span, "parentSpanID"));
    JSON_FOR_EACH (reference, json_get(span, "references")) {
        struct text other_trace = json_text(json_get(reference, "traceID"));
        if (trace.size && other_trace.size && !text_equal(other_trace, trace))
            continue;
        if (text_is(json_text(json_get(reference, "refType")), "CHILD_OF"))
            return json_text(json_get(reference, "spanID"));
        if (!parent.size)
            parent = json_text(json_get(reference, "spanID"));
    }
    return parent;
}

static void read_tag(struct spans *spans, struct span_texts *span, const struct json *tag)
{
    struct text key = key_of(tag);
    const struct json *value = json_get(tag, "value");
    if (text_is(key, "span.kind"))
        span->is_server = text_is(json_text(value), "server");
    if (text_is(key, "otel.status_code"))
        span->has_failed |= text_is(json_text(value), "ERROR");
    if (text_is(key, "error") && text_is(json_text(value), "true"))
        span->has_failed = true;
    else if (reader_wants_metadata(spans->reader))
        json_format(spans_tag(spans, key), value);
}

static void read_log(struct spans *spans, const struct span_texts *span, const struct json *log)
{
    JSON_FOR_EACH (field, json_get(log, "fields"))
        json_format(object_key(&spans->event, key_of(field)), json_get(field, "value"));
    spans_add_event(spans, span, spans_microseconds(json_get(log, "timestamp"), NO_TIME));
}

static int take_span(void *state, const struct json *value)
{
    struct jaeger *jaeger = state;
    struct spans *spans = &jaeger->spans;
    struct span_texts span = {
        .trace = json_text(json_get(value, "traceID")),
        .id = json_text(json_get(value, "spanID")),
        .name = json_text(json_get(value, "operationName")),
        .start_ns = spans_microseconds(json_get(value, "startTime"), NO_TIME),
        .duration_ns = spans_microseconds(json_get(value, "duration"), NO_TIME),
    };
    if (!span.id.size || span.duration_ns == NO_TIME) {
        reader_lose(spans->reader, "skipped a span without a spanID or a duration in microseconds");
        return 0;
    }
    span.parent = find_parent(value, span.trace);
    const struct json *process = json_get(value, "process");
    if (json_is(process, JSON_OBJECT)) {
        span.emitter = spans_add_emitter(spans);
        describe(spans, span.emitter, process);
    } else {
        span.emitter = find_emitter(jaeger, json_text(json_get(value, "processID")));
    }
    JSON_FOR_EACH (tag, json_get(value, "tags"))
        read_tag(spans, &span, tag);
    if (reader_wants_metadata(spans->reader))
        JSON_FOR_EACH (log, json_get(value, "logs"))
            read_log(spans, &span, log);
    return spans_add(spans, &span);
}

static int close_trace(void *state)
{
    map_release(&((struct jaeger *)state)->emitters);
    return 0;
}

static int take_error(void *state, const struct json *error)
{
    reader_lose(((struct jaeger *)state)->spans.reader, "Jaeger's answer reports an error: %.*s",
                TEXT_ARGS(json_text(json_get(error, "msg"))));
    return 0;
}

static int read_jaeger(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"data/[]", .close = close_trace},
        {"data/[]/spans/[]", .take = take_span},
        {"data/[]/processes/*", .take = take_process},
        {"errors/[]", .take = take_error},
        {"[]", .close = close_trace},
        {"[]/spans/[]", .take = take_span},
        {"[]/processes/*", .take = take_process},
        {"", .close = close_trace},
        {"spans/[]", .take = take_span},
        {"processes/*", .take = take_process},
    };
    struct jaeger jaeger = {0};
    spans_init(&jaeger.spans, reader);
    int status = spans_read_json(&jaeger.spans, routes, COUNT_OF(routes), &jaeger);
    spans_release(&jaeger.spans);
    map_release(&jaeger.emitters);
    return status;
}

const struct format jaeger_format = {
    .name = "jaeger",
    .summary = "Jaeger's distributed traces, as JSON",
    .json_marks = (const char *const[]){"data/[]/traceID", "data/[]/spans/[]/spanID",
                                        "[]/spans/[]/spanID", "spans/[]/spanID", NULL},
    .read = read_jaeger,
};
