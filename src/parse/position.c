#include "parse/position.h"

#include "base/number.h"

bool position_take_line(struct text *text, int64_t *line)
{
    size_t colon = text_find_last(*text, ":");
    int64_t number;
    if (colon == NOT_FOUND || !number_parse_integer(text_after(*text, colon + 1), &number))
        return false;
    text->size = colon;
    *line = number;
    return true;
}

bool position_take(struct text *text, int64_t *line)
{
    if (!position_take_line(text, line))
        return false;
    position_take_line(text, line);
    return true;
}
