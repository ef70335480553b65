#include "base/pool.h"

#include "base/hash.h"

static uint32_t find(const struct pool *pool, struct index_probe *probe, struct text text)
{
    if (!text.size)
        return 0;
    for (uint32_t id; index_next(probe, &id);)
        if (text_equal(pool_text(pool, id), text))
            return id;
    return NO_ID;
}

uint32_t pool_find(struct pool *pool, struct text text)
{
    struct index_probe probe = index_probe(&pool->index, hash_text(text));
    return find(pool, &probe, text);
}

uint32_t pool_intern(struct pool *pool, struct text text)
{
    struct index_probe probe = index_probe(&pool->index, hash_text(text));
    uint32_t id = find(pool, &probe, text);
    if (id != NO_ID)
        return id;
    ARRAY_PUSH(pool->texts, arena_copy(&pool->arena, text));
    index_insert(&probe, pool->texts.count);
    return (uint32_t)pool->texts.count;
}

void pool_release(struct pool *pool)
{
    ARRAY_RELEASE(pool->texts);
    index_release(&pool->index);
    arena_release(&pool->arena);
}
