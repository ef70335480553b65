/* The layers that undo gzip and zstd, on a thread beside the reader if the context allows one. */
#ifndef PROF_DECOMPRESS_H
#define PROF_DECOMPRESS_H

#include "input/input.h"

/* From here on, the input gives what its gzip or zlib stream holds. */
void input_inflate(struct input *input);

/* The same for zstd frames. */
void input_unzstd(struct input *input);

#endif
