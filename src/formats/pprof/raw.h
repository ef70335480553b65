/* The text of `go tool pprof -raw`, encoded as the message that it was printed from. */
#ifndef PROF_PPROF_RAW_H
#define PROF_PPROF_RAW_H

#include "reader/reader.h"

bool pprof_is_raw(struct text head);

/* Consumes the reader's input. */
int pprof_encode_raw(struct reader *reader, struct buffer *message);

#endif
