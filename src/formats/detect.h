#ifndef PROF_DETECT_H
#define PROF_DETECT_H

#include "formats/format.h"

/*
 * The format of the reader's input, by its content, of which nothing is consumed. If there is none,
 * NULL, with `why` set to what the input seems to be.
 */
const struct format *format_detect(struct input *input, const char **why);

struct probe probe_of(struct text head, bool is_whole);

#endif
