#include "formats/go/labels.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"

/* `rest` starts after a backslash. */
static void take_escape(struct buffer *out, struct text *rest)
{
    char letter = text_first(*rest);
    *rest = text_after(*rest, 1);
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    uint64_t code;
    if (!number_parse_hex(text_head(*rest, digits), &code) || code > 0x10ffff) {
        size_t control = text_find_byte(TEXT("abtnvfr"), letter);
        buffer_add_byte(out, (char)(control == NOT_FOUND ? letter : '\a' + (int)control));
        return;
    }
    *rest = text_after(*rest, digits);
    if (letter == 'x')
        buffer_add_byte(out, (char)code);
    else
        utf8_add(out, (uint32_t)code);
}

/* Takes a string, quoted or bare, and the separator after it. */
static struct text take_string(struct buffer *out, struct text *rest, char separator)
{
    *rest = text_trim_start(*rest);
    if (!text_drop_prefix(rest, "\""))
        return buffer_set(out, text_take_until(rest, separator));
    out->size = 0;
    while (rest->size && rest->at[0] != '"') {
        char byte = rest->at[0];
        *rest = text_after(*rest, 1);
        if (byte == '\\')
            take_escape(out, rest);
        else
            buffer_add_byte(out, byte);
    }
    text_take_until(rest, separator);
    return buffer_text(out);
}

void go_add_labels(struct object *metadata, struct text labels, const char *const *taken)
{
    struct buffer string = {0};
    struct buffer key = {0};
    labels = text_head(labels, text_find_last(labels, "}"));
    text_take_until(&labels, '{');
    while (labels.size) {
        struct text name = take_string(&string, &labels, ':');
        bool is_taken =
            text_is_any(name, taken) || text_is(name, "calls") || text_starts(name, "prof.");
        buffer_set(&key, is_taken ? TEXT("tag.") : TEXT(""));
        buffer_add(&key, name);
        escape_json(object_key(metadata, buffer_text(&key)), take_string(&string, &labels, ','));
    }
    buffer_release(&string);
    buffer_release(&key);
}
