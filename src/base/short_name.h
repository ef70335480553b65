/* Shorter names that still say which function it is. */
#ifndef PROF_SHORT_NAME_H
#define PROF_SHORT_NAME_H

#include "base/buffer.h"

/*
 * Appends the name without template arguments, the folders of paths, and packages:
 * "std::vector<…>::push_back", "http.(*Client).Do", "HashMap.get".
 */
void short_name_add(struct buffer *out, struct text name);

/*
 * Appends as much of a name as fits 2 or more columns. After the above it drops the outer
 * qualifiers, and only then the end of the function's own name.
 */
void short_name_fit(struct buffer *out, struct text name, size_t columns);

#endif
