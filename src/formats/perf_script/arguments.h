/* A tracepoint's arguments, as they follow its name in a header. */
#ifndef PROF_PERF_ARGUMENTS_H
#define PROF_PERF_ARGUMENTS_H

#include "shapes/perf/waits.h"

/* As a JSON object: "fd=3 name=a b" has two members, and any other text one. */
struct text perf_describe_arguments(struct object *metadata, struct text arguments);

/* Of the scheduler's tracepoints, in the kernel's spelling or in perf's short one. */
struct perf_sched_fields perf_parse_sched_fields(struct text arguments);

#endif
