#ifndef PROF_GO_TRACEBACK_H
#define PROF_GO_TRACEBACK_H

#include "reader/reader.h"

bool go_is_goroutine_header(struct text line);

/* Whether some header is followed by a frame. */
bool go_has_traceback(struct text lines);

/* Keeps a line that says why the program died as a fact. */
void go_note_cause(struct profile *profile, struct text line);

/* `header` is the line that was consumed last. */
int go_read_traceback(struct reader *reader, struct text header);

#endif
