/* What bcc's memleak and mallocstacks print: a number of bytes, and then its stack. */
#ifndef PROF_BCC_ALLOCATIONS_H
#define PROF_BCC_ALLOCATIONS_H

#include "reader/reader.h"

/* Whether the start of a text has a report of theirs. */
bool bcc_has_allocations(struct text head);

int bcc_read_allocations(struct reader *reader);

#endif
