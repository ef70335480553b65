/* Pairs the programs of two profiles, which may have run under different names. */
#ifndef PROF_PROGRAMS_H
#define PROF_PROGRAMS_H

#include "model/profile.h"

/*
 * Where each side has just one grouping root that the other lacks, the old one takes the new one's
 * name, and so does its program's code that has no symbols.
 */
void programs_unify_names(struct profile *old, struct profile *new, bool has_pids);

#endif
