/*
 * Turns the spans of distributed traces into a profile. Spans come in any order and name their
 * parents by id, so all are held until the end. A span's frame is its operation, with its service
 * as the module. The metrics:
 *
 *     time       the part of a span's duration that none of its children covers
 *     critical   the same on the critical path alone, so that a root's total is its duration
 *     calls      spans
 *     errors     spans that failed
 */
#ifndef PROF_SPANS_H
#define PROF_SPANS_H

#include "parse/json_stream.h"
#include "reader/reader.h"

/* As a reader finds it. Ids are compared as texts, and one of nothing but zeros is no id. */
struct span_texts {
    struct text trace, id, parent, name;
    int64_t start_ns; /* or NO_TIME */
    int64_t duration_ns;
    uint32_t emitter;
    bool is_server; /* and so the child of a client with the same id, if there is one */
    bool has_failed;
};

struct held_span {
    uint64_t trace, id, parent_id; /* hashes, or 0 */
    int64_t start_ns, duration_ns;
    struct text metadata; /* without what the emitter adds */
    uint32_t name, emitter;
    uint32_t parent; /* an index, or NO_ID; see spans_link */
    bool is_server, has_failed;
    bool is_repeat; /* a further report of the span `parent`, which adds only its metadata */
};

/* A running copy of a service. The names are strings of the profile. */
struct emitter {
    uint32_t service, instance;
};

struct spans {
    struct reader *reader;
    ARRAY(struct held_span) list;
    ARRAY(struct emitter) emitters;
    struct arena metadata_texts;
    uint64_t held_bytes;
    bool has_short_trace_ids;      /* only the last 64 bits of the id of a trace are compared */
    struct object metadata, event; /* of the span and the event that will be added next */
    struct buffer events, scratch;
};

void spans_init(struct spans *spans, struct reader *reader);
void spans_release(struct spans *spans);

static inline uint32_t spans_service(const struct spans *spans, const struct held_span *span)
{
    return spans->emitters.at[span->emitter].service;
}

/* An emitter may be named and described after its spans. Its attributes become facts. */
uint32_t spans_add_emitter(struct spans *spans);
void spans_name_emitter(struct spans *spans, uint32_t emitter, struct text service);
void spans_describe_emitter(struct spans *spans, uint32_t emitter, struct text key,
                            struct text value);

/* Starts a tag of the next span, and returns the buffer for its JSON value. */
struct buffer *spans_tag(struct spans *spans, struct text key);

/* Gives the next span an event, with the members that `event` has been given. */
void spans_add_event(struct spans *spans, const struct span_texts *span, int64_t time_ns);

int spans_add(struct spans *spans, const struct span_texts *span);

/* Sets `parent` and `is_repeat` so that the spans form a forest. spans_finish does this. */
void spans_link(struct spans *spans);

/* Fills the profile. */
void spans_finish(struct spans *spans);

/* Reads JSON documents whose routes add spans, and finishes. */
int spans_read_json(struct spans *spans, const struct json_route *routes, size_t count,
                    void *state);

/* Jaeger's and Zipkin's unit of time, in nanoseconds; or `otherwise`. */
int64_t spans_microseconds(const struct json *value, int64_t otherwise);

#endif
