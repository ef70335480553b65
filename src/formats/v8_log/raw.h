/* The log as V8 writes it. */
#ifndef PROF_V8LOG_RAW_H
#define PROF_V8LOG_RAW_H

#include "formats/v8_log/ticks.h"

bool v8_is_raw_log(struct text head);
int v8_read_raw_log(struct v8_ticks *ticks);

#endif
