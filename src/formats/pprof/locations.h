/* The frames that each location of a pprof file stands for. */
#ifndef PROF_PPROF_LOCATIONS_H
#define PROF_PPROF_LOCATIONS_H

#include "formats/pprof/tables.h"
#include "parse/json.h"

/* What drop_frames makes of a location. */
enum pruning {
    PRUNE_NOTHING,
    PRUNE_CALLEES, /* it had a function to drop inlined in it, and has lost those frames */
    PRUNE_ITSELF,  /* and its callees */
};

struct listed_location {
    size_t first_frame;
    uint32_t frame_count;
    enum pruning pruning;
};

struct locations {
    struct listed_location *list; /* by row */
    ARRAY(uint32_t) frames;       /* location by location, and innermost first in each */
    bool has_pruning;
};

/*
 * `signature` is the JSON of prof's comment, or NULL. The caller releases the locations, even after
 * a failure.
 */
int locations_init(struct locations *locations, struct tables *tables,
                   const struct json *signature);
void locations_release(struct locations *locations);

/* How many locations drop_frames takes off the start of a stack of rows, which is leaf first. */
size_t locations_count_pruned(const struct locations *locations, const uint32_t *rows,
                              size_t count);

#endif
