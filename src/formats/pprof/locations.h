/* The frames that each location of a pprof file stands for. */
#ifndef PROF_PPROF_LOCATIONS_H
#define PROF_PPROF_LOCATIONS_H

#include "formats/pprof/tables.h"

struct locations {
    ARRAY(uint32_t) frames; /* location by location, and innermost first in each */
    size_t *first;          /* by row, and one more: where its frames start */
};

/* The caller releases the locations, even after a failure. */
int locations_init(struct locations *locations, struct tables *tables);
void locations_release(struct locations *locations);

#endif
