/* Collects spans, with their tags, events and emitters. */
#include "shapes/spans/spans.h"

#include "base/number.h"
#include "reader/held.h"

void spans_init(struct spans *spans, struct reader *reader)
{
    *spans = (struct spans){.reader = reader};
}

void spans_release(struct spans *spans)
{
    ARRAY_RELEASE(spans->list);
    ARRAY_RELEASE(spans->emitters);
    arena_release(&spans->metadata_texts);
    object_release(&spans->metadata);
    object_release(&spans->event);
    buffer_release(&spans->events);
    buffer_release(&spans->scratch);
}

uint32_t spans_add_emitter(struct spans *spans)
{
    ARRAY_PUSH(spans->emitters, (struct emitter){0});
    return (uint32_t)spans->emitters.count - 1;
}

/* Each span's metadata repeats these names, so they must be short. DNS allows no more either. */
static uint32_t intern_short_name(struct spans *spans, struct text name)
{
    return profile_string(spans->reader->profile, text_head(name, 255));
}

void spans_name_emitter(struct spans *spans, uint32_t emitter, struct text service)
{
    spans->emitters.at[emitter].service = intern_short_name(spans, service);
}

void spans_describe_emitter(struct spans *spans, uint32_t emitter, struct text key,
                            struct text value)
{
    static const char *const host_keys[] = {"k8s.pod.name", "host.name", "hostname", NULL};
    static const char *const lesser_keys[] = {"service.instance.id", "ip", NULL};
    struct profile *profile = spans->reader->profile;
    struct emitter *about = &spans->emitters.at[emitter];
    if (text_is_any(key, host_keys) || (!about->instance && text_is_any(key, lesser_keys)))
        about->instance = intern_short_name(spans, value);
    buffer_set(&spans->scratch, profile_text(profile, about->service));
    buffer_add_string(&spans->scratch, about->service ? " " : "");
    buffer_add(&spans->scratch, key);
    profile_add_fact(profile, buffer_text(&spans->scratch), value);
}

struct buffer *spans_tag(struct spans *spans, struct text key)
{
    static const char *const taken[] = {"service", "instance", "trace", "span", "duration",
                                        "error",   "events",   "calls", NULL};
    if (!text_is_any(key, taken) && !text_starts(key, "prof."))
        return object_key(&spans->metadata, key);
    buffer_set(&spans->scratch, TEXT("tag."));
    buffer_add(&spans->scratch, key);
    return object_key(&spans->metadata, buffer_text(&spans->scratch));
}

static void add_duration(struct spans *spans, struct object *metadata, const char *key,
                         int64_t amount_ns)
{
    spans->scratch.size = 0;
    unit_format(&spans->scratch, UNIT_NANOSECONDS, amount_ns, 0);
    object_add_text(metadata, key, buffer_text(&spans->scratch));
}

void spans_add_event(struct spans *spans, const struct span_texts *span, int64_t time_ns)
{
    if (time_ns != NO_TIME && span->start_ns != NO_TIME)
        add_duration(spans, &spans->event, "after",
                     number_subtract_clamped(time_ns, span->start_ns));
    struct text event = object_finish(&spans->event);
    if (event.size)
        buffer_add_byte(&spans->events, spans->events.size ? ',' : '[');
    buffer_add(&spans->events, event);
}

static struct text finish_metadata(struct spans *spans, const struct span_texts *span)
{
    struct object *metadata = &spans->metadata;
    if (span->has_failed)
        buffer_add_string(object_key(metadata, TEXT("error")), "true");
    if (spans->events.size) {
        buffer_add_byte(&spans->events, ']');
        buffer_add(object_key(metadata, TEXT("events")), buffer_text(&spans->events));
        spans->events.size = 0;
    }
    if (span->duration_ns > 0)
        add_duration(spans, metadata, "duration", span->duration_ns);
    object_add_text(metadata, "trace", span->trace);
    object_add_text(metadata, "span", span->id);
    return arena_copy(&spans->metadata_texts, object_finish(metadata));
}

/* Jaeger has written ids both with and without their leading zeros. */
static uint64_t hash_id(struct text id)
{
    while (text_first(id) == '0')
        id = text_after(id, 1);
    return id.size ? hash_text(id) : 0;
}

int spans_add(struct spans *spans, const struct span_texts *span)
{
    struct reader *reader = spans->reader;
    if (span->duration_ns < 0)
        reader_lose(reader, "span %.*s ends before it starts, and gets no time",
                    TEXT_ARGS(span->id));
    size_t high_digits = spans->has_short_trace_ids && span->trace.size == 32 ? 16 : 0;
    struct held_span held = {
        .trace = hash_id(text_after(span->trace, high_digits)),
        .id = hash_id(span->id),
        .parent_id = hash_id(span->parent),
        .start_ns = span->start_ns ? span->start_ns : NO_TIME,
        .duration_ns = MAX(span->duration_ns, 0),
        .metadata = reader_wants_metadata(reader) ? finish_metadata(spans, span) : TEXT(""),
        .name = profile_string(reader->profile, span->name),
        .emitter = span->emitter,
        .parent = NO_ID,
        .is_server = span->is_server,
        .has_failed = span->has_failed,
    };
    spans->held_bytes += sizeof held + held.metadata.size;
    if (spans->list.count == NO_ID - 1)
        return reader_fail(reader, "there are more spans than prof can number");
    ARRAY_PUSH(spans->list, held);
    return held_check(reader, spans->held_bytes, "spans");
}
