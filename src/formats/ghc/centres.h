/* The tree of cost centres that both forms of GHC's profiles hold. */
#ifndef PROF_GHC_CENTRES_H
#define PROF_GHC_CENTRES_H

#include "shapes/outline.h"

struct cost_centre {
    struct text label, module, source;
};

struct ghc_costs {
    int64_t ticks, alloc, entries;
};

struct ghc {
    struct reader *reader;
    struct outline outline;
    int64_t tick_ns; /* set before the first row; 0 if it is not known */
    struct buffer name;
};

uint32_t ghc_frame(struct ghc *ghc, const struct cost_centre *centre);

/* Adds a cost-centre stack with the costs that are its own. */
int ghc_add(struct ghc *ghc, size_t depth, uint32_t frame, struct ghc_costs costs);

#endif
