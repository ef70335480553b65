/* Threads for work that has none: things that overlap in time are dealt to different lanes. */
#ifndef PROF_LANES_H
#define PROF_LANES_H

#include "model/profile.h"

struct stay {
    int64_t start_ns, end_ns;
    uint32_t thread;
};

/* Sets each `thread` to the lowest lane that is free when the stay starts, if threads are kept. */
void lanes_assign(struct profile *profile, struct stay *stays, size_t count);

#endif
