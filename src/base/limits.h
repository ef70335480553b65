/* Past these prof refuses its input. prof(1) lists them. */
#ifndef PROF_LIMITS_H
#define PROF_LIMITS_H

#include <stddef.h>
#include <stdint.h>

#define MAX_NAME_BYTES ((size_t)1 << 20)
#define MAX_LINE_BYTES ((size_t)64 << 20)
#define MAX_DEPTH 1000000 /* of a stack, and of JSON or XML nesting */
#define MAX_PACKING_LAYERS 4
#define MAX_REVERSED_FRAMES 50000000
#define MAX_METRICS 4096
#define DEFAULT_MAX_INPUT_BYTES ((uint64_t)4 << 30)

#endif
