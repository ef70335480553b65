/* A JSON value held whole: one record of a stream, or a short text. Every getter accepts NULL. */
#ifndef PROF_JSON_H
#define PROF_JSON_H

#include "base/arena.h"
#include "base/buffer.h"

enum json_type {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_END, /* only as a token: the innermost array or object closes */
};

/* Values lie in one array, each followed by all that it contains. */
struct json {
    enum json_type type;
    uint32_t count;   /* items or members */
    size_t extent;    /* values in the array from this one to its next sibling */
    struct text key;  /* if it is a member of an object */
    struct text text; /* a string's content; a number, true or false as it was written */
};

/* The first item or member, and the place after the last. */
static inline const struct json *json_first(const struct json *value)
{
    return value ? value + 1 : NULL;
}

static inline const struct json *json_end(const struct json *value)
{
    return value ? value + value->extent : NULL;
}

#define JSON_FOR_EACH(item, container)                                                             \
    for (const struct json *item##_parent = (container), *(item) = json_first(item##_parent);      \
         (item) && (item) != json_end(item##_parent); (item) = json_end(item))

static inline bool json_is(const struct json *value, enum json_type type)
{
    return value && value->type == type;
}

/* NULL if there is no such member or item. Both look through the values in turn. */
const struct json *json_get(const struct json *object, const char *key);
const struct json *json_at(const struct json *array, size_t index);

/* Empty for null, an array or an object. */
static inline struct text json_text(const struct json *value)
{
    return value ? value->text : (struct text){0};
}

/* A number, or a string that holds one, times ten to the `shift`. False if it is neither. */
bool json_decimal(const struct json *value, int shift, int64_t *number);

/* The same without a shift, or `otherwise`. */
int64_t json_integer(const struct json *value, int64_t otherwise);

bool json_is_true(const struct json *value);

/* Appends the value as compact JSON. */
void json_format(struct buffer *out, const struct json *value);

/* Owns a value and its texts. All zeros is an empty document. */
struct json_document {
    ARRAY(struct json) values;
    ARRAY(size_t) open;
    struct arena texts;
};

/* Adds the next token. True when that completes the value, which is then `values.at`. */
bool json_document_add(struct json_document *document, const struct json *token);

void json_document_clear(struct json_document *document);
void json_document_release(struct json_document *document);

#endif
