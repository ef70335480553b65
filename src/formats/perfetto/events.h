/* Sends each TrackEvent to its track. */
#ifndef PROF_PERFETTO_EVENTS_H
#define PROF_PERFETTO_EVENTS_H

#include "formats/perfetto/trace.h"

void perfetto_add_event(struct perfetto *trace, struct text event);

#endif
