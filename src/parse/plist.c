#include "parse/plist.h"

#include "base/utf8.h"
#include "parse/cursor.h"

#define TRAILER_BYTES 32
#define MOST_SEARCHED_MEMBERS 64
#define LONG_COUNT 0xf /* the count follows, as an integer */

/* Integers of 16 bytes only keep 64-bit ones unsigned. */
static uint64_t take_integer(struct cursor *cursor, unsigned marker)
{
    size_t size = (size_t)1 << (marker & 0xf);
    cursor_bytes(cursor, size > 8 ? size - 8 : 0);
    return cursor_big(cursor, (size_t)MIN(size, 8));
}

static struct plist_value value_at(const struct plist *plist, uint64_t reference)
{
    if (reference >= plist->offsets.size / plist->offset_size)
        return (struct plist_value){0};
    struct cursor entry =
        cursor_over(text_after(plist->offsets, (size_t)reference * plist->offset_size));
    struct cursor cursor = cursor_over(plist->bytes);
    cursor_bytes(&cursor, cursor_big(&entry, plist->offset_size));
    unsigned marker = cursor_u8(&cursor);
    struct plist_value value = {.type = (enum plist_type)(marker >> 4), .number = marker & 0xf};
    size_t item_size = 0;
    switch (value.type) {
    case PLIST_INTEGER:
        value.number = take_integer(&cursor, marker);
        break;
    case PLIST_UID:
        value.number = cursor_big(&cursor, (size_t)MIN(value.number + 1, 8));
        break;
    case PLIST_ASCII:
    case PLIST_UTF16:
        item_size = value.type == PLIST_ASCII ? 1 : 2;
        break;
    case PLIST_ARRAY:
    case PLIST_DICTIONARY:
        item_size = plist->reference_size * (value.type == PLIST_ARRAY ? 1 : 2);
        break;
    default:
        cursor_fail(&cursor);
    }
    if (item_size) {
        if (value.number == LONG_COUNT)
            value.number = take_integer(&cursor, cursor_u8(&cursor));
        value.bytes =
            cursor_bytes(&cursor, cursor_check_count(&cursor, value.number, item_size) * item_size);
    }
    return cursor.failed ? (struct plist_value){0} : value;
}

static struct plist_value stored_value(const struct plist *plist, struct plist_value container,
                                       uint64_t place)
{
    struct cursor cursor =
        cursor_over(text_after(container.bytes, (size_t)place * plist->reference_size));
    return value_at(plist, cursor_big(&cursor, plist->reference_size));
}

static struct plist_value follow(const struct plist *plist, struct plist_value value)
{
    if (value.type != PLIST_UID)
        return value;
    bool is_null = value.number == 0 || value.number >= plist->objects.number;
    return is_null ? (struct plist_value){0} : stored_value(plist, plist->objects, value.number);
}

struct plist_value plist_item(const struct plist *plist, struct plist_value container,
                              uint64_t index)
{
    bool is_dictionary = container.type == PLIST_DICTIONARY;
    if ((!is_dictionary && container.type != PLIST_ARRAY) || index >= container.number)
        return (struct plist_value){0};
    uint64_t keys = is_dictionary ? container.number : 0;
    return follow(plist, stored_value(plist, container, keys + index));
}

struct plist_value plist_key(const struct plist *plist, struct plist_value dictionary,
                             uint64_t index)
{
    if (dictionary.type != PLIST_DICTIONARY || index >= dictionary.number)
        return (struct plist_value){0};
    return stored_value(plist, dictionary, index);
}

static bool is_string(struct plist_value value, const char *string)
{
    return value.type == PLIST_ASCII && text_is(value.bytes, string);
}

static struct plist_value find_member(const struct plist *plist, struct plist_value dictionary,
                                      const char *key)
{
    for (uint64_t i = 0; dictionary.type == PLIST_DICTIONARY && i < dictionary.number; i++)
        if (is_string(plist_key(plist, dictionary, i), key))
            return plist_item(plist, dictionary, i);
    return (struct plist_value){0};
}

struct plist_value plist_get(const struct plist *plist, struct plist_value dictionary,
                             const char *key)
{
    return dictionary.number <= MOST_SEARCHED_MEMBERS ? find_member(plist, dictionary, key)
                                                      : (struct plist_value){0};
}

struct plist_value plist_get_archived(const struct plist *plist, struct plist_value dictionary,
                                      const char *key)
{
    struct plist_value keys = plist_get(plist, dictionary, "NS.keys");
    for (uint64_t i = 0; keys.type == PLIST_ARRAY && i < MIN(keys.number, MOST_SEARCHED_MEMBERS);
         i++)
        if (is_string(plist_item(plist, keys, i), key))
            return plist_item(plist, plist_get(plist, dictionary, "NS.objects"), i);
    return (struct plist_value){0};
}

struct text plist_class(const struct plist *plist, struct plist_value object)
{
    return plist_get(plist, find_member(plist, object, "$class"), "$classname").bytes;
}

struct text plist_string(const struct plist *plist, struct plist_value value, struct buffer *out)
{
    if (value.type == PLIST_DICTIONARY)
        value = plist_get(plist, value, "NS.string");
    if (value.type != PLIST_UTF16)
        return buffer_set(out, value.type == PLIST_ASCII ? value.bytes : TEXT(""));
    struct buffer little_endian = {0};
    for (size_t i = 0; i < value.bytes.size; i++)
        buffer_add_byte(&little_endian, value.bytes.at[i ^ 1]);
    out->size = 0;
    utf8_add_utf16(out, buffer_text(&little_endian));
    buffer_release(&little_endian);
    return buffer_text(out);
}

bool plist_open_archive(struct plist *plist, struct text bytes)
{
    *plist = (struct plist){.bytes = bytes};
    if (!text_starts(bytes, "bplist0") || bytes.size < TRAILER_BYTES)
        return false;
    struct cursor trailer = cursor_over(text_after(bytes, bytes.size - TRAILER_BYTES));
    cursor_bytes(&trailer, 6);
    plist->offset_size = cursor_u8(&trailer);
    plist->reference_size = cursor_u8(&trailer);
    cursor_u64(&trailer); /* how many values there are */
    uint64_t top = cursor_big(&trailer, 8);
    uint64_t offsets_start = cursor_big(&trailer, 8);
    plist->offsets = text_after(bytes, (size_t)MIN(offsets_start, bytes.size));
    if (plist->offset_size - 1 >= 8 || plist->reference_size - 1 >= 8)
        return false;
    plist->objects = plist_get(plist, value_at(plist, top), "$objects");
    return plist->objects.type == PLIST_ARRAY;
}
