/* The runs on one side of a comparison: their sum, and what each weighs, in little memory. */
#ifndef PROF_RUNS_H
#define PROF_RUNS_H

#include "model/profile.h"

struct run_record {
    const char *name;
    struct buffer
        weights; /* varints: for each weight, the step to its cell of the sum, and itself */
    int decimals;
    int64_t total;
};

/* The sum's metrics. */
enum {
    RUNS_WEIGHT,
    RUNS_SAMPLES,
};

struct runs {
    struct profile sum;
    ARRAY(struct run_record) list;
    bool lacks_samples; /* some run does not say how many samples are behind its weights */
    size_t idle;        /* runs without any */
    uint32_t *cells;    /* by cell of the sum: the cell of the diff, once that is made */
};

void runs_init(struct runs *runs, unsigned keep);
void runs_release(struct runs *runs);

/* Adds one metric of a run, or NO_ID for a run without samples. The name is borrowed. */
void runs_add(struct runs *runs, const struct profile *run, uint32_t metric, const char *name);

/* Adds a run's weights, in whole units of the metric, to an array by cell of the diff. */
void runs_spell_out(const struct runs *runs, size_t run, double *weights);

#endif
