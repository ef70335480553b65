/* libiberty's demanglers, held to a time and an output that grow only with the symbol's length. */
#ifndef PROF_DEMANGLE_H
#define PROF_DEMANGLE_H

#include "base/buffer.h"

/* Appends a C++ or Rust name. False, with nothing appended, if it is none or would be too large. */
bool demangle_bounded(struct buffer *out, struct text mangled);

#endif
