/*
 * Finds each span's parent. An id need not be unique: with B3 propagation a server goes by its
 * client's id, several servers may do so, and a span may be reported twice or in parts.
 */
#include "base/map.h"
#include "shapes/spans/spans.h"

/* Spans are looked up by trace, id and one of these, or SERVER_OF plus the name of a service. */
enum role {
    NO_SERVER,
    ANY_SERVER,
    SERVER_OF,
};

static uint64_t key_of(const struct held_span *span, uint64_t id, uint64_t role)
{
    return hash_number(hash_number(span->trace + role) ^ id);
}

static uint64_t server_role(const struct spans *spans, const struct held_span *span)
{
    return (uint64_t)SERVER_OF + spans_service(spans, span);
}

static bool agree(int64_t a, int64_t b, int64_t unknown)
{
    return a == b || a == unknown || b == unknown;
}

/* Completes `first` from `later`, if they are reports of one span. */
static bool absorb(const struct spans *spans, struct held_span *first,
                   const struct held_span *later)
{
    if (!agree(first->start_ns, later->start_ns, NO_TIME) ||
        !agree(spans_service(spans, first), spans_service(spans, later), 0))
        return false;
    first->start_ns = MAX(first->start_ns, later->start_ns);
    first->duration_ns = MAX(first->duration_ns, later->duration_ns);
    first->has_failed |= later->has_failed;
    if (!first->name)
        first->name = later->name;
    if (!first->parent_id)
        first->parent_id = later->parent_id;
    if (!spans_service(spans, first))
        first->emitter = later->emitter;
    return true;
}

static void index_span(struct spans *spans, struct map *ids, uint32_t index)
{
    struct held_span *span = &spans->list.at[index];
    uint64_t role = span->is_server ? server_role(spans, span) : NO_SERVER;
    uint32_t *first = map_at(ids, key_of(span, span->id, role));
    if (*first == NO_ID) {
        *first = index;
    } else if (absorb(spans, &spans->list.at[*first], span)) {
        span->is_repeat = true;
        span->parent = *first;
    }
    if (span->is_server && map_get(ids, key_of(span, span->id, ANY_SERVER)) == NO_ID)
        map_put(ids, key_of(span, span->id, ANY_SERVER), index);
}

/* Tags that Zipkin is sent late do not say that their span is a server's. */
static void attach_late_part(struct spans *spans, struct map *ids, struct held_span *span)
{
    uint32_t server = map_get(ids, key_of(span, span->id, server_role(spans, span)));
    if (server == NO_ID)
        return;
    absorb(spans, &spans->list.at[server], span);
    span->is_repeat = true;
    span->parent = server;
}

static uint32_t find_parent(const struct spans *spans, struct map *ids,
                            const struct held_span *span)
{
    uint32_t parent = span->is_server ? map_get(ids, key_of(span, span->id, NO_SERVER)) : NO_ID;
    const uint64_t roles[] = {server_role(spans, span), ANY_SERVER, NO_SERVER};
    for (size_t i = 0; i < COUNT_OF(roles) && parent == NO_ID && span->parent_id; i++)
        parent = map_get(ids, key_of(span, span->parent_id, roles[i]));
    return parent;
}

static void break_cycles(struct spans *spans)
{
    struct held_span *list = spans->list.at;
    uint32_t *walk_of = memory_new(spans->list.count, sizeof *walk_of);
    for (uint32_t walk = 1; walk <= spans->list.count; walk++) {
        uint32_t at = walk - 1;
        for (; at != NO_ID && !walk_of[at]; at = list[at].parent)
            walk_of[at] = walk;
        if (at != NO_ID && walk_of[at] == walk) {
            reader_warn(spans->reader, "span '%.80s' is its own ancestor, and is made a root",
                        profile_text(spans->reader->profile, list[at].name).at);
            list[at].parent = NO_ID;
        }
    }
    free(walk_of);
}

static bool may_be_late_part(const struct held_span *span)
{
    return !span->is_server && span->start_ns == NO_TIME;
}

void spans_link(struct spans *spans)
{
    struct held_span *list = spans->list.at;
    struct map ids = {0};
    for (uint32_t i = 0; i < spans->list.count; i++)
        if (list[i].id && !may_be_late_part(&list[i]))
            index_span(spans, &ids, i);
    for (uint32_t i = 0; i < spans->list.count; i++) {
        if (!list[i].id || !may_be_late_part(&list[i]))
            continue;
        attach_late_part(spans, &ids, &list[i]);
        if (!list[i].is_repeat)
            index_span(spans, &ids, i);
    }
    for (uint32_t i = 0; i < spans->list.count; i++) {
        if (list[i].is_repeat)
            continue;
        list[i].parent = find_parent(spans, &ids, &list[i]);
        if (list[i].parent == NO_ID && list[i].parent_id)
            reader_warn(spans->reader, "the parent of span '%.80s' is missing, so it is a root",
                        profile_text(spans->reader->profile, list[i].name).at);
    }
    map_release(&ids);
    break_cycles(spans);
}
