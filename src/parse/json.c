#include "parse/json.h"

#include "base/escape.h"
#include "base/number.h"

const struct json *json_get(const struct json *object, const char *key)
{
    struct text wanted = text_of(key);
    if (!json_is(object, JSON_OBJECT))
        return NULL;
    JSON_FOR_EACH (member, object)
        if (text_first(member->key) == key[0] && text_equal(member->key, wanted))
            return member;
    return NULL;
}

const struct json *json_at(const struct json *array, size_t index)
{
    if (!json_is(array, JSON_ARRAY) || index >= array->count)
        return NULL;
    if (array->extent == (size_t)array->count + 1)
        return array + 1 + index;
    const struct json *item = json_first(array);
    while (index-- > 0)
        item = json_end(item);
    return item;
}

bool json_decimal(const struct json *value, int shift, int64_t *number)
{
    return value && ((!shift && number_parse_integer(value->text, number)) ||
                     number_parse_decimal(value->text, shift, number));
}

int64_t json_integer(const struct json *value, int64_t otherwise)
{
    int64_t number;
    return json_decimal(value, 0, &number) ? number : otherwise;
}

bool json_is_true(const struct json *value)
{
    return json_is(value, JSON_BOOLEAN) && text_is(value->text, "true");
}

void json_format(struct buffer *out, const struct json *value)
{
    if (!value) {
        buffer_add_string(out, "null");
        return;
    }
    ARRAY(const struct json *) open = {0};
    for (const struct json *at = value; at != json_end(value); at++) {
        if (open.count && at != json_first(ARRAY_LAST(open)))
            buffer_add_byte(out, ',');
        if (open.count && ARRAY_LAST(open)->type == JSON_OBJECT) {
            escape_json(out, at->key);
            buffer_add_byte(out, ':');
        }
        if (at->type == JSON_STRING) {
            escape_json(out, at->text);
        } else if (at->type == JSON_ARRAY || at->type == JSON_OBJECT) {
            buffer_add_byte(out, at->type == JSON_ARRAY ? '[' : '{');
            ARRAY_PUSH(open, at);
        } else {
            buffer_add(out, at->type == JSON_NULL ? TEXT("null") : at->text);
        }
        for (; open.count && json_end(ARRAY_LAST(open)) == at + 1; open.count--)
            buffer_add_byte(out, ARRAY_LAST(open)->type == JSON_ARRAY ? ']' : '}');
    }
    ARRAY_RELEASE(open);
}

bool json_document_add(struct json_document *document, const struct json *token)
{
    if (token->type == JSON_END) {
        size_t container = document->open.at[--document->open.count];
        document->values.at[container].extent = document->values.count - container;
        return !document->open.count;
    }
    if (document->open.count)
        document->values.at[ARRAY_LAST(document->open)].count++;
    if (token->type == JSON_ARRAY || token->type == JSON_OBJECT)
        ARRAY_PUSH(document->open, document->values.count);
    struct json value = {.type = token->type, .extent = 1};
    if (token->key.size)
        value.key = arena_copy(&document->texts, token->key);
    if (token->text.size)
        value.text = arena_copy(&document->texts, token->text);
    ARRAY_PUSH(document->values, value);
    return !document->open.count;
}

void json_document_clear(struct json_document *document)
{
    document->values.count = document->open.count = 0;
    arena_clear(&document->texts);
}

void json_document_release(struct json_document *document)
{
    ARRAY_RELEASE(document->values);
    ARRAY_RELEASE(document->open);
    arena_release(&document->texts);
}
