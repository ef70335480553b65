#ifndef PROF_AUSTIN_MOJO_H
#define PROF_AUSTIN_MOJO_H

#include "reader/reader.h"

bool mojo_has_magic(struct text head);
int mojo_read(struct reader *reader);

#endif
