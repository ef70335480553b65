#ifndef PROF_MERGE_H
#define PROF_MERGE_H

#include "base/warnings.h"
#include "model/profile.h"

/*
 * Adds `addend` to `sum`, which may be empty; `addend` is then only good for releasing. The chosen
 * metrics pair whatever their names, if their units agree, and the others pair by name. The
 * addend's clock is set to start with the sum's. `name` is the addend's, for messages.
 */
int merge_profile(struct profile *sum, struct profile *addend, const char *name,
                  struct warnings *warnings, struct error *error);

/* Whether weights in the two units may be added or compared. */
bool merge_units_agree(enum unit a, enum unit b);

#endif
