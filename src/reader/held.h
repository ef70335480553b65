/* --max-input, for what a reader keeps until the rest of its file says what it means. */
#ifndef PROF_HELD_H
#define PROF_HELD_H

#include "reader/reader.h"

#define HELD_BYTES(array) ((uint64_t)(array).count * sizeof(*(array).at))

/* Fails if the bytes are over the limit. `what` is a plural, such as "samples". */
static inline int held_check(struct reader *reader, uint64_t bytes, const char *what)
{
    uint64_t limit = reader->options->max_input_bytes;
    return bytes <= limit ? 0 : reader_fail(reader, HELD_LIMIT_REFUSAL, what, limit);
}

#endif
