/* The inner loops of the big text readers, 16 bytes a step with SSE2 or NEON. */
#ifndef PROF_SCAN_H
#define PROF_SCAN_H

#include "base/text.h"

/*
 * The size of the first line together with the indented lines after it, and how many lines that
 * is. NOT_FOUND if the text ends before a line that is not indented starts.
 */
size_t scan_indented_lines(struct text text, size_t *lines);

/* How many bytes two texts share at their starts, or at their ends. */
size_t scan_shared_start(struct text a, struct text b);
size_t scan_shared_end(struct text a, struct text b);

#endif
