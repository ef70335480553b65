/* Where the picture's frames go. Places are shares of its width. */
#ifndef PROF_PLACEMENT_H
#define PROF_PLACEMENT_H

#include "model/tree.h"

enum arrangement {
    ARRANGE_BY_NAME,
    ARRANGE_BY_WEIGHT,
    ARRANGE_BY_TIME, /* thread after thread; the profile must have KEEP_ORDER */
};

struct box {
    uint32_t block;
    double start, width;
    int64_t total, old_total; /* the old one only in a diff */
};

struct placement {
    ARRAY(struct box) boxes; /* the root's is first */
    uint32_t depth;          /* of the deepest box */
    double whole;            /* the weight that fills the width */
};

/*
 * A negative weight takes the room of its magnitude, and a stack in a diff that of its larger side.
 * `least_whole` is in the metric's units, and `least_width` leaves out narrower boxes.
 */
void placement_init(struct placement *placement, const struct profile *profile,
                    const struct tree *tree, enum arrangement arrangement, double least_whole,
                    double least_width);
void placement_release(struct placement *placement);

#endif
