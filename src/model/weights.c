#include "model/weights.h"

#include "base/hash.h"

/* In cells for each weight. The two differ, so that a metric does not switch back and forth. */
#define TABLE_ABOVE 32
#define ARRAY_BELOW 8

/* So many cells take too little room to be worth a table. */
#define FEW_CELLS 1024

int64_t weights_get_sparse(const struct weights *weights, uint32_t cell)
{
    struct index_probe probe = index_look(&weights->index, hash_number(cell));
    for (uint32_t place; index_next(&probe, &place);)
        if (weights->cells.at[place] == cell)
            return weights->values.at[place];
    return 0;
}

static void add_to_table(struct weights *weights, uint32_t cell, int64_t weight)
{
    struct index_probe probe = index_probe(&weights->index, hash_number(cell));
    for (uint32_t place; index_next(&probe, &place);) {
        if (weights->cells.at[place] == cell) {
            weights->values.at[place] += weight;
            return;
        }
    }
    index_insert(&probe, weights->cells.count);
    ARRAY_PUSH(weights->cells, cell);
    ARRAY_PUSH(weights->values, weight);
    weights->last_cell = MAX(weights->last_cell, cell);
}

static void become_table(struct weights *weights)
{
    struct weights array = *weights;
    *weights = (struct weights){0};
    for (uint32_t cell = 0; cell < array.values.count; cell++)
        if (array.values.at[cell])
            add_to_table(weights, cell, array.values.at[cell]);
    weights_release(&array);
}

static void become_array(struct weights *weights)
{
    struct weights table = *weights;
    *weights = (struct weights){.filled = table.cells.count};
    ARRAY_EXTEND(weights->values, (size_t)table.last_cell + 1);
    for (size_t i = 0; i < table.cells.count; i++)
        weights->values.at[table.cells.at[i]] = table.values.at[i];
    weights_release(&table);
}

void weights_add_new(struct weights *weights, uint32_t cell, int64_t weight)
{
    if (!weights_are_sparse(weights)) {
        if (cell <= FEW_CELLS + TABLE_ABOVE * weights->filled) {
            if (cell > weights->values.count)
                ARRAY_EXTEND(weights->values, cell);
            ARRAY_PUSH(weights->values, weight);
            weights->filled++;
            return;
        }
        become_table(weights);
    }
    add_to_table(weights, cell, weight);
    if (weights->last_cell < ARRAY_BELOW * weights->cells.count)
        become_array(weights);
}

void weights_add_clamped(struct weights *weights, uint32_t cell, int64_t weight)
{
    int64_t room = INT64_MAX - weights_get(weights, cell);
    weights_add(weights, cell, MIN(weight, room));
}

void weights_release(struct weights *weights)
{
    ARRAY_RELEASE(weights->values);
    ARRAY_RELEASE(weights->cells);
    index_release(&weights->index);
}
