/* --nameattr: lines of a function's name and KEY=VALUE pairs, with tabs between them. */
#ifndef PROF_ATTRIBUTES_H
#define PROF_ATTRIBUTES_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/pool.h"

/* All zeros is no attributes. */
struct attributes {
    struct pool names;
    ARRAY(struct text) pairs; /* by name, less one */
};

int attributes_read(struct attributes *attributes, const char *path, struct error *error);
void attributes_release(struct attributes *attributes);

/* A function's pairs, or the empty text. */
struct text attributes_of(struct attributes *attributes, struct text name);

struct text attributes_value(struct text pairs, const char *key);

/* False for an address, such as javascript:, that runs in the page instead of leading away. */
bool attributes_is_safe_link(struct text address);

/* Appends the start tag of a frame: a link if it has an href, or else a group. Returns its name. */
const char *attributes_open_tag(struct buffer *out, struct text pairs);

#endif
