#include "parse/json_stream.h"

#include "base/limits.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

/* The routes' paths as a tree. Step 0 is the document, and so is no step's child. */
struct step {
    struct text key;
    size_t child, sibling;
    const struct json_route *route;
};

struct level {
    size_t step;
    bool is_array;
};

struct parser {
    yajl_handle yajl;
    void *state;
    ARRAY(struct step) steps;
    ARRAY(struct level) levels; /* the open containers that are on a path */
    size_t inner_depth;         /* open containers below those, being taken or passed over */
    const struct json_route *inner_route; /* what they are for, or NULL */
    struct buffer key;
    struct json_document *document;
    uint64_t tokens;     /* keys too */
    uint64_t held_bytes; /* by the document */
    unsigned flags;
    bool has_object;
    bool is_muted;         /* tokens are dropped */
    const char *excess;    /* the limit that was passed, in words */
    size_t bytes_in_token; /* of the pieces since the last in which a token ended */
    char last_byte;        /* of the pieces before this one, blanks aside */
    struct input *input;   /* if it is being consumed */
    uint64_t piece_offset;
};

static size_t find_step(const struct parser *parser, size_t parent, struct text key)
{
    size_t step = parser->steps.at[parent].child;
    while (step && !text_equal(parser->steps.at[step].key, key))
        step = parser->steps.at[step].sibling;
    return step;
}

static void add_route(struct parser *parser, const struct json_route *route)
{
    size_t step = 0;
    for (struct text rest = text_of(route->path); rest.size;) {
        struct text key = text_take_until(&rest, '/');
        size_t child = find_step(parser, step, key);
        if (!child) {
            struct step added = {.key = key, .sibling = parser->steps.at[step].child};
            child = parser->steps.at[step].child = parser->steps.count;
            ARRAY_PUSH(parser->steps, added);
        }
        step = child;
    }
    parser->steps.at[step].route = route;
}

/* The step of the value that starts now, or NOT_FOUND. */
static size_t next_step(const struct parser *parser, struct text key)
{
    if (!parser->levels.count)
        return 0;
    struct level level = ARRAY_LAST(parser->levels);
    size_t step = find_step(parser, level.step, level.is_array ? TEXT("[]") : key);
    if (!step && !level.is_array)
        step = find_step(parser, level.step, TEXT("*"));
    return step ? step : NOT_FOUND;
}

static void update_offset(const struct parser *parser)
{
    if (parser->input)
        parser->input->offset = parser->piece_offset + yajl_get_bytes_consumed(parser->yajl);
}

static int deliver(struct parser *parser, const struct json_route *route, const struct json *token,
                   bool is_whole)
{
    if (!route->token && !is_whole && !json_document_add(parser->document, token)) {
        parser->held_bytes += sizeof *token + token->key.size + token->text.size;
        return input_check_held(parser->input, parser->held_bytes);
    }
    parser->held_bytes = 0;
    update_offset(parser);
    if (route->token)
        return route->token(parser->state, token);
    int status = route->take(parser->state, is_whole ? token : parser->document->values.at);
    if (!is_whole)
        json_document_clear(parser->document);
    return status;
}

static int close_level(struct parser *parser)
{
    size_t step = parser->levels.at[--parser->levels.count].step;
    const struct json_route *route = parser->steps.at[step].route;
    update_offset(parser);
    return route && route->close ? route->close(parser->state) : 0;
}

static int start_value(struct parser *parser, const struct json *token, bool opens)
{
    size_t step = next_step(parser, token->key);
    const struct json_route *route = step == NOT_FOUND ? NULL : parser->steps.at[step].route;
    bool is_wanted = route && (route->take || route->token);
    if (is_wanted || step == NOT_FOUND) {
        parser->inner_depth = opens;
        parser->inner_route = route;
        return is_wanted ? deliver(parser, route, token, !opens) : 0;
    }
    if (!opens)
        return 0;
    ARRAY_PUSH(parser->levels, (struct level){step, token->type == JSON_ARRAY});
    update_offset(parser);
    return route && route->open ? route->open(parser->state, token) : 0;
}

static const char too_long[] = "a JSON string is longer than the limit of 64 MiB";

/* Returns what yajl wants: nonzero to go on. */
static inline int on_token(struct parser *parser, enum json_type type, struct text text)
{
    struct json token = {.type = type, .extent = 1, .key = buffer_text(&parser->key), .text = text};
    bool opens = type == JSON_ARRAY || type == JSON_OBJECT;
    parser->key.size = 0;
    parser->tokens++;
    if (text.size > MAX_LINE_BYTES) {
        parser->excess = too_long;
        return 0;
    }
    if (!parser->inner_depth)
        return (type == JSON_END ? close_level(parser) : start_value(parser, &token, opens)) == 0;
    parser->inner_depth += opens;
    parser->inner_depth -= type == JSON_END;
    if (parser->inner_depth + parser->levels.count > MAX_DEPTH) {
        parser->excess = "the JSON nests deeper than the limit of 1,000,000";
        return 0;
    }
    return !parser->inner_route || deliver(parser, parser->inner_route, &token, false) == 0;
}

static int on_null(void *parser)
{
    return on_token(parser, JSON_NULL, TEXT(""));
}

static int on_boolean(void *parser, int value)
{
    return on_token(parser, JSON_BOOLEAN, value ? TEXT("true") : TEXT("false"));
}

static int on_number(void *parser, const char *at, size_t size)
{
    return on_token(parser, JSON_NUMBER, (struct text){at, size});
}

static int on_string(void *parser, const unsigned char *at, size_t size)
{
    return on_token(parser, JSON_STRING, (struct text){(const char *)at, size});
}

static int on_key(void *context, const unsigned char *at, size_t size)
{
    struct parser *parser = context;
    parser->tokens++;
    if (size > MAX_LINE_BYTES) {
        parser->excess = too_long;
        return 0;
    }
    if (!parser->inner_depth || parser->inner_route)
        buffer_add(&parser->key, (struct text){(const char *)at, size});
    return 1;
}

static int on_object(void *context)
{
    struct parser *parser = context;
    parser->has_object = true;
    return parser->is_muted || on_token(parser, JSON_OBJECT, TEXT(""));
}

static int on_array(void *context)
{
    struct parser *parser = context;
    return parser->is_muted || on_token(parser, JSON_ARRAY, TEXT(""));
}

static int on_end(void *parser)
{
    return on_token(parser, JSON_END, TEXT(""));
}

/* yajl does not look at what its allocator returns. */
static void *reallocate(void *context, void *bytes, size_t size)
{
    (void)context;
    bytes = realloc(bytes, MAX(size, 1));
    if (!bytes)
        memory_exhausted();
    return bytes;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

static void deallocate(void *context, void *bytes)
{
    (void)context;
    free(bytes);
}

static void start_yajl(struct parser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    yajl_alloc_funcs allocator = {allocate, reallocate, deallocate, NULL};
    parser->yajl = yajl_alloc(&callbacks, &allocator, parser);
    /* Invalid UTF-8 is repaired when it is interned. */
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    yajl_config(parser->yajl, yajl_allow_multiple_values, (parser->flags & JSON_MANY_VALUES) != 0);
}

static void parser_init(struct parser *parser, const struct json_route *routes, size_t count,
                        void *state, unsigned flags)
{
    *parser = (struct parser){.state = state, .flags = flags};
    start_yajl(parser);
    ARRAY_PUSH(parser->steps, (struct step){0});
    for (size_t i = 0; i < count; i++)
        add_route(parser, &routes[i]);
}

static void parser_release(struct parser *parser)
{
    yajl_free(parser->yajl);
    ARRAY_RELEASE(parser->steps);
    ARRAY_RELEASE(parser->levels);
    buffer_release(&parser->key);
}

static bool parse(struct parser *parser, struct text piece)
{
    return yajl_parse(parser->yajl, (const unsigned char *)piece.at, piece.size) == yajl_status_ok;
}

/* Whether yajl has stopped at a ] after a comma that the flags allow. `seen` ends where it did. */
static bool is_at_last_comma(const struct parser *parser, struct text seen)
{
    if (!(parser->flags & JSON_MAY_HAVE_LAST_COMMA) || parser->inner_depth ||
        !parser->levels.count || !ARRAY_LAST(parser->levels).is_array ||
        !text_drop_suffix(&seen, "]"))
        return false;
    seen = text_trim_end(seen);
    return (seen.size ? text_last(seen) : parser->last_byte) == ',';
}

/* yajl cannot go on after a fault, so a new one is led into the containers that are open. */
static void restart_yajl(struct parser *parser)
{
    yajl_free(parser->yajl);
    start_yajl(parser);
    parser->is_muted = true;
    for (size_t i = 0; i < parser->levels.count; i++)
        parse(parser, parser->levels.at[i].is_array ? TEXT("[") : TEXT("{\"\":"));
    parser->is_muted = false;
}

/* `offset` is the piece's in the input. */
static bool feed(struct parser *parser, struct text piece, uint64_t offset)
{
    uint64_t tokens = parser->tokens;
    for (parser->piece_offset = offset; !parse(parser, piece);) {
        struct text seen = text_head(piece, yajl_get_bytes_consumed(parser->yajl));
        if (!is_at_last_comma(parser, seen))
            return false;
        restart_yajl(parser);
        parser->last_byte = '\0';
        parser->piece_offset += seen.size - 1;
        piece = text_after(piece, seen.size - 1);
    }
    if (text_trim_end(piece).size)
        parser->last_byte = text_last(text_trim_end(piece));
    parser->bytes_in_token = parser->tokens == tokens ? parser->bytes_in_token + piece.size : 0;
    if (parser->bytes_in_token > MAX_LINE_BYTES + strlen("\"\""))
        parser->excess = too_long;
    return !parser->excess;
}

/* yajl scans a token again for each piece that it spans, so pieces grow until one ends. */
static size_t next_piece_bytes(const struct parser *parser, const struct input *input)
{
    size_t to_the_limit = MAX_LINE_BYTES - MIN(parser->bytes_in_token, MAX_LINE_BYTES);
    return 2 * input_window_bytes(input) + MIN(parser->bytes_in_token, to_the_limit);
}

static bool is_inside_value(const struct parser *parser)
{
    return parser->levels.count || parser->inner_depth;
}

static struct error describe_fault(const struct parser *parser)
{
    struct error fault = {0};
    uint64_t offset = parser->piece_offset + yajl_get_bytes_consumed(parser->yajl);
    if (parser->excess) {
        error_set(&fault, "offset %" PRIu64 ": %s", offset, parser->excess);
        return fault;
    }
    unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
    error_set(&fault, "offset %" PRIu64 ": invalid JSON: %.*s", offset,
              TEXT_ARGS(text_trim(text_of((const char *)message))));
    yajl_free_error(parser->yajl, message);
    return fault;
}

static void report_fault(const struct parser *parser, struct input *input)
{
    struct error fault = describe_fault(parser);
    input_fail(input, "%s", fault.message);
}

enum json_result json_read(struct input *input, const struct json_route *routes, size_t count,
                           void *state, unsigned flags)
{
    struct parser parser;
    struct json_document document = {0};
    parser_init(&parser, routes, count, state, flags);
    parser.document = &document;
    parser.input = input;
    for (struct text piece; (piece = input_peek(input, next_piece_bytes(&parser, input))).size;) {
        uint64_t offset = input->offset;
        if (!feed(&parser, piece, offset)) {
            report_fault(&parser, input);
            break;
        }
        input->offset = offset;
        input_consume(input, piece.size);
    }
    /* yajl is not asked to finish, as it would pass the start of a cut number for all of it. */
    bool is_cut = is_inside_value(&parser) || !parser.tokens;
    const struct error *stop = input->context.stop;
    if (is_cut && !(flags & JSON_MAY_END_EARLY) && !(stop && stop->failed))
        input_fail(input, "offset %" PRIu64 ": the JSON is cut short", input->offset);
    parser_release(&parser);
    json_document_release(&document);
    if (input->context.error->failed || (stop && stop->failed))
        return JSON_FAILED;
    return is_cut ? JSON_CUT_SHORT : JSON_COMPLETE;
}

static int stop_here(void *state, const struct json *token)
{
    (void)token;
    *(bool *)state = true;
    return -1;
}

size_t json_find_path(struct input *input, size_t start, const char *const *paths, size_t count,
                      struct json_verdict *verdict)
{
    struct json_route *routes = memory_new(count, sizeof *routes);
    for (size_t i = 0; i < count; i++)
        routes[i] = (struct json_route){.path = paths[i], .token = stop_here};
    struct parser parser;
    bool found = false;
    parser_init(&parser, routes, count, &found, JSON_MANY_VALUES | JSON_MAY_HAVE_LAST_COMMA);
    bool goes_on = true;
    for (size_t fed = start; goes_on;) {
        size_t wanted = fed + fed / 2 + next_piece_bytes(&parser, input);
        struct text piece = text_after(input_peek(input, wanted), fed);
        if (!piece.size)
            break;
        goes_on = feed(&parser, piece, input->offset + fed);
        fed += piece.size;
    }
    *verdict = (struct json_verdict){.is_json = goes_on || found || parser.excess,
                                     .is_cut = is_inside_value(&parser)};
    if (parser.excess)
        report_fault(&parser, input);
    else if (!verdict->is_json && parser.has_object)
        verdict->fault = describe_fault(&parser);
    size_t index = found ? (size_t)(parser.inner_route - routes) : NOT_FOUND;
    parser_release(&parser);
    free(routes);
    return index;
}

static int add_to_document(void *document, const struct json *token)
{
    json_document_add(document, token);
    return 0;
}

const struct json *json_parse(struct json_document *document, struct text text)
{
    struct parser parser;
    json_document_clear(document);
    parser_init(&parser, &(struct json_route){"", .token = add_to_document}, 1, document, 0);
    bool is_valid =
        text.size && parse(&parser, text) && yajl_complete_parse(parser.yajl) == yajl_status_ok;
    parser_release(&parser);
    return is_valid ? document->values.at : NULL;
}
