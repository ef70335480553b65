/* From a function of generated code to the one that it was made from. */
#ifndef PROF_SOURCE_MAP_FUNCTIONS_H
#define PROF_SOURCE_MAP_FUNCTIONS_H

#include "base/buffer.h"
#include "symbols/source_map.h"

/* Lines and columns count from 1 here, as in profiles. */
struct bundled_function {
    struct text name;      /* empty if it has none */
    uint32_t line, column; /* the column may be 0 */
};

/* What a function says about whether the map was made for its code. */
enum map_evidence {
    EVIDENCE_AGAINST = -1,
    EVIDENCE_NONE = 0,
    EVIDENCE_FOR = 1,
};

struct original_function {
    uint32_t source; /* NO_ID if it has no original, or that cannot be told */
    uint32_t line, column;
    enum map_evidence evidence;
};

/* Sets `name` to the original name, or the bundled one if no other is known. Empty is anonymous. */
struct original_function source_map_find_function(struct source_map *map,
                                                  struct bundled_function function,
                                                  struct buffer *name);

#endif
