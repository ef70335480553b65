/* Re-interns one profile into another: the mechanism under merging and every transform. */
#ifndef PROF_COPY_H
#define PROF_COPY_H

#include "model/profile.h"

/* The arrays map the source's ids to the target's. They are NO_ID until something fills them. */
struct copy {
    struct profile *target;
    const struct profile *source;
    uint32_t *metrics; /* those left at NO_ID are dropped */
    uint32_t *nodes;
    uint32_t *cells; /* likewise dropped */
    uint32_t *strings, *functions, *modules, *frames, *threads;
};

void copy_init(struct copy *copy, struct profile *target, const struct profile *source);
void copy_release(struct copy *copy);

uint32_t copy_string(struct copy *copy, uint32_t string);
uint32_t copy_function(struct copy *copy, uint32_t function);
uint32_t copy_module(struct copy *copy, uint32_t module);
uint32_t copy_frame(struct copy *copy, uint32_t frame);

/* A frame with the target's ids, for a caller that changes it before interning it. */
struct frame copy_frame_fields(struct copy *copy, uint32_t frame);

uint32_t copy_thread(struct copy *copy, uint32_t thread);

/* Maps a cell to its twin at `node` of the target. */
void copy_cell(struct copy *copy, uint32_t cell, uint32_t node);

/* Maps a metric to the target's of that name. If that is new, it gets the same unit and role. */
uint32_t copy_metric(struct copy *copy, uint32_t metric, struct text name);

/* Map every metric that has no place yet by its name, every node, or every cell, as they are. */
void copy_metrics(struct copy *copy);
void copy_nodes(struct copy *copy);
void copy_cells(struct copy *copy);

/* For transforms: makes `copy->target` anew, with the source's metrics and settings. */
void copy_begin_rewrite(struct copy *copy, struct profile *target, const struct profile *source);

#endif
