/* From a command's operands to the profiles that it shows. Callers release those even on failure.
 */
#ifndef PROF_INPUTS_H
#define PROF_INPUTS_H

#include "cli/run.h"

/* Reads, sums and reshapes all the inputs. */
int inputs_load(struct run *run, unsigned keep, struct profile *sum);

/* Reads and reshapes OLD and NEW. */
int inputs_load_sides(struct run *run, unsigned keep, struct profile sides[2]);

#endif
