/* Sends each trace event to its track. */
#ifndef PROF_CHROME_SLICES_H
#define PROF_CHROME_SLICES_H

#include "formats/chrome_trace/trace.h"

void chrome_add_event(struct chrome_trace *trace);

#endif
