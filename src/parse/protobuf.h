/* The Protocol Buffers wire format: https://protobuf.dev/programming-guides/encoding/ */
#ifndef PROF_PROTOBUF_H
#define PROF_PROTOBUF_H

#include "base/buffer.h"
#include "input/input.h"
#include "parse/cursor.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
};

struct field {
    uint32_t number;
    enum wire_type type;
    uint64_t value;    /* 0 for WIRE_BYTES */
    struct text bytes; /* the payload as it lies in the message, whatever the type */
};

/* As protobuf_next, for any field. */
bool protobuf_next_slowly(struct cursor *message, struct field *field);

/* False at the end of the message, or with `failed` set where it is malformed. */
static inline bool protobuf_next(struct cursor *message, struct field *field)
{
    /* Nearly every field has a key of one byte, and then a varint: its value or its size. */
    uint8_t key = (uint8_t)text_first(message->rest);
    enum wire_type type = (enum wire_type)(key & 7);
    if (key < 8 || key >= 0x80 || (type != WIRE_VARINT && type != WIRE_BYTES))
        return message->rest.size && protobuf_next_slowly(message, field);
    const char *start = message->rest.at + 1;
    struct cursor rest = {{start, message->rest.size - 1}, message->failed};
    uint64_t number = cursor_varint(&rest);
    *field = (struct field){(uint32_t)key >> 3, type};
    if (type == WIRE_BYTES) {
        field->bytes = cursor_bytes(&rest, number);
    } else if (!rest.failed) {
        field->value = number;
        field->bytes = text_between(start, rest.rest.at);
    }
    *message = rest;
    return !rest.failed;
}

/* The same for the next field that has this number. */
bool protobuf_find(struct cursor *message, uint32_t number, struct field *field);

/*
 * Sorts a message's fields by number into `fields`: the last of each, and all zeros for one that is
 * absent. Numbers from `count` on are passed over. False if the message is malformed.
 */
bool protobuf_unpack(struct text message, struct field *fields, size_t count);

/* The same, but keeps only each field's value. */
bool protobuf_unpack_values(struct text message, uint64_t *values, size_t count);

/*
 * A repeated number's values, packed or not, for cursor_varint or cursor_u64:
 *
 *     for (struct cursor ids = protobuf_values(&field); ids.rest.size;)
 *         use(cursor_varint(&ids));
 */
static inline struct cursor protobuf_values(const struct field *field)
{
    return cursor_over(field->bytes);
}

enum protobuf_step {
    PROTOBUF_FIELD,
    PROTOBUF_END,
    PROTOBUF_CUT_SHORT,
    PROTOBUF_MALFORMED,
};

/* Consumes the next top-level field of a stream, and holds no more than that field. */
enum protobuf_step protobuf_read(struct input *input, struct field *field);

/* Leaves out a zero, as proto3 does. */
void protobuf_add_varint(struct buffer *out, uint32_t number, uint64_t value);

/* Writes a zero too. Packed values are written with protobuf_add_word. */
void protobuf_add_fixed64(struct buffer *out, uint32_t number, uint64_t value);
void protobuf_add_word(struct buffer *out, uint64_t value);

/* Writes a zero too, as a list or a choice needs. */
void protobuf_add_present(struct buffer *out, uint32_t number, uint64_t value);

/* A string, a nested message or packed numbers. */
void protobuf_add_bytes(struct buffer *out, uint32_t number, struct text bytes);

#endif
