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

struct text text_basename(struct text path)
{
    size_t start = path.size;
    while (start > 0 && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
        start--;
    return text_after(path, start);
}
