/* Brings time stamps onto one clock, through the snapshots that read several clocks at once. */
#ifndef PROF_PERFETTO_CLOCKS_H
#define PROF_PERFETTO_CLOCKS_H

#include "formats/perfetto/trace.h"

void perfetto_add_clocks(struct perfetto *trace, struct text snapshot);
int64_t perfetto_time(struct perfetto *trace, uint64_t clock, uint64_t timestamp);

/* For the older events, which count microseconds along their sequence. */
int64_t perfetto_legacy_time(uint64_t microseconds);

#endif
