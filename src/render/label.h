#ifndef PROF_LABEL_H
#define PROF_LABEL_H

#include "base/buffer.h"

/*
 * Appends as much of a name as fits 2 or more columns, escaped for XML. What goes first is a
 * script's location, then the package, and only then the end of the function's own name.
 */
void label_add(struct buffer *out, struct text name, size_t columns);

#endif
