#include "input/input.h"

#include "base/limits.h"
#include "input/ahead.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Small enough that a reader finds the bytes still in the processor's cache. */
#define READ_BYTES ((size_t)256 << 10)

/* Past this, a pipe is worth a thread. */
#define LONG_PIPE_BYTES ((size_t)1 << 20)

void input_init(struct input *input, const char *name, struct input_context context,
                struct source *source)
{
    *input = (struct input){.name = name, .context = context, .source = source, .descriptor = -1};
}

void input_release(struct input *input)
{
    if (input->ahead)
        ahead_stop(input->ahead);
    input->ahead = NULL;
    if (input->source)
        input->source->close(input->source);
    input->source = NULL;
    buffer_release(&input->window);
}

int input_fail(struct input *input, const char *format, ...)
{
    char fault[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return error_set(input->context.error, "%s: %s", input->name, fault);
}

static size_t held_size(const struct input *input)
{
    return input->window.size - input->start;
}

static void drop_consumed(struct input *input)
{
    if (!input->start)
        return;
    input->window.size -= input->start;
    memmove(input->window.at, input->window.at + input->start, input->window.size);
    input->start = 0;
}

/* Where little is left of the window, that moves in front of the chunk, which takes its place. */
static void add_chunk(struct input *input, struct buffer *chunk)
{
    struct text left = text_after(buffer_text(&input->window), input->start);
    if (left.size > AHEAD_HEADROOM) {
        drop_consumed(input);
        buffer_add(&input->window, text_after(buffer_text(chunk), AHEAD_HEADROOM));
        return;
    }
    input->start = AHEAD_HEADROOM - left.size;
    memcpy(chunk->at + input->start, left.at, left.size);
    struct buffer used = input->window;
    input->window = *chunk;
    *chunk = used;
}

static void read_more(struct input *input)
{
    if (input->wants_ahead && input->offset >= LONG_PIPE_BYTES) {
        input->wants_ahead = false;
        input->ahead = ahead_start(input);
    }
    if (input->ahead) {
        add_chunk(input, ahead_next(input->ahead, input));
        return;
    }
    drop_consumed(input);
    char *room = buffer_room(&input->window, READ_BYTES);
    input->window.size += input->source->read(input->source, input, room, READ_BYTES);
}

static void fill(struct input *input, size_t wanted)
{
    const struct input_context *context = &input->context;
    while (held_size(input) < wanted && !input->at_end) {
        size_t before = held_size(input);
        if (before > context->max_held_bytes)
            input_fail(input,
                       "more than %" PRIu64 " bytes would have to be held in memory; "
                       "--max-input raises this limit",
                       context->max_held_bytes);
        if (!context->error->failed && !(context->stop && context->stop->failed))
            read_more(input);
        input->at_end = held_size(input) == before;
    }
}

struct text input_peek(struct input *input, size_t wanted)
{
    if (held_size(input) < wanted && !input->at_end)
        fill(input, wanted);
    return text_after(buffer_text(&input->window), input->start);
}

bool input_take(struct input *input, size_t size, struct text *bytes)
{
    *bytes = text_head(input_peek(input, size), size);
    if (bytes->size < size)
        return false;
    input_consume(input, size);
    return true;
}

bool input_skip(struct input *input, uint64_t size)
{
    while (size) {
        size_t held = input_peek(input, 1).size;
        if (!held)
            return false;
        input_consume(input, (size_t)MIN(held, size));
        size -= MIN(held, size);
    }
    return true;
}

bool input_line(struct input *input, struct text *line)
{
    struct text held;
    size_t size = 0;
    do {
        held = input_peek(input, size + 1);
        size_t end = text_find_byte(text_after(held, size), '\n');
        if (end != NOT_FOUND || size == held.size) {
            size += end != NOT_FOUND ? end : 0;
            break;
        }
        size = held.size;
    } while (size <= MAX_LINE_BYTES);
    if (size > MAX_LINE_BYTES) {
        input_fail(input, "line %" PRIu64 " is longer than the limit of 64 MiB", input->line + 1);
        return false;
    }
    if (!held.size)
        return false;
    input_consume(input, MIN(size + 1, held.size));
    input->line++;
    *line = text_head(held, size);
    text_drop_suffix(line, "\r");
    return true;
}
