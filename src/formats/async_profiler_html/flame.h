/* Reads the script of a flame graph, a line at a time. */
#ifndef PROF_ASYNC_PROFILER_FLAME_H
#define PROF_ASYNC_PROFILER_FLAME_H

#include "formats/async_profiler_html/page.h"

#define FLAME_TYPE_BITS 3

/* Set `page`, and leave the rest zero. */
struct flame {
    struct page *page;
    enum frame_kind kinds[1 << FLAME_TYPE_BITS]; /* by type, in the order of the page's palette */
    size_t kind_count;
    bool is_in_pool;
    ARRAY(uint32_t) pool; /* ids of the page's names */
    uint64_t level;       /* of the last frame */
    struct buffer width;  /* likewise */
    struct buffer name;
};

/* The line is trimmed. */
int flame_read_line(struct flame *flame, struct text line);

void flame_release(struct flame *flame);

#endif
