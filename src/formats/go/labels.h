/* The labels of runtime/pprof, as Go prints them: {"route":"/cart", "shop":"7"} */
#ifndef PROF_GO_LABELS_H
#define PROF_GO_LABELS_H

#include "base/object.h"

/* A key that is among `taken`, which ends with NULL, or that prof reserves, gains "tag.". */
void go_add_labels(struct object *metadata, struct text labels, const char *const *taken);

#endif
