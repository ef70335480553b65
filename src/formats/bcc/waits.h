/* Why a thread of Linux left the processor, as far as the functions on its stack tell. */
#ifndef PROF_BCC_WAITS_H
#define PROF_BCC_WAITS_H

#include "shapes/waiting.h"

struct wait_function {
    const char *prefix; /* of the function's name */
    const char *state;
    enum wait_kind kind;
};

/* NULL for a function that tells nothing. The one nearest to the leaf is the best witness. */
const struct wait_function *bcc_find_wait_cause(struct text function);

#endif
