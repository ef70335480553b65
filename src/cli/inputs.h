/* From a command's operands and options to the pipeline that loads them. */
#ifndef PROF_INPUTS_H
#define PROF_INPUTS_H

#include "cli/run.h"

/* Sets up `run->pipeline`, completes the list of files, and starts the progress line. */
int inputs_prepare(struct run *run, unsigned keep);

/* That, and the sum of all the inputs. The caller releases it, even after a failure. */
int inputs_load(struct run *run, unsigned keep, struct profile *sum);

#endif
