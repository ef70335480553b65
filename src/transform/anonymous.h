/* The column in an anonymous function's name, which it has only where its line has several. */
#ifndef PROF_ANONYMOUS_H
#define PROF_ANONYMOUS_H

#include "model/profile.h"

/* Adds it where it is needed. This rewrites the profile in place. */
void anonymous_add_columns(struct profile *profile);

/*
 * The two below are for the sides of a diff. They keep all ids, so functions may then repeat, and
 * the profile is only good for being copied.
 */

/* In a sum of runs: a function that has gained its column in one run gains it in all. */
void anonymous_name_runs_alike(struct profile *sum);

/* Takes the columns out again if `other` knows none, as files of the first release do not. */
void anonymous_drop_columns_like(struct profile *profile, const struct profile *other);

#endif
