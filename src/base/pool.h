/* Interned texts. Ids count up from 0, which is the empty text. All zeros is an empty pool. */
#ifndef PROF_POOL_H
#define PROF_POOL_H

#include "base/arena.h"
#include "base/index.h"
#include "base/memory.h"

struct pool {
    ARRAY(struct text) texts; /* text `id` is at id - 1 */
    struct index index;
    struct arena arena;
};

uint32_t pool_intern(struct pool *pool, struct text text);

/* The text's id, or NO_ID if it was never interned. */
uint32_t pool_find(struct pool *pool, struct text text);

/* pool_find for each text of `other`, by its id there, but quicker in a large pool. */
void pool_find_all(const struct pool *pool, const struct pool *other, uint32_t *ids);

/* Has a NUL after it, and is valid until the pool is released. */
static inline struct text pool_text(const struct pool *pool, uint32_t id)
{
    return id ? pool->texts.at[id - 1] : TEXT("");
}

/* One more than the highest id. */
static inline size_t pool_size(const struct pool *pool)
{
    return pool->texts.count + 1;
}

void pool_release(struct pool *pool);

#endif
