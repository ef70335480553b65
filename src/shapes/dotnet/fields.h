/* Strings and times, as both EventPipe and Windows write them in events. */
#ifndef PROF_DOTNET_FIELDS_H
#define PROF_DOTNET_FIELDS_H

#include "base/buffer.h"
#include "parse/cursor.h"

/* Takes NUL-ended UTF-16, as events hold their strings, and appends it as UTF-8. */
void cursor_wide_string(struct cursor *cursor, struct buffer *out);

/* Nanoseconds from `start` to `ticks`, clamped. The frequency must be above zero. */
int64_t ticks_to_ns(uint64_t ticks, uint64_t start, uint64_t ticks_per_second);

#endif
