#ifndef PROF_DETECT_H
#define PROF_DETECT_H

#include "formats/format.h"

struct detection {
    const struct format *format; /* or NULL */
    enum bid bid;
    const char *why;    /* without a format: what the input seems to be, or NULL */
    size_t title_lines; /* above the data; these alone have been consumed */
};

struct detection format_detect(struct input *input);

struct probe probe_of(struct text head, bool is_whole);

#endif
