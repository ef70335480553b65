/* What the flame graph and the tree view of async-profiler share: a tree of named totals. */
#ifndef PROF_ASYNC_PROFILER_PAGE_H
#define PROF_ASYNC_PROFILER_PAGE_H

#include "base/map.h"
#include "shapes/outline.h"

/* Set `outline.reader`, and leave the rest zero. */
struct page {
    struct outline outline;
    struct buffer unit_word; /* the page's own, or empty for samples; set it before the first row */
    struct scaled_unit unit;
    struct pool names;
    struct map frames; /* by name and kind */
};

struct page_row {
    size_t depth; /* 0 is the sum of all */
    struct text name;
    enum frame_kind kind;
    struct text total; /* digits */
};

/* Rows come in preorder. */
int page_add_row(struct page *page, const struct page_row *row);

/* Weighs the rows that are still open. */
void page_release(struct page *page);

#endif
