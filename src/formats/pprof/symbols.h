/* The functions and mappings of a pprof file, in the profile's terms. */
#ifndef PROF_PPROF_SYMBOLS_H
#define PROF_PPROF_SYMBOLS_H

#include "formats/pprof/tables.h"
#include "shapes/located/functions.h"

struct listed_function {
    struct located_function row;
    uint32_t id; /* in the profile; NO_ID if it has no name, and must get one from its location */
};

struct listed_mapping {
    uint32_t module;
    struct text path, build_id;
    struct module_mapping place;
    bool is_kernel;
    struct binary *binary; /* NULL until a location needs it */
};

/* Both are by row. */
struct symbols {
    struct listed_function *functions;
    struct listed_mapping *mappings;
};

/* `signature` is the JSON of prof's comment, or NULL. A failure sets the reader's error. */
void symbols_init(struct symbols *symbols, struct tables *tables, const struct json *signature);
void symbols_release(struct symbols *symbols);

#endif
