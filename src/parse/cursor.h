/*
 * Bounds-checked reading of binary data. A read past the end gives zeros and sets `failed`, which
 * stays set, so a caller can read a whole record and check once.
 */
#ifndef PROF_CURSOR_H
#define PROF_CURSOR_H

#include "base/text.h"

struct cursor {
    struct text rest;
    bool failed;
};

static inline struct cursor cursor_over(struct text bytes)
{
    return (struct cursor){bytes, false};
}

/* Returns 0, for a reading function to end with. */
static inline uint64_t cursor_fail(struct cursor *cursor)
{
    *cursor = (struct cursor){{0}, true};
    return 0;
}

static inline struct text cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->rest.size) {
        cursor_fail(cursor);
        return cursor->rest;
    }
    struct text bytes = text_head(cursor->rest, (size_t)size);
    cursor->rest = text_after(cursor->rest, (size_t)size);
    return bytes;
}

/* An unsigned integer of up to 8 bytes, little-endian or big-endian. */
static inline uint64_t cursor_little(struct cursor *cursor, size_t size)
{
    struct text bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;
    if (bytes.size == size && size)
        memcpy(&value, bytes.at, size);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap64(value);
}

static inline uint64_t cursor_big(struct cursor *cursor, size_t size)
{
    return size ? __builtin_bswap64(cursor_little(cursor, size)) >> (64 - 8 * size) : 0;
}

/* Little-endian. */
static inline uint8_t cursor_u8(struct cursor *cursor)
{
    return (uint8_t)cursor_little(cursor, 1);
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    return (uint16_t)cursor_little(cursor, 2);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_little(cursor, 4);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    return cursor_little(cursor, 8);
}

/* Unsigned LEB128, of up to ten bytes. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (size_t i = 0; i < cursor->rest.size && i < 10; i++) {
        uint8_t byte = (uint8_t)cursor->rest.at[i];
        value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            cursor->rest.at += i + 1;
            cursor->rest.size -= i + 1;
            return value;
        }
    }
    return cursor_fail(cursor);
}

/* Up to a NUL, which is consumed too. */
static inline struct text cursor_string(struct cursor *cursor)
{
    struct text string = cursor_bytes(cursor, text_find_byte(cursor->rest, '\0'));
    cursor_bytes(cursor, 1);
    return string;
}

/* A count from the data, or 0 and a failure if that many items cannot be in what is left. */
static inline size_t cursor_check_count(struct cursor *cursor, uint64_t count, size_t least_size)
{
    return (size_t)(count <= cursor->rest.size / least_size ? count : cursor_fail(cursor));
}

#endif
