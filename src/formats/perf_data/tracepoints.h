/* A tracepoint's arguments, which a sample holds as bytes that the recording describes. */
#ifndef PROF_PERF_DATA_TRACEPOINTS_H
#define PROF_PERF_DATA_TRACEPOINTS_H

#include "base/map.h"
#include "base/object.h"
#include "base/pool.h"

/* All zeros is an empty set. */
struct tracepoints {
    struct map first_fields; /* by the tracepoint's id, which is its event's config */
    ARRAY(struct tracepoint_field) fields;
    struct pool names;
};

void tracepoints_read(struct tracepoints *tracepoints, struct text tracing_data);
void tracepoints_release(struct tracepoints *tracepoints);

/* Adds the numbers and strings among the arguments. */
void tracepoints_metadata(struct tracepoints *tracepoints, uint64_t id, struct text raw,
                          struct object *metadata);

/* Sets `value` to the argument of that name. False if there is none, or it is no number. */
bool tracepoints_number(struct tracepoints *tracepoints, uint64_t id, struct text raw,
                        const char *name, int64_t *value);

#endif
