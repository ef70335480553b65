/* The heap profilers of tcmalloc, jemalloc and Go record only some allocations, in the same way. */
#ifndef PROF_HEAP_SAMPLING_H
#define PROF_HEAP_SAMPLING_H

#include "reader/reader.h"

/* Objects and bytes in use, and then objects and bytes ever allocated. */
#define HEAP_FIGURES 4

struct heap_sampling {
    struct reader *reader;
    int64_t rate; /* the mean bytes from one recorded allocation to the next; 0 or 1 for all */
    uint32_t metrics[HEAP_FIGURES];
};

/* Makes the metrics under pprof's names, with the bytes in use as the default. */
void heap_sampling_init(struct heap_sampling *heap, struct reader *reader, int64_t rate);

/* Turns recorded figures into those that they stand for. Fails if that overflows. */
int heap_sampling_scale(const struct heap_sampling *heap, int64_t figures[HEAP_FIGURES]);

void heap_sampling_add(const struct heap_sampling *heap, uint32_t cell,
                       const int64_t figures[HEAP_FIGURES]);

/* Takes "1: 4096 [3: 9192]" off a line. */
bool heap_take_figures(struct text *line, int64_t figures[HEAP_FIGURES]);

#endif
