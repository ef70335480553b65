/*
 * GHC's profile as JSON.
 *
 *     {"program": "demo", "tick_interval": 1000,
 *      "cost_centres": [{"id": 1, "label": "main", "module": "Main", "src_loc": "Main.hs:6:1-9"}],
 *      "profile": {"id": 1, "entries": 1, "alloc": 4096, "ticks": 19, "children": []}}
 *
 * The tree is held until the end, since the cost centres may come after it.
 */
#include "formats/ghc/json.h"

#include "base/map.h"
#include "base/number.h"
#include "base/time_units.h"
#include "parse/json_stream.h"
#include "reader/held.h"

#include <inttypes.h>

struct centre_stack {
    size_t depth;
    int64_t centre;
    struct ghc_costs costs;
};

struct document {
    struct ghc *ghc;
    struct map frames;                 /* by cost centre */
    ARRAY(struct centre_stack) stacks; /* in preorder */
    ARRAY(size_t) open;                /* a stack's index, for it and for its list of children */
    size_t foreign_depth;              /* inside a value that is neither */
};

static int take_fact(void *state, const struct json *value)
{
    struct document *document = state;
    profile_add_fact(document->ghc->reader->profile,
                     text_is(value->key, "end_time") ? TEXT("date") : TEXT("command"),
                     json_text(value));
    return 0;
}

static int take_interval(void *state, const struct json *microseconds)
{
    struct document *document = state;
    json_decimal(microseconds, MICROSECOND_DECIMALS, &document->ghc->tick_ns);
    return 0;
}

static int take_centre(void *state, const struct json *value)
{
    struct document *document = state;
    struct cost_centre centre = {json_text(json_get(value, "label")),
                                 json_text(json_get(value, "module")),
                                 json_text(json_get(value, "src_loc"))};
    if (centre.label.size)
        map_put(&document->frames, (uint64_t)json_integer(json_get(value, "id"), -1),
                ghc_frame(document->ghc, &centre));
    return 0;
}

static void open_value(struct document *document, const struct json *token)
{
    bool is_in_stack = document->open.count % 2;
    bool is_children = token->type == JSON_ARRAY && text_is(token->key, "children");
    if (document->foreign_depth || (is_in_stack ? !is_children : token->type != JSON_OBJECT)) {
        document->foreign_depth++;
        return;
    }
    size_t stack = is_in_stack ? ARRAY_LAST(document->open) : document->stacks.count;
    if (!is_in_stack)
        ARRAY_PUSH(document->stacks, (struct centre_stack){document->open.count / 2, -1, {0}});
    ARRAY_PUSH(document->open, stack);
}

static int read_member(struct document *document, const struct json *token)
{
    struct centre_stack *stack = &document->stacks.at[ARRAY_LAST(document->open)];
    int64_t *number = text_is(token->key, "id")        ? &stack->centre
                      : text_is(token->key, "ticks")   ? &stack->costs.ticks
                      : text_is(token->key, "alloc")   ? &stack->costs.alloc
                      : text_is(token->key, "entries") ? &stack->costs.entries
                                                       : NULL;
    if (number && !json_decimal(token, 0, number))
        return reader_fail(document->ghc->reader, "\"%.*s\" is not a number that prof can hold",
                           TEXT_ARGS(token->key));
    return 0;
}

static int take_tree_token(void *state, const struct json *token)
{
    struct document *document = state;
    if (token->type == JSON_OBJECT || token->type == JSON_ARRAY)
        open_value(document, token);
    else if (token->type == JSON_END && document->foreign_depth)
        document->foreign_depth--;
    else if (token->type == JSON_END)
        document->open.count--;
    else if (!document->foreign_depth && document->open.count % 2)
        return read_member(document, token);
    return held_check(document->ghc->reader, HELD_BYTES(document->stacks), "stacks");
}

int ghc_read_json(struct ghc *ghc)
{
    static const struct json_route routes[] = {
        {"program", .take = take_fact},           {"end_time", .take = take_fact},
        {"tick_interval", .take = take_interval}, {"cost_centres/[]", .take = take_centre},
        {"profile", .token = take_tree_token},
    };
    struct document document = {.ghc = ghc};
    int status = json_read(ghc->reader->input, routes, COUNT_OF(routes), &document, 0);
    for (size_t i = 0; status == 0 && i < document.stacks.count; i++) {
        const struct centre_stack *stack = &document.stacks.at[i];
        uint32_t frame = map_get(&document.frames, (uint64_t)stack->centre);
        if (frame == NO_ID) {
            reader_lose(ghc->reader, "cost centre %" PRId64 " is not listed, so it has no name",
                        stack->centre);
            frame = profile_named_frame(ghc->reader->profile, TEXT("[unknown]"));
        }
        status = ghc_add(ghc, stack->depth, frame, stack->costs);
    }
    map_release(&document.frames);
    ARRAY_RELEASE(document.stacks);
    ARRAY_RELEASE(document.open);
    return status;
}
