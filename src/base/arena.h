/* Copies that never move, and are freed together. All zeros is an empty arena. */
#ifndef PROF_ARENA_H
#define PROF_ARENA_H

#include "base/text.h"

struct arena {
    struct arena_block *newest;
    size_t used;
};

/* The copy has a NUL after it. */
struct text arena_copy(struct arena *arena, struct text text);

/* Forgets every copy, and keeps some room for the next. */
void arena_clear(struct arena *arena);

void arena_release(struct arena *arena);

#endif
