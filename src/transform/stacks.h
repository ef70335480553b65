/* Transforms that go by a stack's frames. Each rewrites the profile in place. */
#ifndef PROF_STACKS_H
#define PROF_STACKS_H

#include "model/profile.h"
#include "transform/pattern.h"

/* Each looks at the stack as it was read, and a frame matches if any of the patterns does. */
struct stack_filter {
    struct patterns *focus, *ignore, *hide, *root;
};

void stacks_filter(struct profile *profile, const struct stack_filter *filter);

/* A call of a function that is already on the stack goes back to that frame. */
void stacks_fold_recursion(struct profile *profile);

/* The first `roots` levels stay in place. Cells keep their ids. */
void stacks_reverse(struct profile *profile, size_t roots);

#endif
