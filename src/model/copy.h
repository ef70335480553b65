/* Re-interns one profile into another: the mechanism under merging and every transform. */
#ifndef PROF_COPY_H
#define PROF_COPY_H

#include "model/profile.h"

/* The arrays map the source's ids to the target's, and are NO_ID until the caller fills them. */
struct copy {
    struct profile *target;
    const struct profile *source;
    uint32_t *metrics; /* those left at NO_ID are dropped */
    uint32_t *nodes;
    uint32_t *cells; /* likewise dropped */
    uint32_t *strings, *frames, *threads;
    int64_t shift_ns;       /* added to every time */
    int64_t from_ns, to_ns; /* only what lies between these times of the source is copied */
    uint32_t input;         /* if not 0, the input's name for each thread */
    bool is_sampled;
    uint32_t calls;      /* the metric that stays behind */
    bool *has_lost_leaf; /* for these cells */
};

void copy_init(struct copy *copy, struct profile *target, const struct profile *source);
void copy_release(struct copy *copy);

uint32_t copy_string(struct copy *copy, uint32_t string);
uint32_t copy_frame(struct copy *copy, uint32_t frame);
uint32_t copy_thread(struct copy *copy, uint32_t thread);

/* Maps a cell to its twin at `node` of the target. */
void copy_cell(struct copy *copy, uint32_t cell, uint32_t node);

/* The same where the cell's own frame is gone: its calls were none of the caller's. */
void copy_cell_to_caller(struct copy *copy, uint32_t cell, uint32_t node);

/* Whether a moment is in the range: a sample by its stamp; a measured duration is cut to it. */
bool copy_clip(const struct copy *copy, struct moment *moment);

/* Map every metric that has no place yet by its name, every node, or every cell, as they are. */
void copy_metrics(struct copy *copy);
void copy_nodes(struct copy *copy);
void copy_cells(struct copy *copy);

/* Carries over weights, moments, pauses and facts, along the mapped metrics and cells. */
void copy_weights(struct copy *copy);

/* All of the above. */
void copy_whole(struct copy *copy);

/* For transforms: makes `copy->target` anew, with the source's metrics and settings. */
void copy_begin_rewrite(struct copy *copy, struct profile *target, const struct profile *source);

/* Copies the weights, releases the copy, and puts the target in the place of `source`. */
void copy_end_rewrite(struct copy *copy, struct profile *source);

#endif
