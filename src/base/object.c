#include "base/object.h"

#include "base/escape.h"
#include "base/number.h"

struct buffer *object_key(struct object *object, struct text key)
{
    buffer_add_byte(&object->json, object->json.size ? ',' : '{');
    escape_json(&object->json, key);
    buffer_add_byte(&object->json, ':');
    return &object->json;
}

void object_add_text(struct object *object, const char *key, struct text value)
{
    if (value.size)
        escape_json(object_key(object, text_of(key)), value);
}

void object_add_integer(struct object *object, const char *key, int64_t value)
{
    number_format(object_key(object, text_of(key)), value, 0);
}

void object_add_flag(struct object *object, const char *key, bool value)
{
    buffer_add_string(object_key(object, text_of(key)), value ? "true" : "false");
}

void object_add_members(struct object *object, struct text other)
{
    if (other.size <= strlen("{}"))
        return;
    buffer_add_byte(&object->json, object->json.size ? ',' : '{');
    buffer_add(&object->json, text_after(text_head(other, other.size - 1), 1));
}

struct text object_finish(struct object *object)
{
    if (object->json.size)
        buffer_add_byte(&object->json, '}');
    struct text json = buffer_text(&object->json);
    object->json.size = 0;
    return json;
}

void object_release(struct object *object)
{
    buffer_release(&object->json);
}
