/* Why something failed. The first fault is kept, since later ones only follow from it. */
#ifndef PROF_ERROR_H
#define PROF_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

struct error {
    bool failed;
    char message[1024];
};

/* Returns -1, so that a failing function can end with it. */
int error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
