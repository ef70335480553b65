/* Pairs the programs of two profiles, which may have run under different names. */
#ifndef PROF_PROGRAMS_H
#define PROF_PROGRAMS_H

#include "base/warnings.h"
#include "transform/identity.h"

/*
 * Of the roots that only one side has, takes each side's heaviest. If the two are one program, the
 * old takes the new one's name, and so does its code that has no symbols. Where neither side says
 * which roots only group, that is a guess: it is only made under `is_strict`, and with a warning.
 */
void programs_unify_names(struct profile *old, struct profile *new,
                          const struct identity_options *options, struct warnings *warnings);

#endif
