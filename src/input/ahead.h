/* Reads a pipe on a thread of its own, so that the kernel's copying overlaps with parsing. */
#ifndef PROF_AHEAD_H
#define PROF_AHEAD_H

#include "input/input.h"

/* A chunk's bytes start after this much room, for what is left of the chunk before. */
#define AHEAD_HEADROOM ((size_t)32 << 10)

/* Borrows the input's source until ahead_stop. NULL if no thread can be had. */
struct ahead *ahead_start(const struct input *input);
void ahead_stop(struct ahead *ahead);

/*
 * The next chunk, which has no bytes at the end of the input or after setting its error. Until the
 * next call, the caller may swap it for a buffer of its own.
 */
struct buffer *ahead_next(struct ahead *ahead, struct input *input);

#endif
