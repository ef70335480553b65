/* From the stack table to the profile's nodes. */
#ifndef PROF_FIREFOX_STACKS_H
#define PROF_FIREFOX_STACKS_H

#include "formats/firefox/process.h"

/* Fills `tables->stacks`, unless that is done. */
int firefox_resolve_stacks(struct reader *reader, const struct firefox_process *process,
                           struct firefox_tables *tables);

#endif
