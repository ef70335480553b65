/* Where growth comes from: the deepest functions that explain it, rather than all their callers. */
#ifndef PROF_CAUSES_H
#define PROF_CAUSES_H

#include "report/changes.h"

/* Fills in `causes`, from the culprits; or, without a gate, from all that has really grown. */
void causes_find(struct changes *changes);

/* Appends the functions from the root to the cause's block. A long path loses its middle. */
void causes_describe_path(const struct changes *changes, struct cause cause, size_t name_width,
                          struct buffer *out);

/* The same as a JSON list, whole. */
void causes_add_json_path(const struct changes *changes, struct cause cause, struct buffer *out);

#endif
