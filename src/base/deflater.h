/*
 * Deflates one stream in pieces of a fixed size, side by side. The bytes do not depend on the
 * number of jobs, nor on how the input was split among calls.
 */
#ifndef PROF_DEFLATER_H
#define PROF_DEFLATER_H

#include "base/buffer.h"

enum deflater_framing {
    DEFLATER_ZLIB,
    DEFLATER_GZIP,
};

struct deflater;

/*
 * `level` is zlib's, from 1 to 9. The stream is appended to `out`, only during calls of the
 * functions here, so the caller may empty `out` between them.
 */
struct deflater *deflater_new(struct buffer *out, enum deflater_framing framing, int level,
                              int64_t jobs);

void deflater_add(struct deflater *deflater, struct text bytes);

/*
 * Says that another kind of data starts, which gets codes of its own. With `only_runs`, nothing is
 * looked for in it but repeats of one byte, which is much quicker.
 */
void deflater_start_section(struct deflater *deflater, bool only_runs);

/* Ends the stream, and frees the deflater. */
void deflater_finish(struct deflater *deflater);

#endif
