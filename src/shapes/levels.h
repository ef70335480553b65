/*
 * Nests one thread's calls where each event says how deep its call is. Such a log may start in the
 * middle of a stack, and may leave out calls or returns: the levels put that right.
 */
#ifndef PROF_LEVELS_H
#define PROF_LEVELS_H

#include "shapes/nesting.h"

/* All zeros but for `nesting`, which the caller initialises. */
struct levels {
    struct nesting nesting;
    ARRAY(uint64_t) open; /* the level of each open call */
};

/* Ends the calls at this level or deeper, if there are any. It must come before each entry. */
static inline void levels_leave(struct levels *levels, uint64_t level, int64_t time)
{
    for (; levels->open.count && ARRAY_LAST(levels->open) >= level; levels->open.count--)
        nesting_leave(&levels->nesting, time);
}

/* `cell` is one of a child of nesting_top. */
static inline void levels_enter(struct levels *levels, uint64_t level, uint32_t cell, int64_t time)
{
    ARRAY_PUSH(levels->open, level);
    nesting_enter(&levels->nesting, cell, time);
}

static inline void levels_release(struct levels *levels)
{
    nesting_release(&levels->nesting);
    ARRAY_RELEASE(levels->open);
}

#endif
