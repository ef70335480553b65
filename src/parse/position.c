#include "parse/position.h"

#include "base/number.h"

static bool take_number(struct text *text, int64_t *number)
{
    size_t start = text->size;
    while (start && is_digit(text->at[start - 1]))
        start--;
    struct text before = text_head(*text, start);
    int64_t value;
    if (!text_drop_suffix(&before, ":") || !number_parse_integer(text_after(*text, start), &value))
        return false;
    *text = before;
    *number = value;
    return true;
}

bool position_take(struct text *text, int64_t *line)
{
    if (!take_number(text, line))
        return false;
    take_number(text, line);
    return true;
}
