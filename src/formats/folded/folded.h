/* Reading and writing folded stacks, with and without metadata. */
#ifndef PROF_FOLDED_H
#define PROF_FOLDED_H

#include "formats/format.h"

int folded_read(struct reader *reader, bool has_two_counts);
int folded_write(struct writer *writer);

#endif
