/* The names that a process gives its compiled code, in /tmp/perf-PID.map as it sees that path. */
#ifndef PROF_PERF_DATA_JIT_MAP_H
#define PROF_PERF_DATA_JIT_MAP_H

#include "symbols/symbol_list.h"

#include <inttypes.h>

#define JIT_MAP_PATH "/tmp/perf-%" PRId32 ".map"

/* `pid` is as the recording has it, and `symfs` may be NULL. False if there is no such file. */
bool jit_map_read(struct symbol_list *list, const char *symfs, int32_t pid);

#endif
