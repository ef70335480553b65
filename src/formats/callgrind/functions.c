#include "formats/callgrind/functions.h"

#define SEVERAL (NO_ID - 1)

static uint32_t intern_key(struct pool *keys, struct function_key key)
{
    return pool_intern(keys, (struct text){(const char *)&key, sizeof key});
}

uint32_t function_table_find(struct function_table *table, struct function_key key)
{
    uint32_t id = intern_key(&table->keys, key) - 1;
    if (id == table->list.count)
        ARRAY_PUSH(table->list, (struct listed_function){.key = key});
    return id;
}

uint32_t function_table_place_callees(struct function_table *table, struct call_graph *graph)
{
    struct map by_name = {0};
    uint32_t unplaced = NO_ID;
    for (uint32_t id = 0; id < table->list.count; id++) {
        const struct listed_function *function = &table->list.at[id];
        if (!function->is_defined)
            continue;
        uint32_t *only = map_at(&by_name, pair_key(function->key.name, function->key.tid));
        *only = *only == NO_ID ? id : SEVERAL;
    }
    for (size_t i = 0; i < graph->edges.count; i++) {
        struct call_edge *edge = &graph->edges.at[i];
        struct listed_function *callee = &table->list.at[edge->callee];
        if (callee->is_defined || callee->is_placed)
            continue;
        uint32_t only = map_get(&by_name, pair_key(callee->key.name, callee->key.tid));
        if (only == SEVERAL) {
            unplaced = edge->callee;
        } else if (only != NO_ID) {
            /* The graph's lines keep the old id, so it must lead to the same frame. */
            callee->key = table->list.at[only].key;
            edge->callee = only;
        }
    }
    map_release(&by_name);
    return unplaced;
}

void function_table_group(struct function_table *table, struct pool *names, enum contexts contexts)
{
    uint32_t *least = memory_new(table->list.count + 1, sizeof *least);
    struct pool keys = {0};
    for (size_t id = 0; id < table->list.count; id++) {
        struct listed_function *function = &table->list.at[id];
        struct function_key key = function->key;
        key.name = pool_intern(names, contexts_remove(contexts, pool_text(names, key.name)));
        key.tid = 0;
        function->group = intern_key(&keys, key);
        uint32_t *line = &least[function->group];
        if (function->first_line && (!*line || function->first_line < *line))
            *line = function->first_line;
    }
    for (size_t id = 0; id < table->list.count; id++)
        table->list.at[id].first_line = least[table->list.at[id].group];
    pool_release(&keys);
    free(least);
}

void function_table_release(struct function_table *table)
{
    pool_release(&table->keys);
    ARRAY_RELEASE(table->list);
}
