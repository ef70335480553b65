/*
 * Streams JSON through yajl, and hands over the values at chosen paths. All else is passed over.
 *
 * A path is keys joined by "/", where "[]" is any item of an array and "*" any other key:
 * "profiles/[]/events/[]". The empty path is the whole document. Keys come in the file's order.
 */
#ifndef PROF_JSON_STREAM_H
#define PROF_JSON_STREAM_H

#include "input/input.h"
#include "parse/json.h"

/*
 * A route has `take`, or `token`, or `open` and `close`; only the last kind lets longer paths
 * through. A callback stops the parse by returning -1. What it is shown dies when it returns.
 */
struct json_route {
    const char *path;
    /* The value, held whole. For records, not for the lists that hold them. */
    int (*take)(void *state, const struct json *value);
    /* Each of the value's tokens in turn, for trees of any depth. Tokens have no children. */
    int (*token)(void *state, const struct json *token);
    /* Around an array or an object. Either may be NULL. */
    int (*open)(void *state, const struct json *token);
    int (*close)(void *state);
};

enum json_flag {
    JSON_MAY_END_EARLY = 1,       /* json_read then gives JSON_CUT_SHORT and sets no error */
    JSON_MANY_VALUES = 2,         /* one document after another, as in JSON Lines */
    JSON_MAY_HAVE_LAST_COMMA = 4, /* before the ] of an array that a route's path leads through */
};

enum json_result {
    JSON_FAILED = -1,
    JSON_COMPLETE = 0,
    JSON_CUT_SHORT = 1, /* a value that was not whole by then has not been taken */
};

/* Consumes the input, keeping its `offset` near the token at hand. A fault sets its error. */
enum json_result json_read(struct input *input, const struct json_route *routes, size_t count,
                           void *state, unsigned flags);

/* What a text that has none of the paths turned out to be. */
struct json_verdict {
    bool is_json;
    bool is_cut;        /* JSON, as far as it goes */
    struct error fault; /* set if it is no JSON, yet came far enough to be meant as JSON */
};

/*
 * The index of the first of `paths` to appear from `start` on in the input, which is peeked as far
 * as need be, and not consumed. Otherwise NOT_FOUND.
 */
size_t json_find_path(struct input *input, size_t start, const char *const *paths, size_t count,
                      struct json_verdict *verdict);

/* The one value that the text is, valid until the document next changes; or NULL. */
const struct json *json_parse(struct json_document *document, struct text text);

#endif
