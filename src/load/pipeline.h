/* The whole way from paths to the profile that a command shows: read, sum, choose and reshape. */
#ifndef PROF_PIPELINE_H
#define PROF_PIPELINE_H

#include "load/batch.h"

/* The caller sets the members down to `keeps_going`, and leaves the rest zero. */
struct pipeline {
    const struct read_options *options;
    struct warnings *warnings;
    struct error *error;
    _Atomic uint64_t *read_bytes; /* for progress, or NULL */
    unsigned keep;                /* what the output needs */
    bool keeps_going;

    struct reshaper reshaper;
    struct buffer format_names; /* of what has been read: "pprof, jfr" */
};

/* Checks the options. The caller releases the pipeline, even after a failure. */
int pipeline_init(struct pipeline *pipeline, const struct reshape_options *reshape);
void pipeline_release(struct pipeline *pipeline);

/* The caller releases `sum`, even after a failure. */
int pipeline_sum(struct pipeline *pipeline, const struct words *paths, struct profile *sum);

/*
 * Gives `take` each input in turn, reshaped, until it returns -1. One without samples has a
 * `metric` of NO_ID, or is an error if `needs_samples`.
 */
int pipeline_visit(struct pipeline *pipeline, const struct words *paths, bool needs_samples,
                   int (*take)(void *context, struct loaded *input), void *context);

#endif
