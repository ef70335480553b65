/* Weights by line of source. */
#ifndef PROF_LINE_WEIGHTS_H
#define PROF_LINE_WEIGHTS_H

#include "model/ranking.h"

struct line_weight {
    uint32_t function;   /* its rank */
    uint32_t file;       /* a string, or 0 */
    uint32_t line;       /* 0 for what ran on no known line */
    int64_t self, total; /* a stack counts once in the total, however often it passes the line */
};

/* By function; then by file, with the function's own first; then by line. */
struct line_weights {
    ARRAY(struct line_weight) list;
};

/* In the profile's chosen metric. `is_chosen` is by rank, or NULL for all. */
void line_weights_init(struct line_weights *lines, const struct profile *profile,
                       const struct ranking *ranking, const bool *is_chosen);
void line_weights_release(struct line_weights *lines);

#endif
