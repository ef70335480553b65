/* Reads the nested lists of a tree view, a line at a time. */
#ifndef PROF_ASYNC_PROFILER_TREE_VIEW_H
#define PROF_ASYNC_PROFILER_TREE_VIEW_H

#include "formats/async_profiler_html/page.h"

/* Set `page`, and leave the rest zero. */
struct tree_view {
    struct page *page;
    size_t depth; /* of the open list; 0 before and after the tree */
    struct buffer total, name;
};

/* The line is trimmed. */
int tree_view_read_line(struct tree_view *view, struct text line);

void tree_view_release(struct tree_view *view);

#endif
