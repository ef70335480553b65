/*
 * A profile's drop_frames and keep_frames: expressions by which its producer asks viewers to cut
 * the profiler's and the allocator's own frames off the stacks. See profile/prune.go in pprof.
 */
#ifndef PROF_PPROF_PRUNE_H
#define PROF_PPROF_PRUNE_H

#include "base/map.h"
#include "base/regex.h"
#include "reader/reader.h"

struct pruner {
    const struct profile *profile;
    struct regex *drop, *keep; /* either may be NULL */
    struct map verdicts;       /* by name */
};

/* Like pprof, it drops nothing if either expression is not valid. That is told. */
void pruner_init(struct pruner *pruner, struct reader *reader, struct text drop, struct text keep);
void pruner_release(struct pruner *pruner);

/* Whether the function of that name, a string of the profile, goes with all that it calls. */
bool pruner_drops(struct pruner *pruner, uint32_t name);

#endif
