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

/* Adds what the recorded figures stand for. Fails if that overflows. */
int heap_sampling_add(struct heap_sampling *heap, uint32_t cell,
                      const int64_t figures[HEAP_FIGURES]);

#endif
