/* V8's CPU profiles inside a trace, whole or in chunks. */
#ifndef PROF_CHROME_RECORDINGS_H
#define PROF_CHROME_RECORDINGS_H

#include "formats/chrome_trace/trace.h"

/* The event at hand as a part of a CPU profile. False if it is none. */
bool chrome_add_cpu_profile(struct chrome_trace *trace);

void chrome_finish_recordings(struct chrome_trace *trace);
void chrome_release_recordings(struct chrome_trace *trace);

#endif
