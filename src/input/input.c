#include "input/input.h"

#include "base/limits.h"

#include <stdarg.h>
#include <stdio.h>

#if defined __SANITIZE_ADDRESS__
#define HAS_ADDRESS_SANITIZER true
#elif defined __has_feature
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_ADDRESS_SANITIZER false
#endif

void input_init(struct input *input, const char *name, struct input_context context,
                struct source *source)
{
    *input = (struct input){.name = name, .context = context, .source = source, .descriptor = -1};
}

void input_release(struct input *input)
{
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

static void fill(struct input *input, size_t wanted)
{
    struct buffer *window = &input->window;
    const struct input_context *context = &input->context;
    size_t room = input_window_bytes(input);
    if (input->start) {
        window->size -= input->start;
        memmove(window->at, window->at + input->start, window->size);
        input->start = 0;
    }
    while (window->size < wanted && !input->at_end) {
        input_check_held(input, window->size);
        size_t size = 0;
        if (!context->error->failed && !(context->stop && context->stop->failed))
            size = input->source->read(input->source, input, buffer_room(window, room), room);
        window->size += size;
        input->at_end = size == 0;
    }
}

/*
 * A peek moves the window only now and then, so code that keeps peeked bytes too long works on most
 * inputs. Under AddressSanitizer each peek that asks for more than earlier ones did moves it, which
 * makes that mistake fail at once. The budget keeps large inputs quick.
 */
static void move_window_on_purpose(struct input *input, size_t wanted)
{
    const uint64_t budget = (uint64_t)128 << 20;
    struct buffer *window = &input->window;
    uint64_t end = input->offset + MIN(wanted, UINT64_MAX - input->offset);
    if (end <= input->asked_end || input->moved_bytes > budget)
        return;
    input->asked_end = end;
    input->moved_bytes += window->size - input->start + 1024;
    struct text held = text_after(buffer_text(window), input->start);
    struct buffer moved = {memory_new(held.size + 1, 1), 0, held.size + 1};
    buffer_add(&moved, held);
    buffer_release(window);
    *window = moved;
    input->start = 0;
}

struct text input_peek(struct input *input, size_t wanted)
{
    if (HAS_ADDRESS_SANITIZER)
        move_window_on_purpose(input, wanted);
    if (input->window.size - input->start < wanted && !input->at_end)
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

/* `line` is all that follows the input's last LF. */
static bool skips_cut_line(const struct input *input, struct text line)
{
    if (!input->context.has_cut_line || !line.size || text_last(line) == '\r')
        return false;
    *input->context.has_cut_line = true;
    return true;
}

struct text input_peek_all_lines(struct input *input)
{
    struct text all = input_peek_all(input);
    size_t last_break = text_find_last(all, "\n");
    size_t size = last_break == NOT_FOUND ? 0 : last_break + 1;
    return skips_cut_line(input, text_after(all, size)) ? text_head(all, size) : all;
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
    if (size == held.size && skips_cut_line(input, held))
        return false;
    input->line++;
    *line = text_head(held, size);
    text_drop_suffix(line, "\r");
    return true;
}
