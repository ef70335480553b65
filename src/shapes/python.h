/* Frames from Python's profilers, which may show C code between those of the interpreter. */
#ifndef PROF_PYTHON_H
#define PROF_PYTHON_H

#include "reader/reader.h"

/* Whether the place where a frame ran is a library, or a source file of compiled code. */
bool python_is_native(struct text file, int64_t line);

/* `frame` has a name, the file and the line that ran, and perhaps a column. */
uint32_t python_frame(struct reader *reader, struct frame_texts frame);

#endif
