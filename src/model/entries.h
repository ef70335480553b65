/* Each block's metadata: equal objects as one entry, with the inputs that they came from. */
#ifndef PROF_ENTRIES_H
#define PROF_ENTRIES_H

#include "model/tree.h"

struct origin {
    uint32_t input;    /* a string */
    uint64_t position; /* the first line or event there */
    uint64_t count;
    int64_t weight; /* in the profile's chosen metric */
};

struct entry {
    uint32_t block, metadata;
    size_t first_origin, origin_count;
    uint64_t magnitude; /* of its weight with callees, and with the old side's in a diff */
};

struct entries {
    ARRAY(struct entry) list;     /* by block, and heaviest first in each */
    ARRAY(struct origin) origins; /* by the input's name in each entry */
    size_t *first;                /* by block, and one more: where its entries start */
    uint64_t *left_out;           /* by block: entries that a limit dropped */
};

void entries_init(struct entries *entries, const struct profile *profile, const struct tree *tree);
void entries_release(struct entries *entries);

#endif
