/* Valgrind tells apart a function's recursion levels, "f'2", and its callers, "f'g'main". */
#ifndef PROF_CALLGRIND_CONTEXTS_H
#define PROF_CALLGRIND_CONTEXTS_H

#include "base/text.h"

/* Which of those a file can have. Any other apostrophe belongs to the name. */
enum contexts {
    CONTEXTS_LEVELS, /* its creator is not known */
    CONTEXTS_ALL,
    CONTEXTS_NONE,
};

struct text contexts_remove(enum contexts contexts, struct text name);

#endif
