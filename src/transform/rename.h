/* Transforms that give frames other names. Each rewrites the profile in place. */
#ifndef PROF_RENAME_H
#define PROF_RENAME_H

#include "model/copy.h"
#include "transform/pattern.h"

enum granularity {
    BY_NOTHING, /* names stay as they were read */
    BY_FUNCTION,
    BY_LINE,
    BY_FILE,
    BY_MODULE,
};

/* Says whether any frame has a line. */
bool rename_by(struct profile *profile, enum granularity by);

/* Functions that get one name from several become one function. */
void rename_matches(struct profile *profile, struct patterns *renames);

/* See base/short_name.h. */
void rename_short(struct profile *profile);

/* Maps a function of the source to one that differs only by its name. */
void rename_copy_function(struct copy *copy, size_t id, struct text name);

/*
 * For a side of a diff: takes the file and line out of names such as "run (app.py:12)", if `other`
 * has them as "run". Afterwards the profile is only good for being copied.
 */
void rename_spelled_like(struct profile *profile, struct profile *other);

#endif
