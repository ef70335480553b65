/* The list of an archive's files, which a folder and a zip each fill in their own way. */
#ifndef PROF_MEMBERS_H
#define PROF_MEMBERS_H

#include "base/arena.h"
#include "input/input.h"

struct member {
    struct text name;       /* the path inside the archive, with / between its parts */
    uint64_t place, number; /* in a zip's directory */
};

struct archive {
    const char *name;
    struct input_context context;
    ARRAY(struct member) members; /* sorted by name; no folders, and nothing from __MACOSX/ */
    struct arena names;
    struct zip *zip; /* NULL for a folder */
};

#endif
