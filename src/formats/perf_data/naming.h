/*
 * From sites to the profile's frames. Modules are searched side by side, and the functions that
 * were found are demangled side by side; only then does one thread add them to the profile.
 */
#ifndef PROF_PERF_DATA_NAMING_H
#define PROF_PERF_DATA_NAMING_H

#include "formats/perf_data/crew.h"
#include "formats/perf_data/sites.h"
#include "shapes/perf/names.h"

/* A stretch of a list of frames, outermost first. */
struct frame_span {
    uint32_t first, count;
};

struct naming {
    struct reader *reader;
    const struct modules *modules;
    const struct sites *sites;
    struct crew *crew;
    struct frame_list frames;
    ARRAY(struct frame_span) spans; /* by site, for those that are named */

    size_t noticed_count;                   /* of the sites */
    ARRAY(struct module_names *) by_module; /* NULL for one without a site */
    ARRAY(struct module_names *) busy;      /* those with sites to be named */
    ARRAY(struct found_function *) mangled;
    struct arena demangled[LARGEST_CREW];
    struct map files; /* from where a path lies in memory to the profile's string */
};

/* Notices the new sites, and has the crew read ahead the symbols that they need. */
void naming_look_ahead(struct naming *naming);

/* Gives every site its span. */
void naming_name_all(struct naming *naming);

/* After the crew has been freed. */
void naming_release(struct naming *naming);

#endif
