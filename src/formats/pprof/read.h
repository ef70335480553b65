#ifndef PROF_PPROF_READ_H
#define PROF_PPROF_READ_H

#include "reader/reader.h"

/* Reads a whole Profile message. */
int pprof_read(struct reader *reader, struct text message);

#endif
