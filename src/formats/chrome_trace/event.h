/* One trace event, gathered from its tokens. This is the reader's inner loop. */
#ifndef PROF_CHROME_EVENT_H
#define PROF_CHROME_EVENT_H

#include "parse/json.h"

enum event_member {
    EVENT_PHASE,
    EVENT_NAME,
    EVENT_CATEGORY,
    EVENT_PID,
    EVENT_TID,
    EVENT_TIME,
    EVENT_DURATION,
    EVENT_THREAD_DURATION,
    EVENT_ID,
    EVENT_LOCAL_ID,
    EVENT_SCOPE,
    EVENT_STACK_FRAME,
    EVENT_WEIGHT,
    EVENT_MEMBER_COUNT,
};

/* All zeros is ready for the first token. */
struct trace_event {
    bool wants_all_args; /* otherwise only those that say how to read the event */
    size_t depth;
    struct {
        size_t start, size;
    } members[EVENT_MEMBER_COUNT]; /* in `texts` */
    struct buffer texts;
    struct json_document args, stack;
    struct json_document *filling; /* one of those, or NULL */
    uint64_t filled_bytes;         /* of `args` and `stack` */
    bool is_in_id2;
};

/* True when the token completes an event, which lasts until the next token. */
bool event_add_token(struct trace_event *event, const struct json *token);

/* A string or a number as it was written; empty if it is absent. */
static inline struct text event_text(const struct trace_event *event, enum event_member member)
{
    size_t size = event->members[member].size;
    return (struct text){size ? event->texts.at + event->members[member].start : NULL, size};
}

/* NULL if it is absent. */
static inline const struct json *event_args(const struct trace_event *event)
{
    return event->args.values.count ? event->args.values.at : NULL;
}

static inline const struct json *event_stack(const struct trace_event *event)
{
    return event->stack.values.count ? event->stack.values.at : NULL;
}

void event_release(struct trace_event *event);

#endif
