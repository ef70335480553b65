#ifndef PROF_OTLP_WRITE_H
#define PROF_OTLP_WRITE_H

#include "formats/format.h"

int otlp_write(struct writer *writer);

#endif
