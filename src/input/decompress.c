/*
 * The worker thread only computes: from bytes that have been peeked to a buffer of its own. Reading
 * and every message stay with the reader's thread, so the worker never blocks and shares nothing.
 */
#include "input/decompress.h"

#include "base/worker.h"
#include "input/gzip_check.h"
#include "input/layer.h"
#include "parse/cursor.h"

#include <limits.h>
#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

/* What the worker makes in one go. An input that is smaller than this gets no thread. */
#define BATCH_BYTES ((size_t)2 << 20)
#define PACKED_BATCH_BYTES ((size_t)256 << 10)

/* One stretch of decompressing, which goes on until either side is used up. */
struct step {
    struct text packed; /* empty only at the input's end */
    size_t used;
    char *into;
    size_t room, made;
};

struct decompressor {
    struct source source;
    struct input packed;
    const char *name, *cat; /* of the compression, and of its program that reads cut data */
    void (*decode)(struct decompressor *decompressor, struct step *step);
    union {
        z_stream zlib;
#ifdef HAVE_ZSTD
        ZSTD_DCtx *zstd;
#endif
    };
    struct gzip_check check;
    bool is_between_frames; /* here the input may end */
    const char *damage;     /* in the library's words */
    bool is_done;

    uint64_t made_bytes;
    struct worker worker;
    struct step step;
    bool has_step; /* the worker has it, and with it the fields from the union to `damage` */
    struct buffer coming, ready;
    size_t taken; /* of what is ready */
};

static void *run_step(void *argument)
{
    struct decompressor *decompressor = argument;
    decompressor->decode(decompressor, &decompressor->step);
    return NULL;
}

static void start_step(struct decompressor *decompressor, char *into, size_t room, bool is_ahead)
{
    struct input *packed = &decompressor->packed;
    size_t wanted = is_ahead ? (size_t)MIN(PACKED_BATCH_BYTES, packed->context.max_held_bytes) : 1;
    decompressor->step =
        (struct step){.packed = text_head(input_peek(packed, wanted), UINT_MAX), .room = room};
    decompressor->step.into = into;
    decompressor->has_step = true;
    worker_start(&decompressor->worker, run_step, decompressor, is_ahead);
}

/* Returns how many bytes it made. */
static size_t finish_step(struct decompressor *decompressor)
{
    const struct step *step = &decompressor->step;
    worker_wait(&decompressor->worker);
    decompressor->has_step = false;
    input_consume(&decompressor->packed, step->used);
    decompressor->made_bytes += step->made;
    decompressor->is_done = decompressor->damage || (!step->packed.size && !step->made);
    return step->made;
}

static void start_batch(struct decompressor *decompressor)
{
    decompressor->coming.size = 0;
    start_step(decompressor, buffer_room(&decompressor->coming, BATCH_BYTES), BATCH_BYTES, true);
}

/* Makes the coming batch the ready one, and starts the next. */
static void swap_batches(struct decompressor *decompressor)
{
    if (!decompressor->has_step)
        start_batch(decompressor);
    size_t made = finish_step(decompressor);
    struct buffer spent = decompressor->ready;
    decompressor->ready = decompressor->coming;
    decompressor->ready.size = made;
    decompressor->coming = spent;
    decompressor->taken = 0;
    if (!decompressor->is_done)
        start_batch(decompressor);
}

static size_t read_decompressed(struct source *source, struct input *input, char *into, size_t room)
{
    struct decompressor *decompressor = (struct decompressor *)source;
    while (decompressor->taken == decompressor->ready.size && !decompressor->is_done) {
        if (input->context.may_use_thread && decompressor->made_bytes >= BATCH_BYTES) {
            swap_batches(decompressor);
            continue;
        }
        start_step(decompressor, into, room, false);
        if (finish_step(decompressor))
            return decompressor->step.made;
    }
    struct text ready =
        text_head(text_after(buffer_text(&decompressor->ready), decompressor->taken), room);
    decompressor->taken += ready.size;
    if (ready.size)
        memcpy(into, ready.at, ready.size);
    else if (decompressor->damage)
        input_fail(input, "the %s data is damaged: %s", decompressor->name, decompressor->damage);
    else if (!decompressor->is_between_frames)
        input_fail(input, "the %s data is cut short; `%s FILE | prof` reads what is there",
                   decompressor->name, decompressor->cat);
    return ready.size;
}

static struct decompressor *push_decompressor(struct input *input, struct decompressor settings)
{
    struct decompressor *decompressor = memory_new(1, sizeof *decompressor);
    *decompressor = settings;
    input_push_layer(input, &decompressor->source, &decompressor->packed);
    return decompressor;
}

static void free_decompressor(struct decompressor *decompressor)
{
    input_release(&decompressor->packed);
    buffer_release(&decompressor->coming);
    buffer_release(&decompressor->ready);
    free(decompressor);
}

static void decode_gzip(struct decompressor *decompressor, struct step *step)
{
    z_stream *zlib = &decompressor->zlib;
    zlib->next_in = (const Bytef *)step->packed.at;
    zlib->avail_in = (uInt)step->packed.size;
    zlib->next_out = (Bytef *)step->into;
    zlib->avail_out = (uInt)step->room;
    for (int status = Z_STREAM_END; status == Z_STREAM_END && zlib->avail_out;) {
        if (decompressor->is_between_frames) {
            for (; zlib->avail_in && !*zlib->next_in; zlib->avail_in--) /* gzip allows padding */
                zlib->next_in++;
            if (!zlib->avail_in)
                break;
            inflateReset(zlib);
        }
        status = gzip_check_inflate(&decompressor->check, zlib);
        decompressor->is_between_frames = status == Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            decompressor->damage = zlib->msg ? zlib->msg : zError(status);
    }
    step->used = step->packed.size - zlib->avail_in;
    step->made = step->room - zlib->avail_out;
}

static void close_gzip(struct source *source)
{
    struct decompressor *decompressor = (struct decompressor *)source;
    worker_wait(&decompressor->worker);
    inflateEnd(&decompressor->zlib);
    free_decompressor(decompressor);
}

#ifdef HAVE_LIBDEFLATE
/*
 * libdeflate is three times as quick as zlib, but needs all of its input and output at once. That
 * suits a fleet's small files. Whatever it does not read to the end is left to zlib.
 */
static void inflate_small_file(struct decompressor *decompressor)
{
    struct input *packed = &decompressor->packed;
    uint64_t size = packed->file_end - packed->file_start - packed->offset;
    if (packed->descriptor < 0 || size > MIN(PACKED_BATCH_BYTES, packed->context.max_held_bytes))
        return;
    struct text bytes = input_peek(packed, (size_t)size);
    struct cursor trailer = cursor_over(text_after(bytes, bytes.size - sizeof(uint32_t)));
    size_t room = cursor_u32(&trailer);
    struct libdeflate_decompressor *state =
        room && room <= BATCH_BYTES ? libdeflate_alloc_decompressor() : NULL;
    size_t used;
    if (state &&
        libdeflate_gzip_decompress_ex(state, bytes.at, bytes.size,
                                      buffer_room(&decompressor->ready, room), room, &used,
                                      NULL) == LIBDEFLATE_SUCCESS &&
        used == size) {
        input_consume(packed, used);
        decompressor->ready.size = room;
        decompressor->is_done = decompressor->is_between_frames = true;
    }
    libdeflate_free_decompressor(state);
}
#endif

void input_inflate(struct input *input)
{
    enum {
        EITHER_HEADER = 32
    };
    struct decompressor *decompressor =
        push_decompressor(input, (struct decompressor){.source = {read_decompressed, close_gzip},
                                                       .name = "gzip",
                                                       .cat = "zcat",
                                                       .decode = decode_gzip});
    if (inflateInit2(&decompressor->zlib, MAX_WBITS + EITHER_HEADER) != Z_OK)
        memory_exhausted();
#ifdef HAVE_LIBDEFLATE
    inflate_small_file(decompressor);
#endif
}

#ifdef HAVE_ZSTD
static void decode_zstd(struct decompressor *decompressor, struct step *step)
{
    ZSTD_inBuffer in = {step->packed.at, step->packed.size, 0};
    ZSTD_outBuffer out = {step->into, step->room, 0};
    if (decompressor->is_between_frames && !in.size)
        return;
    do {
        size_t status = ZSTD_decompressStream(decompressor->zstd, &out, &in);
        decompressor->is_between_frames = status == 0;
        if (ZSTD_isError(status))
            decompressor->damage = ZSTD_getErrorName(status);
    } while (!decompressor->damage && in.pos < in.size && out.pos < out.size);
    step->used = in.pos;
    step->made = out.pos;
}

static void close_zstd(struct source *source)
{
    struct decompressor *decompressor = (struct decompressor *)source;
    worker_wait(&decompressor->worker);
    ZSTD_freeDCtx(decompressor->zstd);
    free_decompressor(decompressor);
}

void input_unzstd(struct input *input)
{
    struct decompressor *decompressor =
        push_decompressor(input, (struct decompressor){.source = {read_decompressed, close_zstd},
                                                       .name = "zstd",
                                                       .cat = "zstdcat",
                                                       .decode = decode_zstd});
    decompressor->zstd = ZSTD_createDCtx();
    if (!decompressor->zstd)
        memory_exhausted();
    /* `zstd --long` writes windows that the library refuses by default. */
    ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
}
#else
void input_unzstd(struct input *input)
{
    input_fail(input, "this prof was built without libzstd (package libzstd-dev); "
                      "`zstdcat FILE | prof` reads the file");
}
#endif
