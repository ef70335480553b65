/* A recording that Instruments saved as a .trace bundle. */
#ifndef PROF_INSTRUMENTS_BUNDLE_H
#define PROF_INSTRUMENTS_BUNDLE_H

#include "input/archive.h"
#include "reader/reader.h"

bool bundle_claims(const struct archive *archive);
int bundle_read(struct reader *reader, struct archive *archive);

#endif
