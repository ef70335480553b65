#include "render/attributes.h"

#include "base/escape.h"
#include "input/file.h"
#include "input/unpack.h"

#include <inttypes.h>

int attributes_read(struct attributes *attributes, const char *path, struct error *error)
{
    struct input input;
    struct input_context context = {.error = error, .max_held_bytes = UINT64_MAX};
    if (input_open_file(&input, path, context) == 0)
        input_unpack(&input);
    for (struct text line; input_line(&input, &line);) {
        struct text name = text_take_until(&line, '\t');
        if (name.size && !line.size)
            input_fail(&input, "line %" PRIu64 " is not a name, a tab and KEY=VALUE pairs",
                       input.line);
        uint32_t id = pool_intern(&attributes->names, name);
        ARRAY_EXTEND(attributes->pairs, id);
        if (id)
            attributes->pairs.at[id - 1] = arena_copy(&attributes->names.arena, line);
    }
    input_release(&input);
    return error->failed ? -1 : 0;
}

void attributes_release(struct attributes *attributes)
{
    pool_release(&attributes->names);
    ARRAY_RELEASE(attributes->pairs);
}

struct text attributes_of(struct attributes *attributes, struct text name)
{
    uint32_t id = attributes->pairs.count ? pool_find(&attributes->names, name) : 0;
    return id && id != NO_ID ? attributes->pairs.at[id - 1] : TEXT("");
}

struct text attributes_value(struct text pairs, const char *key)
{
    while (pairs.size) {
        struct text value = text_take_until(&pairs, '\t');
        if (text_is(text_take_until(&value, '='), key))
            return value;
    }
    return pairs;
}

bool attributes_is_safe_link(struct text address)
{
    static const char *const unsafe[] = {"javascript", "vbscript", "data", "blob", NULL};
    /* Browsers pass over blanks and control characters in a scheme, and over its case. */
    struct buffer scheme = {0};
    for (size_t i = 0; i < address.size && address.at[i] != ':'; i++)
        if ((unsigned char)address.at[i] > ' ')
            buffer_add_byte(&scheme, (char)(address.at[i] | 32));
    bool is_safe = !text_contains(address, ":") || !text_is_any(buffer_text(&scheme), unsafe);
    buffer_release(&scheme);
    return is_safe;
}

static bool is_name_character(char c)
{
    return is_word_character(c) || c == '-';
}

/* Leaves out what would make the file ill-formed: a bad name, or one that the tag has already. */
static void add_attribute(struct buffer *out, size_t tag_start, struct text name, struct text value)
{
    if (!value.size || !is_letter(text_first(name)) || !text_all(name, is_name_character))
        return;
    size_t start = out->size;
    buffer_printf(out, " %.*s=\"", TEXT_ARGS(name));
    if (memmem(out->at + tag_start, start - tag_start, out->at + start, out->size - start)) {
        out->size = start;
        return;
    }
    escape_xml(out, value);
    buffer_add_byte(out, '"');
}

/* name="value" name='value' */
static void add_extras(struct buffer *out, size_t tag_start, struct text extras)
{
    while (extras.size) {
        struct text name = text_trim(text_take_until(&extras, '='));
        char quote = text_first(extras);
        extras = text_after(extras, 1);
        add_attribute(out, tag_start, name, text_take_until(&extras, quote));
    }
}

const char *attributes_open_tag(struct buffer *out, struct text pairs)
{
    struct text link = attributes_value(pairs, "href");
    struct text target = attributes_value(pairs, "target");
    size_t start = out->size;
    buffer_add_string(out, link.size ? "<a" : "<g");
    add_attribute(out, start, TEXT("id"), attributes_value(pairs, "id"));
    add_attribute(out, start, TEXT("class"), attributes_value(pairs, "class"));
    add_extras(out, start, attributes_value(pairs, "g_extra"));
    if (link.size) {
        add_attribute(out, start, TEXT("href"), link);
        add_attribute(out, start, TEXT("target"), target.size ? target : TEXT("_top"));
        add_extras(out, start, attributes_value(pairs, "a_extra"));
    }
    buffer_add_byte(out, '>');
    return link.size ? "a" : "g";
}
