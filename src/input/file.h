/* Where an input's bytes first come from. After a failure the input may still be released. */
#ifndef PROF_FILE_H
#define PROF_FILE_H

#include "input/input.h"

/* A path of "-" is standard input. */
int input_open_file(struct input *input, const char *path, struct input_context context);

/* A stretch of a file that has a descriptor, from and to offsets in the file. */
void input_open_range(struct input *input, const struct input *file, uint64_t start, uint64_t end,
                      struct input_context context);

/* Borrows the bytes, and gives at most `step` of them a read. */
void input_open_memory(struct input *input, const char *name, struct text bytes, size_t step,
                       struct input_context context);

#endif
