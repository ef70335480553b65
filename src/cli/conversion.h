#ifndef PROF_CONVERSION_H
#define PROF_CONVERSION_H

#include "cli/run.h"

/* The whole of a command that reads all its inputs, and writes their sum in one format. */
int conversion_run(struct run *run, const char *format_name);

#endif
