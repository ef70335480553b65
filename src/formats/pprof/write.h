#ifndef PROF_PPROF_WRITE_H
#define PROF_PPROF_WRITE_H

#include "formats/format.h"

int pprof_write(struct writer *writer);

#endif
