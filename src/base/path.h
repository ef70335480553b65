/* The ends of paths, which stay the same when a program moves. Parts lie between / or \. */
#ifndef PROF_PATH_H
#define PROF_PATH_H

#include "base/text.h"

/* The last `count` parts, or the whole path if it has no more. */
struct text path_last_parts(struct text path, size_t count);

/* How many parts at their ends two paths have in common. */
size_t path_shared_parts(struct text a, struct text b);

/* An order in which paths with the same end stand together: negative, zero or positive. */
int path_compare_ends(struct text a, struct text b);

#endif
