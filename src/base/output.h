/* Buffered writing. Writers append to `pending`, and call output_drain now and then. */
#ifndef PROF_OUTPUT_H
#define PROF_OUTPUT_H

#include "base/buffer.h"

struct output {
    struct buffer pending;
    int descriptor; /* -1 keeps everything in `pending` */
    int fault;      /* the errno of the first failed write; later bytes are dropped */
    bool is_terminal;
};

void output_flush(struct output *output);

/* Writes what is pending, if that is enough to be worth a system call. */
static inline void output_drain(struct output *output)
{
    if (output->pending.size >= (size_t)128 << 10)
        output_flush(output);
}

#endif
