#ifndef PROF_DETECT_H
#define PROF_DETECT_H

#include "formats/format.h"

struct detection {
    const struct format *format; /* or NULL */
    enum bid bid;
    struct error refusal; /* without a format: set if more can be said than that none fits */
    size_t title_lines;   /* above the data; these alone have been consumed */
};

struct detection format_detect(struct input *input);

struct probe probe_of(struct text head, bool is_whole);

#endif
