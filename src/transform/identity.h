/* Which name in one profile is which in another. */
#ifndef PROF_IDENTITY_H
#define PROF_IDENTITY_H

#include "model/profile.h"

struct identity_options {
    bool strip_hex;
    bool has_pids;    /* root frames end in a process id */
    bool keeps_lines; /* lines were asked for, and so do tell frames apart */
    bool is_strict;   /* one function's spellings are joined even where both sides have them all */
};

/*
 * Renames functions so that the same one has one name on both sides, which is the new side's. A
 * kind suffix, a line, a thread's id or a closure's number in a name does not tell functions apart.
 * Afterwards the two profiles are only good for being copied.
 */
void identity_unify_names(struct profile *old, struct profile *new,
                          const struct identity_options *options);

#endif
