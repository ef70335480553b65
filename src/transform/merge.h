#ifndef PROF_MERGE_H
#define PROF_MERGE_H

#include "base/warnings.h"
#include "model/profile.h"

/*
 * Adds `addend` to `sum`. If `sum` has no metric yet the two are swapped, which spares a copy;
 * otherwise `addend` is left as it is. Metrics pair by name; an addend that lacks the sum's chosen
 * metric joins it with its own. Its clock is set to start with the sum's. `name` is for messages.
 */
int merge_profile(struct profile *sum, struct profile *addend, const char *name,
                  struct warnings *warnings, struct error *error);

/* Whether weights in the two units may be added or compared. */
bool merge_units_agree(enum unit a, enum unit b);

/* Fails if the chosen metric of `addend` cannot be added to a metric of that name and unit. */
int merge_check_unit(struct text metric, enum unit unit, const struct profile *addend,
                     const char *name, struct error *error);

#endif
