/*
 * Finds ids by hash. The items live in the caller's array, and the caller compares them:
 *
 *     struct index_probe probe = index_probe(&index, hash);
 *     for (uint32_t id; index_next(&probe, &id);)
 *         if (equal(items[id], wanted))
 *             return id;
 *     index_insert(&probe, new_id);
 */
#ifndef PROF_INDEX_H
#define PROF_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No id. Arrays of items stay shorter than this. */
#define NO_ID UINT32_MAX

struct index_slot {
    uint32_t hash, id_plus_one;
};

/* All zeros is an empty index. */
struct index {
    struct index_slot *slots;
    size_t mask, count;
};

struct index_probe {
    struct index *index;
    size_t slot;
    uint32_t hash;
};

void index_grow(struct index *index);
void index_release(struct index *index);

static inline struct index_probe index_probe(struct index *index, uint64_t hash)
{
    if (index->count * 8 >= index->mask * 5)
        index_grow(index);
    return (struct index_probe){index, (uint32_t)hash & index->mask, (uint32_t)hash};
}

/* A probe that only looks, in an index that is not empty. Do not insert through it. */
static inline struct index_probe index_look(const struct index *index, uint64_t hash)
{
    return (struct index_probe){(struct index *)index, (uint32_t)hash & index->mask,
                                (uint32_t)hash};
}

static inline bool index_next(struct index_probe *probe, uint32_t *id)
{
    for (;;) {
        struct index_slot slot = probe->index->slots[probe->slot];
        if (!slot.id_plus_one)
            return false;
        probe->slot = (probe->slot + 1) & probe->index->mask;
        if (slot.hash == probe->hash) {
            *id = slot.id_plus_one - 1;
            return true;
        }
    }
}

/* The id that a probe will most likely find, or NO_ID: for fetching its item ahead. */
static inline uint32_t index_guess(const struct index *index, uint64_t hash)
{
    struct index_probe probe = index_look(index, hash);
    uint32_t id;
    return index->count && index_next(&probe, &id) ? id : NO_ID;
}

/* Only after index_next has returned false, with no other change to the index between. */
static inline void index_insert(const struct index_probe *probe, size_t id)
{
    probe->index->slots[probe->slot] = (struct index_slot){probe->hash, (uint32_t)id + 1};
    probe->index->count++;
}

#endif
