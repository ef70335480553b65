/* Owned bytes that grow. All zeros is an empty buffer; setting `size` lower cuts it. */
#ifndef PROF_BUFFER_H
#define PROF_BUFFER_H

#include "base/memory.h"
#include "base/text.h"

struct buffer {
    char *at;
    size_t size, capacity;
};

/* Room for `more` bytes at the end. The caller fills it and raises `size`. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
    if (!buffer->at || more > buffer->capacity - buffer->size)
        buffer->at = memory_grow(buffer->at, &buffer->capacity, buffer->size + more, 1);
    return buffer->at + buffer->size;
}

/* `text` must not lie inside the buffer. */
static inline void buffer_add(struct buffer *buffer, struct text text)
{
    if (text.size)
        memcpy(buffer_room(buffer, text.size), text.at, text.size);
    buffer->size += text.size;
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_room(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

/* Unsigned LEB128, as in protobuf. */
static inline void buffer_add_varint(struct buffer *buffer, uint64_t value)
{
    char *at = buffer_room(buffer, 10);
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buffer->size = (size_t)(at - buffer->at);
}

/* Valid until the buffer next changes. */
static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->at, buffer->size};
}

/* Replaces the content, and returns it. */
struct text buffer_set(struct buffer *buffer, struct text text);

/* The content with a NUL after it. */
const char *buffer_string(struct buffer *buffer);

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_repeat(struct buffer *buffer, char byte, size_t times);
void buffer_release(struct buffer *buffer);

#endif
