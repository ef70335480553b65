#include "base/text.h"

#include "base/memory.h"

size_t text_find(struct text text, const char *needle)
{
    const char *found = text.size ? memmem(text.at, text.size, needle, strlen(needle)) : NULL;
    return found ? (size_t)(found - text.at) : NOT_FOUND;
}

size_t text_find_last(struct text text, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t end = text.size; end >= size && end > 0; end--)
        if (text.at[end - size] == needle[0] && memcmp(text.at + end - size, needle, size) == 0)
            return end - size;
    return NOT_FOUND;
}

bool text_contains(struct text text, const char *needle)
{
    return text_find(text, needle) != NOT_FOUND;
}

int text_compare(struct text a, struct text b)
{
    size_t shared = MIN(a.size, b.size);
    int order = shared ? memcmp(a.at, b.at, shared) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

bool text_is_any(struct text text, const char *const *choices)
{
    for (; *choices; choices++)
        if (text_is(text, *choices))
            return true;
    return false;
}

struct text text_take_until(struct text *rest, char separator)
{
    struct text piece = text_head(*rest, text_find_byte(*rest, separator));
    *rest = text_after(*rest, piece.size + 1);
    return piece;
}

struct text text_take_word(struct text *rest)
{
    struct text from = text_trim_start(*rest);
    size_t size = 0;
    while (size < from.size && !is_blank(from.at[size]))
        size++;
    *rest = text_after(from, size);
    return text_head(from, size);
}

struct text text_take_last_word(struct text *rest)
{
    struct text from = text_trim_end(*rest);
    size_t start = from.size;
    while (start > 0 && !is_blank(from.at[start - 1]))
        start--;
    *rest = text_head(from, start);
    return text_after(from, start);
}

struct text text_take_line(struct text *rest)
{
    struct text line = text_take_until(rest, '\n');
    text_drop_suffix(&line, "\r");
    return line;
}

struct text text_basename(struct text path)
{
    size_t start = path.size;
    while (start > 0 && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
        start--;
    return text_after(path, start);
}
