/*
 * Zipkin's JSON, as its API and UI give it and as tracers send it: https://zipkin.io/zipkin-api/
 *
 *     [{"traceId": "4b", "id": "9c", "parentId": "17", "kind": "SERVER", "name": "get /cart",
 *       "timestamp": 1700000000000000, "duration": 1200, "shared": true,
 *       "localEndpoint": {"serviceName": "shop"}, "tags": {"http.method": "GET"}}]
 *
 * A search gives a list of such lists. Times are microseconds, and all but the ids is optional. A
 * server may share its client's id. One trace's id may come in 64 and in 128 bits. Version 1 has
 * the endpoint, the kind and perhaps the times only in annotations, and tags in a list.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/format.h"
#include "shapes/spans/spans.h"

struct zipkin {
    struct spans spans;
    struct map emitters; /* by the hash of an endpoint */
};

static struct text address_of(const struct json *endpoint)
{
    const struct json *ipv4 = json_get(endpoint, "ipv4");
    return json_text(ipv4 ? ipv4 : json_get(endpoint, "ipv6"));
}

static uint32_t find_emitter(struct zipkin *zipkin, const struct json *endpoint)
{
    struct text service = json_text(json_get(endpoint, "serviceName"));
    struct text address = address_of(endpoint);
    uint32_t *emitter =
        map_at(&zipkin->emitters, hash_number(hash_text(service)) ^ hash_text(address));
    if (*emitter == NO_ID) {
        *emitter = spans_add_emitter(&zipkin->spans);
        spans_name_emitter(&zipkin->spans, *emitter, service);
        spans_describe_emitter(&zipkin->spans, *emitter, TEXT("ip"), address);
    }
    return *emitter;
}

/* Fills in what a span of version 1 leaves to its annotations, and returns its endpoint. */
static const struct json *read_version_1(struct span_texts *span, const struct json *value)
{
    const struct json *endpoint = NULL;
    int64_t first_ns = INT64_MAX;
    int64_t last_ns = NO_TIME;
    bool is_client = false;
    bool is_server = false;
    JSON_FOR_EACH (annotation, json_get(value, "annotations")) {
        int64_t time_ns = spans_microseconds(json_get(annotation, "timestamp"), NO_TIME);
        if (!json_get(annotation, "endpoint") || time_ns == NO_TIME)
            continue;
        if (time_ns < first_ns)
            endpoint = json_get(annotation, "endpoint");
        first_ns = MIN(first_ns, time_ns);
        last_ns = MAX(last_ns, time_ns);
        is_client |= text_is(json_text(json_get(annotation, "value")), "cs");
        is_server |= text_is(json_text(json_get(annotation, "value")), "sr");
    }
    if (!endpoint)
        return json_get(json_at(json_get(value, "binaryAnnotations"), 0), "endpoint");
    span->is_server |= is_server && !is_client;
    if (span->start_ns == NO_TIME)
        span->start_ns = first_ns;
    if (!span->duration_ns)
        span->duration_ns = number_subtract_clamped(last_ns, first_ns);
    return endpoint;
}

/* Whatever its value, the tag "error" means that the span failed. */
static void read_tag(struct spans *spans, struct span_texts *span, struct text key,
                     const struct json *value)
{
    bool is_error = text_is(key, "error");
    span->has_failed |= is_error;
    if (reader_wants_metadata(spans->reader))
        json_format(spans_tag(spans, is_error ? TEXT("error.message") : key), value);
}

static void add_details(struct spans *spans, const struct span_texts *span,
                        const struct json *value)
{
    const struct json *remote = json_get(value, "remoteEndpoint");
    struct text peer = json_text(json_get(remote, "serviceName"));
    struct text kind = json_text(json_get(value, "kind"));
    /* In lower case, as Jaeger has it, so that one label serves for every format. */
    spans->scratch.size = 0;
    for (size_t i = 0; i < kind.size; i++)
        buffer_add_byte(&spans->scratch, (char)(kind.at[i] | (is_letter(kind.at[i]) ? 32 : 0)));
    object_add_text(&spans->metadata, "span.kind", buffer_text(&spans->scratch));
    object_add_text(&spans->metadata, "remote", peer.size ? peer : address_of(remote));
    JSON_FOR_EACH (annotation, json_get(value, "annotations")) {
        object_add_text(&spans->event, "event", json_text(json_get(annotation, "value")));
        spans_add_event(spans, span,
                        spans_microseconds(json_get(annotation, "timestamp"), NO_TIME));
    }
}

static int read_span(struct zipkin *zipkin, const struct json *value)
{
    struct spans *spans = &zipkin->spans;
    struct span_texts span = {
        .trace = json_text(json_get(value, "traceId")),
        .id = json_text(json_get(value, "id")),
        .parent = json_text(json_get(value, "parentId")),
        .name = json_text(json_get(value, "name")),
        .start_ns = spans_microseconds(json_get(value, "timestamp"), NO_TIME),
        .duration_ns = spans_microseconds(json_get(value, "duration"), 0),
        .is_server = json_is_true(json_get(value, "shared")) ||
                     text_is(json_text(json_get(value, "kind")), "SERVER"),
    };
    if (!span.id.size) {
        reader_lose(spans->reader, "skipped a span without an id");
        return 0;
    }
    const struct json *endpoint = json_get(value, "localEndpoint");
    span.emitter = find_emitter(zipkin, endpoint ? endpoint : read_version_1(&span, value));
    if (reader_wants_metadata(spans->reader))
        add_details(spans, &span, value);
    JSON_FOR_EACH (tag, json_get(value, "tags"))
        read_tag(spans, &span, tag->key, tag);
    JSON_FOR_EACH (tag, json_get(value, "binaryAnnotations"))
        read_tag(spans, &span, json_text(json_get(tag, "key")), json_get(tag, "value"));
    return spans_add(spans, &span);
}

static int take_span_or_trace(void *state, const struct json *value)
{
    if (!json_is(value, JSON_ARRAY))
        return read_span(state, value);
    JSON_FOR_EACH (span, value)
        if (read_span(state, span) != 0)
            return -1;
    return 0;
}

static int read_zipkin(struct reader *reader)
{
    static const struct json_route route = {"[]", .take = take_span_or_trace};
    struct zipkin zipkin = {0};
    spans_init(&zipkin.spans, reader);
    zipkin.spans.has_short_trace_ids = true;
    int status = spans_read_json(&zipkin.spans, &route, 1, &zipkin);
    spans_release(&zipkin.spans);
    map_release(&zipkin.emitters);
    return status;
}

const struct format zipkin_format = {
    .name = "zipkin",
    .summary = "Zipkin's distributed traces, as JSON",
    .json_marks = (const char *const[]){"[]/traceId", "[]/[]/traceId", NULL},
    .read = read_zipkin,
};
