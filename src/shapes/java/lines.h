/* The lines of stack traces, which people paste and so often leave without a last line break. */
#ifndef PROF_JAVA_LINES_H
#define PROF_JAVA_LINES_H

#include "reader/reader.h"

/*
 * As input_line, but without trailing blanks. A last line without an end is kept if it ends as a
 * whole line of a trace does; otherwise it was cut, and is skipped and told.
 */
bool java_next_line(struct reader *reader, struct text *line);

#endif
