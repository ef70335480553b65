/* Stacks a source on an input, to turn its bytes into others. */
#ifndef PROF_LAYER_H
#define PROF_LAYER_H

#include "input/input.h"

/* Moves the input to `below`, for `source` to read and to release, and starts it anew on `source`.
 */
static inline void input_push_layer(struct input *input, struct source *source, struct input *below)
{
    *below = *input;
    input_init(input, below->name, below->context, source);
    input->layers = below->layers;
}

#endif
