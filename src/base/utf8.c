#include "base/utf8.h"

uint32_t utf8_take(struct text *rest)
{
    const unsigned char *bytes = (const unsigned char *)rest->at;
    uint32_t lead = bytes[0];
    if (lead < 0xc2 || lead > 0xf4) {
        *rest = text_after(*rest, 1);
        return lead < 0x80 ? lead : REPLACEMENT_CHARACTER;
    }
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    uint32_t character = lead & (0x7fU >> size);
    size_t used = 1;
    for (; used < size && used < rest->size && bytes[used] >= low && bytes[used] <= high; used++) {
        character = character << 6 | (bytes[used] & 0x3fU);
        low = 0x80;
        high = 0xbf;
    }
    *rest = text_after(*rest, used);
    return used == size ? character : REPLACEMENT_CHARACTER;
}

void utf8_add(struct buffer *out, uint32_t character)
{
    static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_add_byte(out, (char)(leads[more] | character >> (6 * more)));
    while (more-- > 0)
        buffer_add_byte(out, (char)(0x80 | (character >> (6 * more) & 0x3f)));
}

bool utf8_is_valid(struct text text)
{
    for (uint64_t word; text.size >= sizeof word; text = text_after(text, sizeof word)) {
        memcpy(&word, text.at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (text.size) {
        struct text before = text;
        if ((unsigned char)text.at[0] < 0x80)
            text = text_after(text, 1);
        else if (utf8_take(&text) == REPLACEMENT_CHARACTER && !text_starts(before, "\xef\xbf\xbd"))
            return false;
    }
    return true;
}

void utf8_add_repaired(struct buffer *out, struct text text)
{
    while (text.size)
        utf8_add(out, utf8_take(&text));
}

static uint32_t first_unit(struct text units)
{
    return units.size < 2 ? 0 : (uint8_t)units.at[0] | (uint32_t)(uint8_t)units.at[1] << 8;
}

void utf8_add_utf16(struct buffer *out, struct text units)
{
    while (units.size >= 2) {
        uint32_t character = first_unit(units);
        units = text_after(units, 2);
        if (character >> 10 == 0x36 && first_unit(units) >> 10 == 0x37) {
            character = 0x10000 + ((character & 0x3ff) << 10) + (first_unit(units) & 0x3ff);
            units = text_after(units, 2);
        }
        utf8_add(out, character >> 11 == 0x1b ? REPLACEMENT_CHARACTER : character);
    }
}

/* wcwidth would make the output depend on the locale, so these are Unicode's main ranges. */
size_t utf8_character_width(uint32_t character)
{
    static const struct {
        uint32_t first, last, width;
    } ranges[] = {
        {0x300, 0x36f, 0},     {0x1100, 0x115f, 2},   {0x200b, 0x200f, 0},   {0x2e80, 0xa4cf, 2},
        {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},   {0xff00, 0xff60, 2},
        {0x1f300, 0x1f64f, 2}, {0x1f680, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(struct text text)
{
    size_t width = 0;
    while (text.size)
        width += utf8_character_width(utf8_take(&text));
    return width;
}

struct text utf8_head(struct text text, size_t width)
{
    size_t used = 0;
    for (struct text rest = text; rest.size;) {
        size_t size = text.size - rest.size;
        used += utf8_character_width(utf8_take(&rest));
        if (used > width)
            return text_head(text, size);
    }
    return text;
}

struct text utf8_tail(struct text text, size_t width)
{
    for (size_t used = utf8_width(text); used > width;)
        used -= utf8_character_width(utf8_take(&text));
    return text;
}
