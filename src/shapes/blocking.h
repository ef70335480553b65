/*
 * Tells what a thread waits for from the library functions on its stack, for inputs that only say
 * that it waits. A pool's thread without work and a thread that wants a lock both end in "park";
 * their callers differ. So the outermost function that has a rule decides.
 */
#ifndef PROF_BLOCKING_H
#define PROF_BLOCKING_H

#include "shapes/waiting.h"

enum blocking_role {
    BLOCKING_CALLER, /* never calls the program's code, so it explains any wait below it */
    BLOCKING_LEAF,   /* the same, and a thread that is in this function itself does wait */
    BLOCKING_LOOP,   /* runs the program's code too, and is idle only in a wait that it calls */
};

struct blocking_rule {
    const char *prefix; /* of the function's name; NULL ends a list */
    enum wait_kind kind;
    enum blocking_role role;
};

/* Set the first two members, and leave the rest zero. */
struct blocking {
    const struct profile *profile;
    const struct blocking_rule *rules;
    ARRAY(const struct blocking_rule *) by_function, by_node; /* NULL where none applies */
};

/* What a thread that waits on this stack waits for. */
enum wait_kind blocking_kind(struct blocking *blocking, uint32_t node);

/* Whether the stack alone shows that its thread waits. */
bool blocking_is_certain(struct blocking *blocking, uint32_t node);

void blocking_release(struct blocking *blocking);

#endif
