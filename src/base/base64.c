#include "base/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(struct buffer *out, struct text bytes)
{
    size_t size = (bytes.size + 2) / 3 * 4;
    char *at = buffer_room(out, size);
    out->size += size;
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t count = MIN(bytes.size - i, 3);
        uint32_t group = 0;
        for (size_t j = 0; j < 3; j++)
            group = group << 8 | (j < count ? (uint8_t)bytes.at[i + j] : 0U);
        for (size_t j = 0; j < 4; j++)
            *at++ = (char)(j <= count ? alphabet[group >> (18 - 6 * j) & 63] : '=');
    }
}

int base64_digit(char character)
{
    size_t value = text_find_byte(text_of(alphabet), character);
    return value == NOT_FOUND ? -1 : (int)value;
}

bool base64_decode(struct buffer *out, struct text text)
{
    uint32_t bits = 0;
    int count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (is_blank(text.at[i]) || text.at[i] == '=')
            continue;
        int value = base64_digit(text.at[i]);
        if (value < 0)
            return false;
        bits = bits << 6 | (uint32_t)value;
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_add_byte(out, (char)(bits >> count));
        }
    }
    return true;
}
