#include "input/unpack.h"

#include "base/limits.h"
#include "input/layer.h"

#include <errno.h>
#include <iconv.h>

struct utf16 {
    struct source source;
    struct input units;
    iconv_t converter;
};

static size_t read_utf16(struct source *source, struct input *input, char *into, size_t room)
{
    enum {
        LONGEST_CHARACTER = 4
    };
    struct utf16 *layer = (struct utf16 *)source;
    struct text units = input_peek(&layer->units, LONGEST_CHARACTER);
    if (!units.size)
        return 0;
    char *from = (char *)units.at;
    size_t left = units.size;
    size_t room_left = room;
    iconv(layer->converter, &from, &left, &into, &room_left);
    input_consume(&layer->units, units.size - left);
    if (room_left == room)
        input_fail(input, "the UTF-16 text is damaged or cut short");
    return room - room_left;
}

static void close_utf16(struct source *source)
{
    struct utf16 *layer = (struct utf16 *)source;
    iconv_close(layer->converter);
    input_release(&layer->units);
    free(layer);
}

static void push_utf16(struct input *input, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        input_fail(input, "cannot convert %s: %s", encoding, strerror(errno));
        return;
    }
    struct utf16 *layer = memory_new(1, sizeof *layer);
    *layer = (struct utf16){.source = {read_utf16, close_utf16}, .converter = converter};
    input_push_layer(input, &layer->source, &layer->units);
}

/* pzstd starts with a frame that is there to be skipped. */
static bool is_zstd(struct text head)
{
    return text_starts(head, "\x28\xb5\x2f\xfd") ||
           ((text_first(head) & 0xf0) == 0x50 && text_starts(text_after(head, 1), "\x2a\x4d\x18"));
}

int input_count_layer(struct input *input)
{
    if (++input->layers > MAX_PACKING_LAYERS)
        return input_fail(input, "it is packed more than the limit of %d times over",
                          MAX_PACKING_LAYERS);
    return 0;
}

int input_unpack(struct input *input)
{
    struct text head = input_peek(input, 4);
    while (text_starts(head, "\x1f\x8b") || is_zstd(head)) {
        if (is_zstd(head))
            input_unzstd(input);
        else
            input_inflate(input);
        if (input_count_layer(input) != 0 || input->context.error->failed)
            return -1;
        head = input_peek(input, 4);
    }
    if (text_starts(head, "\xff\xfe") || text_starts(head, "\xfe\xff"))
        push_utf16(input, head.at[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
    if (text_starts(input_peek(input, 3), "\xef\xbb\xbf"))
        input_consume(input, 3);
    return input->context.error->failed ? -1 : 0;
}
