#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

struct text buffer_set(struct buffer *buffer, struct text text)
{
    buffer->size = 0;
    buffer_add(buffer, text);
    return buffer_text(buffer);
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->at;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 256;;) {
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buffer_room(buffer, room), room, format, arguments);
        va_end(arguments);
        if (size < 0)
            memory_exhausted();
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

void buffer_repeat(struct buffer *buffer, char byte, size_t times)
{
    memset(buffer_room(buffer, times), byte, times);
    buffer->size += times;
}

void buffer_release(struct buffer *buffer)
{
    free(buffer->at);
    *buffer = (struct buffer){0};
}
