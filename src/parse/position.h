/* Places in source files. Each function returns false, and changes nothing, if there is none. */
#ifndef PROF_POSITION_H
#define PROF_POSITION_H

#include "base/text.h"

/* Takes ":LINE" off the end of a text. */
bool position_take_line(struct text *text, int64_t *line);

/* Takes ":LINE" or ":LINE:COLUMN" off the end of a text. */
bool position_take(struct text *text, int64_t *line);

#endif
