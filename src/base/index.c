#include "base/index.h"

#include "base/memory.h"

void index_grow(struct index *index)
{
    size_t old_size = index->slots ? index->mask + 1 : 0;
    size_t size = MAX(old_size * 2, 16);
    if (size > UINT32_MAX)
        memory_exhausted();
    struct index_slot *slots = memory_new_table(size, sizeof *slots);
    for (size_t i = 0; i < old_size; i++) {
        if (!index->slots[i].id_plus_one)
            continue;
        size_t slot = index->slots[i].hash & (size - 1);
        while (slots[slot].id_plus_one)
            slot = (slot + 1) & (size - 1);
        slots[slot] = index->slots[i];
    }
    free(index->slots);
    index->slots = slots;
    index->mask = size - 1;
}

void index_release(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}
