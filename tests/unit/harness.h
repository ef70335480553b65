/* Reading and writing profiles in memory, for the unit tests and the fuzz target. */
#ifndef PROF_HARNESS_H
#define PROF_HARNESS_H

#include "formats/format.h"

/* Starts the profile, which the caller releases. `step` is the most bytes that one read gives. */
struct error harness_read(struct profile *profile, struct text bytes, const char *format,
                          unsigned keep, size_t step);

/* Replaces the buffer's content. False if the writer refuses. */
bool harness_write(struct profile *profile, const char *format, bool with_metadata,
                   struct buffer *out);

bool harness_load_file(const char *path, struct buffer *out);

#endif
