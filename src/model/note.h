/* Builds one entry of metadata: a JSON object. All zeros is an empty note. */
#ifndef PROF_NOTE_H
#define PROF_NOTE_H

#include "base/buffer.h"

struct note {
    struct buffer json;
};

/* Starts a member, and returns the buffer to which the caller appends its JSON value. */
struct buffer *note_key(struct note *note, struct text key);

/* An empty value adds nothing. */
void note_add_text(struct note *note, const char *key, struct text value);
void note_add_integer(struct note *note, const char *key, int64_t value);

/* Adds all the members of a finished note, which may be empty. */
void note_add_members(struct note *note, struct text object);

/* The object, or the empty text if it has no members. The next member starts a new note. */
struct text note_finish(struct note *note);

void note_release(struct note *note);

#endif
