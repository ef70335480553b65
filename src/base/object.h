/* Builds one JSON object, a member at a time. All zeros is an empty one. */
#ifndef PROF_OBJECT_H
#define PROF_OBJECT_H

#include "base/buffer.h"

struct object {
    struct buffer json;
};

/* Starts a member, and returns the buffer to which the caller appends its JSON value. */
struct buffer *object_key(struct object *object, struct text key);

/* An empty value adds nothing. */
void object_add_text(struct object *object, const char *key, struct text value);
void object_add_integer(struct object *object, const char *key, int64_t value);
void object_add_flag(struct object *object, const char *key, bool value);

/* Adds all the members of a finished object, which may be the empty text. */
void object_add_members(struct object *object, struct text other);

/* The object, or the empty text if it has no members. The next member starts a new object. */
struct text object_finish(struct object *object);

void object_release(struct object *object);

#endif
