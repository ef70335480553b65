/*
 * The comments in which Go's text profiles name the frames of a record, leaf first:
 *
 *     #       0x55843d54e2a9  main.plant+0x19 /opt/demo/main.go:12
 */
#ifndef PROF_GO_FRAMES_H
#define PROF_GO_FRAMES_H

#include "shapes/stacks/stack.h"

/* The parser for a stack of them. */
uint32_t go_parse_comment(struct stack *stack, struct text line);

/* Whether a line is such a comment. */
bool go_is_frame_comment(struct text line);

#endif
