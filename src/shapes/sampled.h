/* Stack samples that point into a tree of frames, whose parts come in any order. */
#ifndef PROF_SAMPLED_H
#define PROF_SAMPLED_H

#include "base/map.h"
#include "reader/reader.h"

/* One frame of the tree. */
struct link {
    uint32_t parent;   /* a link, or NO_ID */
    uint32_t frame;    /* NO_ID for a root that stands for nothing */
    uint32_t metadata; /* a string, or 0 */
    uint32_t node;     /* NO_ID until it is first needed */
    bool is_defined, is_on_path;
};

/* All zeros is an empty tree. */
struct links {
    ARRAY(struct link) list;
    struct map by_id;
    ARRAY(uint32_t) path;
};

/* A link that is not defined yet: a new one, or the one that the file calls `id`. */
uint32_t links_add(struct links *links);
uint32_t links_find(struct links *links, uint64_t id);

void links_define(struct links *links, uint32_t link, uint32_t frame, uint32_t metadata);

/* Once the tree is whole. Missing frames and cycles are told as losses. */
uint32_t links_cell(struct links *links, struct reader *reader, uint32_t link, uint32_t thread);

void links_release(struct links *links);

struct sample {
    int64_t time_ns; /* or NO_TIME */
    int64_t weight;  /* in the producer's own measure */
    uint32_t link;
    bool is_remainder; /* it takes over the rest of another sample's time, and is not counted */
};

struct samples {
    struct sample *at;
    size_t count, capacity;
};

void samples_sort(struct sample *samples, size_t count);

/* Among sorted samples, each lasts until the next. */
int64_t samples_duration_ns(const struct sample *samples, size_t count, size_t index);

/* The metric `time`, as estimated from the metric `samples`. Adds both, if they are new. */
uint32_t samples_time_metric(struct profile *profile);

/*
 * Sorts one thread's samples, and adds each to `samples`, and to `time` until the next one starts.
 * With `has_weights` also to `weight`.
 */
void samples_add(struct reader *reader, struct links *links, uint32_t thread,
                 struct sample *samples, size_t count, bool has_weights);

#endif
