#include "transform/labels.h"

const struct json *label_find(const struct json *object, struct text key)
{
    while (object) {
        const struct json *inner = NULL;
        JSON_FOR_EACH (member, object) {
            if (text_equal(member->key, key))
                return member;
            if (member->type == JSON_OBJECT &&
                text_equal(member->key, text_head(key, member->key.size)) &&
                text_first(text_after(key, member->key.size)) == '.')
                inner = member;
        }
        key = text_after(key, inner ? inner->key.size + 1 : 0);
        object = inner;
    }
    return NULL;
}

bool label_has_value(const struct json *label, struct text value)
{
    if (!json_is(label, JSON_ARRAY))
        return label && label->type != JSON_OBJECT && text_equal(label->text, value);
    JSON_FOR_EACH (item, label)
        if (text_equal(item->text, value))
            return true;
    return false;
}

void label_describe(struct buffer *out, const struct json *metadata, struct text key)
{
    const struct json *label = label_find(metadata, key);
    buffer_add_string(out, label ? "" : "(no ");
    buffer_add(out, key);
    buffer_add_byte(out, label ? '=' : ')');
    if (json_is(label, JSON_STRING))
        buffer_add(out, label->text);
    else if (label)
        json_format(out, label);
}
