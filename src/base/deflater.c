/*
 * Each piece is deflated on its own, with the end of the data before it as its dictionary, and is
 * padded to a whole byte. Joined, the pieces are one ordinary stream (RFC 1950, 1951 and 1952).
 */
#include "base/deflater.h"

#include "base/worker.h"

#define ZLIB_CONST
#include <zlib.h>

#define PIECE_BYTES ((size_t)256 << 10)
#define DICTIONARY_BYTES ((size_t)1 << MAX_WBITS)
#define MEMORY_LEVEL 8 /* zlib's default */
#define MOST_JOBS 64

struct piece {
    const struct deflater *deflater;
    struct worker worker;
    struct buffer plain; /* the dictionary, then the piece's own bytes */
    size_t dictionary_bytes;
    bool only_runs, is_last;
    struct buffer packed; /* empty once it has been written */
    uLong checksum;
};

struct deflater {
    struct buffer *out;
    enum deflater_framing framing;
    int level;
    uLong checksum; /* of what has been written */
    uint32_t size;  /* likewise, modulo 2^32 as gzip stores it */
    bool may_use_threads;
    size_t filling; /* the piece that takes input; the one after it is the oldest */
    size_t piece_count;
    struct piece pieces[];
};

static struct text own_bytes(const struct piece *piece)
{
    return text_after(buffer_text(&piece->plain), piece->dictionary_bytes);
}

static void *deflate_piece(void *argument)
{
    struct piece *piece = argument;
    struct text bytes = own_bytes(piece);
    z_stream zlib = {.next_in = (const Bytef *)bytes.at, .avail_in = (uInt)bytes.size};
    piece->checksum = piece->deflater->framing == DEFLATER_GZIP
                          ? crc32(0, zlib.next_in, zlib.avail_in)
                          : adler32(1, zlib.next_in, zlib.avail_in);
    if (deflateInit2(&zlib, piece->deflater->level, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     piece->only_runs ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    if (piece->dictionary_bytes)
        deflateSetDictionary(&zlib, (const Bytef *)piece->plain.at, (uInt)piece->dictionary_bytes);
    do {
        uInt room = (uInt)deflateBound(&zlib, bytes.size);
        zlib.next_out = (Bytef *)buffer_room(&piece->packed, room);
        zlib.avail_out = room;
        deflate(&zlib, piece->is_last ? Z_FINISH : Z_SYNC_FLUSH);
        piece->packed.size += room - zlib.avail_out;
    } while (!zlib.avail_out);
    deflateEnd(&zlib);
    return NULL;
}

/* Does nothing for a piece that has not been started. */
static void write_piece(struct deflater *deflater, struct piece *piece)
{
    worker_wait(&piece->worker);
    if (!piece->packed.size)
        return;
    buffer_add(deflater->out, buffer_text(&piece->packed));
    piece->packed.size = 0;
    z_off_t size = (z_off_t)own_bytes(piece).size;
    deflater->checksum = deflater->framing == DEFLATER_GZIP
                             ? crc32_combine(deflater->checksum, piece->checksum, size)
                             : adler32_combine(deflater->checksum, piece->checksum, size);
    deflater->size += (uint32_t)size;
}

static void start_next_piece(struct deflater *deflater)
{
    struct piece *full = &deflater->pieces[deflater->filling];
    deflater->filling = (deflater->filling + 1) % deflater->piece_count;
    struct piece *next = &deflater->pieces[deflater->filling];
    write_piece(deflater, next);
    next->only_runs = full->only_runs;
    next->dictionary_bytes = MIN(full->plain.size, DICTIONARY_BYTES);
    buffer_set(&next->plain,
               text_after(buffer_text(&full->plain), full->plain.size - next->dictionary_bytes));
    worker_start(&full->worker, deflate_piece, full, deflater->may_use_threads);
}

struct deflater *deflater_new(struct buffer *out, enum deflater_framing framing, int level,
                              int64_t jobs)
{
    size_t count = (size_t)MIN(MAX(jobs, 1), MOST_JOBS) + 1;
    struct deflater *deflater = memory_new(1, sizeof *deflater + count * sizeof(struct piece));
    *deflater = (struct deflater){.out = out,
                                  .framing = framing,
                                  .level = level,
                                  .checksum = framing == DEFLATER_GZIP ? 0 : 1,
                                  .may_use_threads = jobs > 1,
                                  .piece_count = count};
    for (size_t i = 0; i < count; i++)
        deflater->pieces[i].deflater = deflater;
    /* gzip: deflate, with no name and no time, from Unix. zlib: deflate with a window of 32 KiB. */
    buffer_add(out,
               framing == DEFLATER_GZIP ? TEXT("\x1f\x8b\x08\0\0\0\0\0\0\x03") : TEXT("\x78\x9c"));
    return deflater;
}

void deflater_add(struct deflater *deflater, struct text bytes)
{
    while (bytes.size) {
        if (own_bytes(&deflater->pieces[deflater->filling]).size == PIECE_BYTES)
            start_next_piece(deflater);
        struct piece *piece = &deflater->pieces[deflater->filling];
        struct text fitting = text_head(bytes, PIECE_BYTES - own_bytes(piece).size);
        buffer_add(&piece->plain, fitting);
        bytes = text_after(bytes, fitting.size);
    }
}

void deflater_start_section(struct deflater *deflater, bool only_runs)
{
    if (own_bytes(&deflater->pieces[deflater->filling]).size)
        start_next_piece(deflater);
    deflater->pieces[deflater->filling].only_runs = only_runs;
}

static void add_word(struct buffer *out, uint32_t word, bool is_big_endian)
{
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_byte(out, (char)(word >> (is_big_endian ? 24 - shift : shift)));
}

void deflater_finish(struct deflater *deflater)
{
    struct piece *last = &deflater->pieces[deflater->filling];
    last->is_last = true;
    deflate_piece(last);
    for (size_t i = 1; i <= deflater->piece_count; i++) {
        struct piece *piece = &deflater->pieces[(deflater->filling + i) % deflater->piece_count];
        write_piece(deflater, piece);
        buffer_release(&piece->plain);
        buffer_release(&piece->packed);
    }
    add_word(deflater->out, (uint32_t)deflater->checksum, deflater->framing == DEFLATER_ZLIB);
    if (deflater->framing == DEFLATER_GZIP)
        add_word(deflater->out, deflater->size, false);
    free(deflater);
}
