/* Which frames count as one, and in what order they stand. */
#ifndef PROF_RANKING_H
#define PROF_RANKING_H

#include "model/profile.h"

/* Frames in order of name. Those that count as one share a rank, and ranks count up from 0. */
struct ranking {
    uint32_t *rank;     /* by frame */
    uint32_t *detail;   /* by frame: its place in an order in which no two are equal */
    uint32_t *frame;    /* by rank: its first frame in that order */
    uint32_t *function; /* by rank: of its functions, the one that says the most */
    bool *is_used;      /* by rank: some stack has it */
    size_t count;
};

/*
 * A rank for each function as people count them: one name, from one file and first line. Where a
 * name has only one known file, or a file one known line, a function that lacks it is that one.
 */
void ranking_init(struct ranking *ranking, const struct profile *profile);

/* A rank for each name. `names` is by function, and stands in for the functions' own. */
void ranking_init_by_name(struct ranking *ranking, const struct profile *profile,
                          const struct text *names);

void ranking_release(struct ranking *ranking);

static inline const struct function *ranking_function(const struct ranking *ranking,
                                                      const struct profile *profile, size_t rank)
{
    return &profile->functions.at[ranking->function[rank]];
}

#endif
