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
    int64_t waiting;          /* of the total, where the metric has such a part */
};

struct placement {
    ARRAY(struct box) boxes; /* the root's is first */
    uint32_t depth;          /* of the deepest box */
    bool is_cut;             /* deeper ones were left out */
    double largest_change;   /* in a diff, of any block, but for noise */
    double whole;            /* the weight that fills the width */
};

struct placement_limits {
    double least_whole; /* in the metric's units */
    double least_width; /* narrower boxes are left out */
    uint32_t most_depth;
    bool bounds_size; /* deep levels are also left out where they would make the file huge */
};

/* A negative weight takes the room of its magnitude; a stack in a diff, that of its larger side. */
void placement_init(struct placement *placement, const struct profile *profile,
                    const struct tree *tree, enum arrangement arrangement,
                    struct placement_limits limits);
void placement_release(struct placement *placement);

#endif
