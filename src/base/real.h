#ifndef PROF_REAL_H
#define PROF_REAL_H

#include "base/buffer.h"

/* Appends the IEEE double with these bits so that it reads back exactly; if not finite, as a
 * string. */
void real_format_json(struct buffer *out, uint64_t bits);

#endif
