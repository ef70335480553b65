/* The last step of a copy: carries weights, moments, pauses and facts along its mapped ids. */
#ifndef PROF_CARRY_H
#define PROF_CARRY_H

#include "model/copy.h"

/* What changes on the way. All zeros, like NULL, changes nothing. */
struct carry {
    int64_t shift_ns; /* is added to every time */
    bool has_range;   /* only what lies between these two times of the source is carried */
    int64_t from_ns, to_ns;
    /* By cell, or NULL: its last frame is gone, so its calls would be counted for another. */
    const bool *has_lost_leaf;
};

/* Whether a moment is in the range: a sample by its stamp; a measured duration is cut to it. */
bool carry_clip(const struct carry *how, const struct profile *source, struct moment *moment);

void carry_weights(struct copy *copy, const struct carry *how);

/* Maps everything as it is, and carries the weights. */
void carry_whole(struct copy *copy);

/* Ends a rewrite: carries the weights, releases the copy, and puts the target in the place of
 * `source`. */
void carry_and_replace(struct copy *copy, struct profile *source, const struct carry *how);

#endif
