#include "formats/chrome_trace/event.h"

/* EVENT_MEMBER_COUNT for a key that is not needed. */
static enum event_member member_named(struct text key)
{
    switch (text_first(key)) {
    case 'c':
        return text_is(key, "cat") ? EVENT_CATEGORY : EVENT_MEMBER_COUNT;
    case 'd':
        return text_is(key, "dur") ? EVENT_DURATION : EVENT_MEMBER_COUNT;
    case 'i':
        return text_is(key, "id") ? EVENT_ID : EVENT_MEMBER_COUNT;
    case 'n':
        return text_is(key, "name") ? EVENT_NAME : EVENT_MEMBER_COUNT;
    case 'p':
        if (text_is(key, "ph"))
            return EVENT_PHASE;
        return text_is(key, "pid") ? EVENT_PID : EVENT_MEMBER_COUNT;
    case 's':
        if (text_is(key, "sf"))
            return EVENT_STACK_FRAME;
        return text_is(key, "scope") ? EVENT_SCOPE : EVENT_MEMBER_COUNT;
    case 't':
        if (text_is(key, "ts"))
            return EVENT_TIME;
        if (text_is(key, "tid"))
            return EVENT_TID;
        return text_is(key, "tdur") ? EVENT_THREAD_DURATION : EVENT_MEMBER_COUNT;
    case 'w':
        return text_is(key, "weight") ? EVENT_WEIGHT : EVENT_MEMBER_COUNT;
    default:
        return EVENT_MEMBER_COUNT;
    }
}

static inline void set_member(struct trace_event *event, enum event_member member, struct text text)
{
    if (member == EVENT_MEMBER_COUNT)
        return;
    event->members[member].start = event->texts.size;
    event->members[member].size = text.size;
    buffer_add(&event->texts, text);
}

/* Metadata, CPU profiles and clang's totals need theirs, as does an event not yet known. */
static bool needs_args(const struct trace_event *event)
{
    char phase = text_first(event_text(event, EVENT_PHASE));
    struct text name = event_text(event, EVENT_NAME);
    if (phase == 'X')
        return !name.size || text_starts(name, "Total ");
    return phase != 'B' && phase != 'E';
}

static void clear(struct json_document *document)
{
    if (document->values.count)
        json_document_clear(document);
}

static void open_member(struct trace_event *event, const struct json *token)
{
    bool is_object = token->type == JSON_OBJECT;
    event->is_in_id2 = text_is(token->key, "id2");
    event->filling = NULL;
    if (is_object && text_is(token->key, "args") && (event->wants_all_args || needs_args(event)))
        event->filling = &event->args;
    else if (!is_object && text_is(token->key, "stack"))
        event->filling = &event->stack;
    if (event->filling) {
        clear(event->filling);
        json_document_add(event->filling, &(struct json){.type = token->type});
    }
}

bool event_add_token(struct trace_event *event, const struct json *token)
{
    size_t depth = event->depth;
    bool opens = token->type == JSON_ARRAY || token->type == JSON_OBJECT;
    event->depth = depth + opens - (token->type == JSON_END);
    if (depth == 0) {
        memset(event->members, 0, sizeof event->members);
        event->texts.size = 0;
        event->filled_bytes = 0;
        clear(&event->args);
        clear(&event->stack);
    } else if (depth == 1 && opens) {
        open_member(event, token);
    } else if (depth == 1) {
        set_member(event, member_named(token->key), token->text);
    } else if (event->filling) {
        json_document_add(event->filling, token);
        event->filled_bytes += sizeof *token + token->key.size + token->text.size;
    } else if (event->is_in_id2 && token->text.size) {
        set_member(event, text_is(token->key, "local") ? EVENT_LOCAL_ID : EVENT_ID, token->text);
    }
    return event->depth == 0;
}

void event_release(struct trace_event *event)
{
    buffer_release(&event->texts);
    json_document_release(&event->args);
    json_document_release(&event->stack);
}
