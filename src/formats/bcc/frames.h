/* The frames that bcc's tools print. */
#ifndef PROF_BCC_FRAMES_H
#define PROF_BCC_FRAMES_H

#include "shapes/stacks/stack.h"

uint32_t bcc_parse_frame(struct stack *stack, struct text line);

#endif
