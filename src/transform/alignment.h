/* Pairs the anonymous functions of one file across two profiles, though they may have moved. */
#ifndef PROF_ALIGNMENT_H
#define PROF_ALIGNMENT_H

#include "base/text.h"

struct landmark {
    uint64_t line;
    uint64_t callers; /* a bit for each, by the hash of its name */
    double share;     /* of its profile's total */
    size_t twin;      /* of an old one: its place among the new, or NOT_FOUND */
};

/*
 * Both lists are in order of line, and pairs keep that order, as an edit does. Sampling decides
 * which functions are seen at all, so the pairing that agrees best in line, callers and weight
 * wins.
 */
void align_landmarks(struct landmark *old, size_t old_count, const struct landmark *new,
                     size_t new_count);

#endif
