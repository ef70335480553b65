#include "transform/labels.h"

#include "parse/json_stream.h"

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

static int bytewise(const void *a, const void *b, void *context)
{
    (void)context;
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

void label_list_keys(const struct profile *profile, struct pool *keys)
{
    struct pool found = {0};
    struct json_document document = {0};
    bool *is_seen = memory_new(pool_size(&profile->strings), sizeof *is_seen);
    for (size_t i = 0; i < profile->cells.count; i++) {
        uint32_t metadata = profile->cells.at[i].metadata;
        if (metadata && !is_seen[metadata])
            JSON_FOR_EACH (member, json_parse(&document, profile_text(profile, metadata)))
                pool_intern(&found, member->key);
        is_seen[metadata] = true;
    }
    ARRAY_SORT(found.texts, bytewise, NULL);
    for (size_t i = 0; i < found.texts.count; i++)
        pool_intern(keys, found.texts.at[i]);
    free(is_seen);
    json_document_release(&document);
    pool_release(&found);
}
