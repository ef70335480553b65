/* From a command's operands to the profile that it shows. */
#ifndef PROF_INPUTS_H
#define PROF_INPUTS_H

#include "cli/run.h"

/* Reads, sums and reshapes all the inputs. The caller releases the profile, even after a failure.
 */
int inputs_load(struct run *run, unsigned keep, struct profile *sum);

#endif
