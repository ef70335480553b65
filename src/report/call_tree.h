/* The call tree as text, Markdown or JSON. For a diff, the tree of its changes. */
#ifndef PROF_CALL_TREE_H
#define PROF_CALL_TREE_H

#include "report/functions.h"
#include "report/table.h"

struct call_tree_options {
    double least_share; /* in percent: what weighs, or changes, less is left out */
    size_t depth;       /* 0 for all */
    bool is_reversed;   /* the stacks run from the leaves to their callers */
};

void call_tree_write(struct buffer *out, const struct functions *functions,
                     const struct call_tree_options *options, const struct report_style *style);

#endif
