/* Names for the JIT code that perf script left as [unknown], from the perf maps below --symfs. */
#ifndef PROF_PERF_JIT_MAPS_H
#define PROF_PERF_JIT_MAPS_H

#include "shapes/perf/names.h"
#include "symbols/symbol_list.h"

/* All zeros has read none. */
struct perf_jit_maps {
    struct pool paths;
    ARRAY(struct symbol_list) lists; /* by path */
};

/* Gives the entry a symbol if it has none and its map has one. That is valid as long as `maps`. */
void perf_jit_maps_name(struct perf_jit_maps *maps, const char *symfs, struct perf_entry *entry);

void perf_jit_maps_release(struct perf_jit_maps *maps);

#endif
