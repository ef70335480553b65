#include "formats/etl/xpress.h"

#include "parse/cursor.h"

#define SHORTEST_MATCH 3

struct expander {
    struct cursor packed;
    /* Two matches share a byte for their lengths. */
    bool has_spare_nibble;
    uint8_t spare_nibble;
};

/* Each field that is full passes the length on to a wider one. */
static uint64_t take_match_length(struct expander *expander, uint16_t token)
{
    uint64_t length = token & 7;
    if (length < 7)
        return length + SHORTEST_MATCH;
    uint8_t nibbles =
        expander->has_spare_nibble ? expander->spare_nibble : cursor_u8(&expander->packed);
    expander->spare_nibble = nibbles >> 4;
    expander->has_spare_nibble = !expander->has_spare_nibble;
    length += nibbles & 15;
    if ((nibbles & 15) < 15)
        return length + SHORTEST_MATCH;
    uint8_t byte = cursor_u8(&expander->packed);
    if (byte < UINT8_MAX)
        return length + byte + SHORTEST_MATCH;
    length = cursor_u16(&expander->packed);
    return (length ? length : cursor_u32(&expander->packed)) + SHORTEST_MATCH;
}

bool xpress_expand(struct buffer *out, struct text packed, size_t size)
{
    struct expander expander = {.packed = cursor_over(packed)};
    out->size = 0;
    char *bytes = buffer_room(out, size);
    size_t done = 0;
    uint32_t flags = 0;
    for (unsigned item = 0; done < size && !expander.packed.failed; item++, flags <<= 1) {
        if (item % 32 == 0)
            flags = cursor_u32(&expander.packed);
        if (!(flags >> 31)) {
            bytes[done++] = (char)cursor_u8(&expander.packed);
            continue;
        }
        uint16_t token = cursor_u16(&expander.packed);
        size_t distance = (size_t)(token >> 3) + 1;
        uint64_t length = take_match_length(&expander, token);
        if (distance > done)
            return false;
        /* Byte by byte, as a match may overlap itself. */
        for (size_t end = done + (size_t)MIN(length, size - done); done < end; done++)
            bytes[done] = bytes[done - distance];
    }
    out->size = done;
    return !expander.packed.failed;
}
