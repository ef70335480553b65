#ifndef PROF_LIMIT_H
#define PROF_LIMIT_H

#include "model/profile.h"

#define DEFAULT_ENTRY_LIMIT 32

/* Keeps each block's heaviest entries of metadata, and counts the others. */
void limit_entries(struct profile *profile, size_t limit);

#endif
