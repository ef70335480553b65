#include "base/pool.h"

#include "base/hash.h"

#define TEXTS_AT_ONCE 32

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

/* A look-up reads a slot, then a row, then the bytes. Each step is started for many at once. */
void pool_find_all(const struct pool *pool, const struct pool *other, uint32_t *ids)
{
    uint64_t hashes[TEXTS_AT_ONCE];
    for (uint32_t first = 0; first < pool_size(other); first += TEXTS_AT_ONCE) {
        uint32_t count = (uint32_t)MIN(pool_size(other) - first, TEXTS_AT_ONCE);
        uint32_t *found = ids + first;
        for (uint32_t i = 0; i < count; i++)
            hashes[i] = hash_text(pool_text(other, first + i));
        for (uint32_t i = 0; i < count; i++)
            found[i] = index_guess(&pool->index, hashes[i]);
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(pool_text(pool, found[i] == NO_ID ? 0 : found[i]).at);
        for (uint32_t i = 0; i < count; i++) {
            struct index_probe probe = index_look(&pool->index, hashes[i]);
            if (found[i] != NO_ID)
                found[i] = find(pool, &probe, pool_text(other, first + i));
        }
    }
    ids[0] = 0;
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
