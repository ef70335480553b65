/* Transforms that give frames other names. Each rewrites the profile in place. */
#ifndef PROF_RENAME_H
#define PROF_RENAME_H

#include "model/profile.h"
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

/* Adds the column to the names of anonymous functions that share a line. */
void rename_anonymous(struct profile *profile);

/*
 * The two below are for the sides of a diff. They keep all ids, so functions may then repeat, and
 * the profile is only good for being copied.
 */

/* In a sum of runs: a function that has gained its column in one run gains it in all. */
void rename_anonymous_alike(struct profile *sum);

/* Takes the file and line out of names such as "run (app.py:12)", if `other` has them as "run". */
void rename_spelled_like(struct profile *profile, struct profile *other);

#endif
