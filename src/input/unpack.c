#include "input/unpack.h"

#include "base/limits.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

struct layer {
    struct source source;
    struct input packed;
    bool is_between_frames; /* here the input may end */
    union {
        z_stream zlib;
        iconv_t converter;
#ifdef HAVE_ZSTD
        ZSTD_DCtx *zstd;
#endif
    };
};

/* Puts a layer on top of the input, in place. */
static struct layer *push_layer(struct input *input, struct source source)
{
    struct layer *layer = memory_new(1, sizeof *layer);
    layer->source = source;
    layer->packed = *input;
    input_init(input, input->name, input->context, &layer->source);
    input->layers = layer->packed.layers;
    return layer;
}

static void free_layer(struct layer *layer)
{
    input_release(&layer->packed);
    free(layer);
}

static size_t read_gzip(struct source *source, struct input *input, char *into, size_t room)
{
    struct layer *layer = (struct layer *)source;
    z_stream *zlib = &layer->zlib;
    zlib->next_out = (Bytef *)into;
    zlib->avail_out = (uInt)room;
    while (zlib->avail_out == room) {
        struct text packed = text_head(input_peek(&layer->packed, 1), UINT_MAX);
        if (layer->is_between_frames && !packed.size)
            break;
        if (layer->is_between_frames && packed.at[0] == '\0') { /* padding, as gzip allows */
            input_consume(&layer->packed, 1);
            continue;
        }
        zlib->next_in = (const Bytef *)packed.at;
        zlib->avail_in = (uInt)packed.size;
        int status = inflate(zlib, Z_NO_FLUSH);
        input_consume(&layer->packed, packed.size - zlib->avail_in);
        layer->is_between_frames = status == Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(zlib);
        } else if (status == Z_BUF_ERROR) {
            input_fail(input, "the gzip data is cut short; `zcat FILE | prof` reads what is there");
            return 0;
        } else if (status != Z_OK) {
            input_fail(input, "the gzip data is damaged: %s", zlib->msg ? zlib->msg : "bad stream");
            return 0;
        }
    }
    return room - zlib->avail_out;
}

static void close_gzip(struct source *source)
{
    struct layer *layer = (struct layer *)source;
    inflateEnd(&layer->zlib);
    free_layer(layer);
}

void input_inflate(struct input *input)
{
    enum {
        EITHER_HEADER = 32
    };
    struct layer *layer = push_layer(input, (struct source){read_gzip, close_gzip});
    if (inflateInit2(&layer->zlib, MAX_WBITS + EITHER_HEADER) != Z_OK)
        memory_exhausted();
}

#ifdef HAVE_ZSTD
static size_t read_zstd(struct source *source, struct input *input, char *into, size_t room)
{
    struct layer *layer = (struct layer *)source;
    ZSTD_outBuffer out = {into, room, 0};
    while (out.pos == 0) {
        struct text packed = input_peek(&layer->packed, 1);
        if (layer->is_between_frames && !packed.size)
            break;
        ZSTD_inBuffer in = {packed.at, packed.size, 0};
        size_t status = ZSTD_decompressStream(layer->zstd, &out, &in);
        input_consume(&layer->packed, in.pos);
        layer->is_between_frames = status == 0;
        if (ZSTD_isError(status)) {
            input_fail(input, "the zstd data is damaged: %s", ZSTD_getErrorName(status));
            return 0;
        }
        if (!packed.size && !out.pos && status) {
            input_fail(input,
                       "the zstd data is cut short; `zstdcat FILE | prof` reads what is there");
            return 0;
        }
    }
    return out.pos;
}

static void close_zstd(struct source *source)
{
    struct layer *layer = (struct layer *)source;
    ZSTD_freeDCtx(layer->zstd);
    free_layer(layer);
}

static void push_zstd(struct input *input)
{
    struct layer *layer = push_layer(input, (struct source){read_zstd, close_zstd});
    layer->zstd = ZSTD_createDCtx();
    if (!layer->zstd)
        memory_exhausted();
    /* `zstd --long` writes windows that the library refuses by default. */
    ZSTD_DCtx_setParameter(layer->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
}
#else
static void push_zstd(struct input *input)
{
    input_fail(input, "this prof was built without libzstd (package libzstd-dev); "
                      "`zstdcat FILE | prof` reads the file");
}
#endif

static size_t read_utf16(struct source *source, struct input *input, char *into, size_t room)
{
    enum {
        LONGEST_CHARACTER = 4
    };
    struct layer *layer = (struct layer *)source;
    struct text units = input_peek(&layer->packed, LONGEST_CHARACTER);
    if (!units.size)
        return 0;
    char *from = (char *)units.at;
    size_t left = units.size;
    size_t room_left = room;
    iconv(layer->converter, &from, &left, &into, &room_left);
    input_consume(&layer->packed, units.size - left);
    if (room_left == room)
        input_fail(input, "the UTF-16 text is damaged or cut short");
    return room - room_left;
}

static void close_utf16(struct source *source)
{
    struct layer *layer = (struct layer *)source;
    iconv_close(layer->converter);
    free_layer(layer);
}

static void push_utf16(struct input *input, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        input_fail(input, "cannot convert %s: %s", encoding, strerror(errno));
    else
        push_layer(input, (struct source){read_utf16, close_utf16})->converter = converter;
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
            push_zstd(input);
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
