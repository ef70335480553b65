/* Pairs like-named functions across two profiles, though they may have moved or been renumbered. */
#ifndef PROF_ALIGNMENT_H
#define PROF_ALIGNMENT_H

#include "model/profile.h"

/* What a function can be recognised by. */
struct landmark {
    uint64_t place;            /* its line and column, or its compiler's number for it */
    uint32_t first_line;       /* or 0 */
    uint64_t callers, callees; /* a bit for each, by the hash of its name; not light callees */
    double weight, share;      /* with its callees; the share is of its profile's total */
    size_t twin;               /* of an old one: its place among the new, or NOT_FOUND */
};

static inline uint64_t landmark_place(uint32_t line, uint32_t column)
{
    return pair_key(line, column);
}

/* Adds what is known of one function under another name. */
void landmark_join(struct landmark *mark, const struct landmark *other);

/* By function; the caller frees it. `names`, also by function, may stand in for their own. */
struct landmark *landmarks_survey(const struct profile *profile, const struct text *names);

/*
 * Sets each old one's twin. Both lists are in order of place. Two that alone have some callee pair
 * wherever they are. The other pairs keep their order, as most edits do; sampling decides which
 * functions are seen at all, so the pairing that agrees best in place, callers, callees and weight
 * wins.
 */
void align_landmarks(struct landmark *old, size_t old_count, const struct landmark *new,
                     size_t new_count);

#endif
