#include "base/escape.h"

#include "base/utf8.h"

#include <strings.h>

static bool is_plain_in_json(char c)
{
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

/* These make a terminal show the text around them in another order. */
static bool reorders(uint32_t character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void escape_json(struct buffer *out, struct text text)
{
    if (text_span(text, is_plain_in_json) == text.size) {
        char *at = buffer_room(out, text.size + 2);
        at[0] = at[text.size + 1] = '"';
        if (text.size)
            memcpy(at + 1, text.at, text.size);
        out->size += text.size + 2;
        return;
    }
    buffer_add_byte(out, '"');
    for (;;) {
        size_t plain = text_span(text, is_plain_in_json);
        buffer_add(out, text_head(text, plain));
        text = text_after(text, plain);
        if (!text.size)
            break;
        uint32_t character = utf8_take(&text);
        if (character == '"' || character == '\\')
            buffer_printf(out, "\\%c", (char)character);
        else if (character == '\n')
            buffer_add_string(out, "\\n");
        else if (character < 0xa0 || reorders(character))
            buffer_printf(out, "\\u%04x", character);
        else
            utf8_add(out, character);
    }
    buffer_add_byte(out, '"');
}

static uint32_t take_visible(struct text *text)
{
    enum {
        SYMBOL_FOR_NUL = 0x2400,
        SYMBOL_FOR_DELETE = 0x2421
    };
    uint32_t character = utf8_take(text);
    if (character < ' ')
        return SYMBOL_FOR_NUL + character;
    if (character == 0x7f)
        return SYMBOL_FOR_DELETE;
    bool forbidden = (character > 0x7f && character < 0xa0) || (character | 1) == 0xffff;
    return reorders(character) || forbidden ? REPLACEMENT_CHARACTER : character;
}

static bool is_plain_in_xml(char c)
{
    return c >= ' ' && c < 0x7f && c != '&' && c != '<' && c != '>' && c != '"';
}

void escape_xml(struct buffer *out, struct text text)
{
    for (;;) {
        size_t plain = text_span(text, is_plain_in_xml);
        buffer_add(out, text_head(text, plain));
        text = text_after(text, plain);
        if (!text.size)
            break;
        uint32_t character = take_visible(&text);
        if (character == '&')
            buffer_add_string(out, "&amp;");
        else if (character == '<')
            buffer_add_string(out, "&lt;");
        else if (character == '>')
            buffer_add_string(out, "&gt;");
        else if (character == '"')
            buffer_add_string(out, "&quot;");
        else
            utf8_add(out, character);
    }
}

void escape_terminal(struct buffer *out, struct text text)
{
    while (text.size)
        utf8_add(out, take_visible(&text));
}

void escape_markdown(struct buffer *out, struct text text)
{
    for (const char *start = text.at; text.size;) {
        /* A word joiner shows as nothing, and keeps "https://" and "www." from becoming links. */
        size_t done = (size_t)(text.at - start);
        if (text_starts(text, "://") ||
            (text_first(text) == '.' && done >= 3 && strncasecmp(text.at - 3, "www", 3) == 0))
            buffer_add_string(out, "&#8288;");
        uint32_t character = take_visible(&text);
        if (character == '<' || character == '>' || character == '&') {
            escape_xml(out, (struct text){&(char){(char)character}, 1});
            continue;
        }
        if (character < 0x80 && strchr("\\`*_[]|~$#!@", (int)character))
            buffer_add_byte(out, '\\');
        utf8_add(out, character);
    }
}
