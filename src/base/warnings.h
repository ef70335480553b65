/* What was skipped or is worth knowing, counted by kind so that each is told once. */
#ifndef PROF_WARNINGS_H
#define PROF_WARNINGS_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct warning {
    const void *kind; /* compared by address: a format string, say */
    char message[1024];
    uint64_t count;
    bool is_loss; /* data was lost, which --strict refuses */
};

struct warnings {
    ARRAY(struct warning) list;
};

/* Counts one more of a kind. The first time, returns it for the caller to word; then NULL. */
struct warning *warnings_count(struct warnings *warnings, const void *kind, bool is_loss);

/* Adds a warning of a kind of its own. */
void warnings_add(struct warnings *warnings, bool is_loss, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Moves all of `more` to the end, or to the count of its kind. */
void warnings_take(struct warnings *warnings, struct warnings *more);

void warnings_release(struct warnings *warnings);

#endif
