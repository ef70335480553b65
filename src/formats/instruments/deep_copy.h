/* A call tree that was copied from Instruments as text. */
#ifndef PROF_INSTRUMENTS_DEEP_COPY_H
#define PROF_INSTRUMENTS_DEEP_COPY_H

#include "shapes/sheet.h"

bool deep_copy_is_header(const struct csv *header);
int deep_copy_read(struct reader *reader);

#endif
