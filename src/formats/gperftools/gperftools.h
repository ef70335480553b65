#ifndef PROF_GPERFTOOLS_H
#define PROF_GPERFTOOLS_H

#include "reader/reader.h"

/* Both kinds of profile end with their memory map, so they are read whole. */

bool gperftools_is_cpu(struct text head);
int gperftools_read_cpu(struct reader *reader);

bool gperftools_is_heap(struct text head);
int gperftools_read_heap(struct reader *reader);

#endif
