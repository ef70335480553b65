/* A label is a member of metadata. A key with dots also reaches into its objects. */
#ifndef PROF_LABELS_H
#define PROF_LABELS_H

#include "model/profile.h"
#include "parse/json.h"

/* NULL if the metadata, which may be NULL, has no such label. */
const struct json *label_find(const struct json *metadata, struct text key);

/* Whether the label, which may be NULL, has that value. pprof allows a key several. */
bool label_has_value(const struct json *label, struct text value);

/* Appends "KEY=VALUE", or "(no KEY)". */
void label_describe(struct buffer *out, const struct json *metadata, struct text key);

/* Adds the keys at the top of all of a profile's metadata, in bytewise order. */
void label_list_keys(const struct profile *profile, struct pool *keys);

#endif
