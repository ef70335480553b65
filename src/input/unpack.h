/* Layers that turn an input's bytes into the bytes that a reader wants. */
#ifndef PROF_UNPACK_H
#define PROF_UNPACK_H

#include "input/decompress.h"

/* Undoes gzip and zstd, turns UTF-16 into UTF-8, and drops a byte order mark. */
int input_unpack(struct input *input);

/* Counts one more layer of packing against the limit. */
int input_count_layer(struct input *input);

#endif
