#ifndef PROF_PPROF_MAPPINGS_H
#define PROF_PPROF_MAPPINGS_H

#include "formats/pprof/encoder.h"

/* Writes the modules, the program first. Says whether some address in them still lacks a name. */
bool mappings_write(struct encoder *encoder);

#endif
