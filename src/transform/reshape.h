/* Choosing samples and reshaping stacks: what every command does between reading and writing. */
#ifndef PROF_RESHAPE_H
#define PROF_RESHAPE_H

#include "base/memory.h"
#include <stdbool.h>

/* The arguments of an option that may be given several times. */
struct words {
    ARRAY(const char *) list;
};

struct reshape_options {
    struct words threads, labels;
    const char *time;
    struct words focus, ignore, hide, root, rename;
    bool fold_recursion, reverse;
    const char *by;
    struct words group_by;
};

#endif
