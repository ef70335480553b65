/* Places in scripts, as JavaScript engines print them. */
#ifndef PROF_POSITION_H
#define PROF_POSITION_H

#include "base/text.h"

/* Takes ":LINE" or ":LINE:COLUMN" off the end of a text. False, and no change, if it has neither.
 */
bool position_take(struct text *text, int64_t *line);

#endif
