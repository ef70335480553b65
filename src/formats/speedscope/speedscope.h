#ifndef PROF_SPEEDSCOPE_H
#define PROF_SPEEDSCOPE_H

#include "formats/format.h"

/* Of the keys that prof adds, which prof-speedscope(5) describes. */
#define SPEEDSCOPE_VERSION 1

int speedscope_read(struct reader *reader);
int speedscope_write(struct writer *writer);

#endif
