/* The source of functions, with each line's weight. */
#ifndef PROF_LISTING_H
#define PROF_LISTING_H

#include "report/source_texts.h"
#include "report/table.h"

struct listing_options {
    struct patterns *chosen;
    struct source_texts *sources;
    size_t context; /* lines around those that have weight */
    struct report_rows rows;
};

void listing_write(struct buffer *out, const struct profile *profile,
                   const struct listing_options *options, const struct report_style *style,
                   struct warnings *warnings);

#endif
