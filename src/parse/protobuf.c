#include "parse/protobuf.h"

/* A key and a varint. */
#define LONGEST_PREFIX 20

/* Reads up to the payload, and gives the payload's size. */
static inline uint64_t read_prefix(struct cursor *message, struct field *field)
{
    uint64_t key = cursor_varint(message);
    *field = (struct field){.number = (uint32_t)(key >> 3), .type = (enum wire_type)(key & 7)};
    if (!field->number || key >> 32)
        return cursor_fail(message);
    struct cursor ahead = *message;
    switch (field->type) {
    case WIRE_VARINT:
        field->value = cursor_varint(&ahead);
        break;
    case WIRE_FIXED64:
        field->value = cursor_u64(&ahead);
        break;
    case WIRE_FIXED32:
        field->value = cursor_u32(&ahead);
        break;
    case WIRE_BYTES:
        return cursor_varint(message);
    default:
        return cursor_fail(message);
    }
    return ahead.failed ? cursor_fail(message) : message->rest.size - ahead.rest.size;
}

bool protobuf_next_slowly(struct cursor *message, struct field *field)
{
    if (!message->rest.size)
        return false;
    uint64_t size = read_prefix(message, field);
    field->bytes = cursor_bytes(message, size);
    return !message->failed;
}

bool protobuf_find(struct cursor *message, uint32_t number, struct field *field)
{
    while (protobuf_next(message, field))
        if (field->number == number)
            return true;
    return false;
}

bool protobuf_unpack(struct text message, struct field *fields, size_t count)
{
    memset(fields, 0, count * sizeof *fields);
    struct cursor rest = cursor_over(message);
    for (struct field field; protobuf_next(&rest, &field);)
        if (field.number < count)
            fields[field.number] = field;
    return !rest.failed;
}

bool protobuf_unpack_values(struct text message, uint64_t *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    struct cursor rest = cursor_over(message);
    for (struct field field; protobuf_next(&rest, &field);)
        if (field.number < count)
            values[field.number] = field.value;
    return !rest.failed;
}

enum protobuf_step protobuf_read(struct input *input, struct field *field)
{
    struct text held = input_peek(input, LONGEST_PREFIX);
    if (!held.size)
        return PROTOBUF_END;
    struct cursor message = cursor_over(held);
    uint64_t size = read_prefix(&message, field);
    if (message.failed)
        return held.size < LONGEST_PREFIX ? PROTOBUF_CUT_SHORT : PROTOBUF_MALFORMED;
    size_t prefix = held.size - message.rest.size;
    if (size > SIZE_MAX - prefix)
        return PROTOBUF_MALFORMED;
    if (!input_take(input, prefix + (size_t)size, &held))
        return PROTOBUF_CUT_SHORT;
    field->bytes = text_after(held, prefix);
    return PROTOBUF_FIELD;
}

void protobuf_add_varint(struct buffer *out, uint32_t number, uint64_t value)
{
    if (value)
        protobuf_add_present(out, number, value);
}

void protobuf_add_fixed64(struct buffer *out, uint32_t number, uint64_t value)
{
    buffer_add_varint(out, (uint64_t)number << 3 | WIRE_FIXED64);
    protobuf_add_word(out, value);
}

void protobuf_add_word(struct buffer *out, uint64_t value)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        buffer_add_byte(out, (char)(value >> shift));
}

void protobuf_add_present(struct buffer *out, uint32_t number, uint64_t value)
{
    buffer_add_varint(out, (uint64_t)number << 3 | WIRE_VARINT);
    buffer_add_varint(out, value);
}

void protobuf_add_bytes(struct buffer *out, uint32_t number, struct text bytes)
{
    buffer_add_varint(out, (uint64_t)number << 3 | WIRE_BYTES);
    buffer_add_varint(out, bytes.size);
    buffer_add(out, bytes);
}
