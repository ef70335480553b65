#include "base/arena.h"

#include "base/memory.h"

#define FIRST_BLOCK_BYTES ((size_t)4 << 10)
#define LARGEST_BLOCK_BYTES ((size_t)1 << 20)

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

struct text arena_copy(struct arena *arena, struct text text)
{
    struct arena_block *block = arena->newest;
    if (!block || text.size >= block->size - arena->used) {
        size_t size = block ? MIN(block->size * 2, LARGEST_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        size = MAX(size, text.size + 1);
        block = memory_new(1, sizeof *block + size);
        block->older = arena->newest;
        block->size = size;
        *arena = (struct arena){block, 0};
    }
    char *copy = block->bytes + arena->used;
    if (text.size)
        memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    arena->used += text.size + 1;
    return (struct text){copy, text.size};
}

void arena_clear(struct arena *arena)
{
    while (arena->newest && arena->newest->older) {
        struct arena_block *block = arena->newest->older;
        arena->newest->older = block->older;
        free(block);
    }
    arena->used = 0;
}

void arena_release(struct arena *arena)
{
    arena_clear(arena);
    free(arena->newest);
    arena->newest = NULL;
}
