/* Threads for work that has none: things that overlap in time are dealt to different lanes. */
#ifndef PROF_LANES_H
#define PROF_LANES_H

#include "model/profile.h"

struct stay {
    int64_t start_ns, end_ns;
    uint32_t lane; /* from 0 */
};

/* Gives each stay the lowest lane that is free when it starts, if the profile keeps threads. */
void lanes_assign(const struct profile *profile, struct stay *stays, size_t count);

/* The same, and makes the lanes' threads, so that outputs list them from the lowest up. */
void lanes_assign_threads(struct profile *profile, struct stay *stays, size_t count);

/* The thread "lane 1" for lane 0, and so on. */
uint32_t lanes_thread(struct profile *profile, uint32_t lane);

#endif
