/* Looks at `perf script` text without reading it. */
#ifndef PROF_PERF_PROBE_H
#define PROF_PERF_PROBE_H

#include "formats/format.h"

enum bid perf_bid(const struct probe *probe);

/* After a blank line; or, without call graphs, between two headers. NOT_FOUND if nowhere. */
size_t perf_find_sample_start(struct text bytes);

#endif
