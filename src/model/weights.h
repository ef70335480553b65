/*
 * One metric's weights, by cell. They are an array while most cells have one, and a hash table
 * while few do, so that memory follows the weights that exist. All zeros is no weights.
 */
#ifndef PROF_WEIGHTS_H
#define PROF_WEIGHTS_H

#include "base/index.h"
#include "base/memory.h"

/* To visit them: `values.at[i]`, which may be 0, belongs to weights_cell(weights, i). */
struct weights {
    ARRAY(int64_t) values;
    ARRAY(uint32_t) cells; /* empty in the array form, where a value's place is its cell */
    struct index index;
    size_t filled;      /* in the array form: about how many values are not 0 */
    uint32_t last_cell; /* in the table form: the highest */
};

static inline bool weights_are_sparse(const struct weights *weights)
{
    return weights->cells.count > 0;
}

static inline uint32_t weights_cell(const struct weights *weights, size_t place)
{
    return weights_are_sparse(weights) ? weights->cells.at[place] : (uint32_t)place;
}

int64_t weights_get_sparse(const struct weights *weights, uint32_t cell);
void weights_add_new(struct weights *weights, uint32_t cell, int64_t weight);

static inline int64_t weights_get(const struct weights *weights, uint32_t cell)
{
    if (weights_are_sparse(weights))
        return weights_get_sparse(weights, cell);
    return cell < weights->values.count ? weights->values.at[cell] : 0;
}

/* The caller has checked that the sum fits. */
static inline void weights_add(struct weights *weights, uint32_t cell, int64_t weight)
{
    if (cell >= weights->values.count || weights_are_sparse(weights)) {
        weights_add_new(weights, cell, weight);
        return;
    }
    weights->filled += !weights->values.at[cell];
    weights->values.at[cell] += weight;
}

/* For weights that are never negative: the sum stops at the largest number. */
void weights_add_clamped(struct weights *weights, uint32_t cell, int64_t weight);

void weights_release(struct weights *weights);

#endif
