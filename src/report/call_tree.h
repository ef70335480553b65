/* The call tree as text, Markdown or JSON. For a diff, the tree of its changes. */
#ifndef PROF_CALL_TREE_H
#define PROF_CALL_TREE_H

#include "report/pruned_tree.h"
#include "report/table.h"

void call_tree_write(struct buffer *out, const struct functions *functions,
                     const struct call_tree_options *options, const struct report_style *style);

#endif
