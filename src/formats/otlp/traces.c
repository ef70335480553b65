/* Reads the messages of opentelemetry/proto/trace/v1/trace.proto. */
#include "formats/otlp/traces.h"

enum {
    SPAN_TRACE_ID = 1,
    SPAN_ID = 2,
    SPAN_PARENT_ID = 4,
    SPAN_NAME = 5,
    SPAN_KIND = 6,
    SPAN_START = 7,
    SPAN_END = 8,
    SPAN_ATTRIBUTES = 9,
    SPAN_EVENTS = 11,
    SPAN_STATUS = 15,
    EVENT_TIME = 1,
    EVENT_NAME = 2,
    EVENT_ATTRIBUTES = 3,
    STATUS_MESSAGE = 2,
    STATUS_CODE = 3,
};

#define KIND_SERVER 2
#define CODE_ERROR 2

static int64_t time_of(uint64_t value)
{
    return value && value <= INT64_MAX ? (int64_t)value : NO_TIME;
}

static void add_details(struct otlp *otlp, struct spans *spans, const struct span_texts *span,
                        struct text message)
{
    static const char *const kinds[] = {"", "internal", "server", "client", "producer", "consumer"};
    uint64_t kind = otlp_field(otlp, message, SPAN_KIND).value;
    object_add_text(&spans->metadata, "span.kind",
                    text_of(kind < COUNT_OF(kinds) ? kinds[kind] : ""));
    struct field field;
    OTLP_FOR_EACH (otlp, field, message, SPAN_ATTRIBUTES) {
        struct attribute tag = otlp_attribute(otlp, field.bytes);
        otlp_format_value(otlp, spans_tag(spans, tag.key), tag.value);
    }
    object_add_text(&spans->metadata, "error.message",
                    otlp_bytes(otlp, otlp_bytes(otlp, message, SPAN_STATUS), STATUS_MESSAGE));
    struct field event;
    OTLP_FOR_EACH (otlp, event, message, SPAN_EVENTS) {
        object_add_text(&spans->event, "event", otlp_bytes(otlp, event.bytes, EVENT_NAME));
        OTLP_FOR_EACH (otlp, field, event.bytes, EVENT_ATTRIBUTES) {
            struct attribute detail = otlp_attribute(otlp, field.bytes);
            otlp_format_value(otlp, object_key(&spans->event, detail.key), detail.value);
        }
        spans_add_event(spans, span, time_of(otlp_field(otlp, event.bytes, EVENT_TIME).value));
    }
}

static int read_span(struct otlp *otlp, struct spans *spans, uint32_t emitter, struct text message)
{
    struct field fields[SPAN_STATUS + 1];
    otlp->is_malformed |= !protobuf_unpack(message, fields, COUNT_OF(fields));

    struct id_digits digits[3];
    struct span_texts span = {
        .trace = otlp_spell_id(fields[SPAN_TRACE_ID].bytes, TRACE_ID_BYTES, &digits[0]),
        .id = otlp_spell_id(fields[SPAN_ID].bytes, SPAN_ID_BYTES, &digits[1]),
        .parent = otlp_spell_id(fields[SPAN_PARENT_ID].bytes, SPAN_ID_BYTES, &digits[2]),
        .name = fields[SPAN_NAME].bytes,
        .start_ns = time_of(fields[SPAN_START].value),
        .emitter = emitter,
        .is_server = fields[SPAN_KIND].value == KIND_SERVER,
        .has_failed = otlp_field(otlp, fields[SPAN_STATUS].bytes, STATUS_CODE).value == CODE_ERROR,
    };
    int64_t end_ns = time_of(fields[SPAN_END].value);
    if (span.start_ns != NO_TIME && end_ns != NO_TIME)
        span.duration_ns = end_ns - span.start_ns;
    else
        reader_lose(otlp->reader, "span %.*s lacks a start or an end, and gets no time",
                    TEXT_ARGS(span.id));
    if (reader_wants_metadata(otlp->reader))
        add_details(otlp, spans, &span, message);
    return spans_add(spans, &span);
}

static uint32_t read_emitter(struct otlp *otlp, struct spans *spans, struct text description)
{
    uint32_t emitter = spans_add_emitter(spans);
    struct field field;
    OTLP_FOR_EACH (otlp, field, description, DESCRIPTION_ATTRIBUTES) {
        struct attribute attribute = otlp_attribute(otlp, field.bytes);
        if (text_is(attribute.key, "service.name"))
            spans_name_emitter(spans, emitter, otlp_value_text(otlp, attribute.value));
    }
    if (!reader_wants_metadata(otlp->reader))
        return emitter;
    OTLP_FOR_EACH (otlp, field, description, DESCRIPTION_ATTRIBUTES) {
        struct attribute attribute = otlp_attribute(otlp, field.bytes);
        if (!buffer_set(&otlp->scratch, otlp_value_text(otlp, attribute.value)).size)
            otlp_format_value(otlp, &otlp->scratch, attribute.value);
        if (!text_is(attribute.key, "service.name"))
            spans_describe_emitter(spans, emitter, attribute.key, buffer_text(&otlp->scratch));
    }
    return emitter;
}

int otlp_read_traces(struct otlp *otlp, struct spans *spans, struct text data, uint32_t number)
{
    struct field resource;
    struct field scope;
    struct field span;
    OTLP_FOR_EACH (otlp, resource, data, number) {
        uint32_t emitter =
            read_emitter(otlp, spans, otlp_bytes(otlp, resource.bytes, RESOURCE_DESCRIPTION));
        OTLP_FOR_EACH (otlp, scope, resource.bytes, RESOURCE_SCOPES)
            OTLP_FOR_EACH (otlp, span, scope.bytes, SCOPE_ITEMS)
                if (read_span(otlp, spans, emitter, span.bytes) != 0)
                    return -1;
    }
    return 0;
}
