/* Which function of one profile is which of another. */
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
 * By frame: a name that is equal for the same function. A kind suffix, a line or a thread's id in a
 * name does not tell functions apart, and the new side's spelling is the one that is kept.
 */
struct identities {
    struct text *old_names, *new_names;
    struct arena texts;
};

void identities_init(struct identities *identities, const struct profile *old,
                     const struct profile *new, const struct identity_options *options);
void identities_release(struct identities *identities);

#endif
