/*
 * Reads a large file on several threads, with the result of reading it in one pass.
 *
 * Each later part is read into a profile of its own, and merged in order. A part that meets
 * something that depends on what came before it (a message or metadata needs its line number) gives
 * up, and is read again in its turn.
 */
#ifndef PROF_PARTS_H
#define PROF_PARTS_H

#include "reader/reader.h"

struct splitter {
    /* Where a record starts in some bytes from the middle of the file, or NOT_FOUND. */
    size_t (*find_start)(struct text bytes);
    /* Reads the input to its end. The reader of a part must only look at `state`'s settings. */
    int (*read)(struct reader *reader, void *state);
    /* May be NULL. Whether what was read so far makes all that follows depend on it. */
    bool (*needs_order)(const void *state);
};

int reader_read_parts(struct reader *reader, const struct splitter *splitter, void *state);

#endif
