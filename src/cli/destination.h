/* Where output goes. A regular file is written beside its place, and renamed when it is whole. */
#ifndef PROF_DESTINATION_H
#define PROF_DESTINATION_H

#include "base/error.h"
#include "base/output.h"

/* There is one at a time, as a signal handler has to find its temporary file. */
int destination_open(struct output *output, const char *path, struct error *error);

/* Flushes. If the error is set, or a write has failed, the file in its place stays as it was. */
int destination_close(struct output *output, struct error *error);

/* Removes the unfinished file, if there is one. A signal handler may call it. */
void destination_abandon(void);

#endif
