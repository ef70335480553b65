/* The inner loops of the big text readers. */
#ifndef PROF_SCAN_H
#define PROF_SCAN_H

#include "base/hash.h"

/* A line together with the indented lines after it. */
struct text_block {
    size_t size; /* NOT_FOUND if the text ends before a line that is not indented starts */
    size_t lines;
    struct digest digest; /* as hash_digest gives it */
};

/* The text's first block, by whichever of the next two the processor can run. */
struct text_block scan_block(struct text text);
struct text_block scan_block_portably(struct text text);
struct text_block scan_block_with_avx2(struct text text);

/* How many bytes two texts share at their starts, or at their ends. */
size_t scan_shared_start(struct text a, struct text b);
size_t scan_shared_end(struct text a, struct text b);

#endif
