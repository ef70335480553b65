/* Gathers a stack that is printed a frame a line, leaf first. */
#ifndef PROF_STACKS_STACK_H
#define PROF_STACKS_STACK_H

#include "reader/reader.h"

struct stack;

/* The frame that a trimmed line stands for, or NO_ID. */
typedef uint32_t stack_line_parser(struct stack *stack, struct text line);

struct stack_line {
    uint32_t frame;
    bool is_kernel; /* and so is all that it calls */
};

/* All zeros but for the first two members is an empty stack. */
struct stack {
    struct reader *reader;
    stack_line_parser *parse;
    struct pool line_texts;
    ARRAY(struct stack_line) lines; /* by text */
    ARRAY(uint32_t) kernel, user, part;
    size_t kernel_in_part;
    bool is_kernel_line; /* for `parse` to set */
};

/* Parses each distinct line once. False if it is no frame. */
bool stack_add_line(struct stack *stack, struct text line);
void stack_add_frame(struct stack *stack, uint32_t frame);

/* Changes the kind of the frame that was added last, if there is one. */
void stack_mark_last(struct stack *stack, enum frame_kind kind);

/* Tracers print the kernel's and the process's part in either order; the kernel's goes on top. */
void stack_end_part(struct stack *stack);

static inline size_t stack_depth(const struct stack *stack)
{
    return stack->kernel.count + stack->user.count + stack->part.count;
}

/* The node of the frames below `parent`. Leaves the stack empty. */
uint32_t stack_take_node(struct stack *stack, uint32_t parent);

/*
 * At the end of a text where nothing marks a stack's end: tells if the open one looks cut.
 * `is_unwound` says that whole stacks reach their thread's start, as a debugger's do.
 */
void stack_check_last(struct stack *stack, bool is_unwound);

void stack_clear(struct stack *stack);
void stack_release(struct stack *stack);

/* Reads "file.c:12" or "file.c:12:5" into a frame, where that file declares the function. */
void stack_parse_source(struct frame_texts *frame, struct text source);

/* The same for compiled code whose line may have been inlined from another file. */
void stack_parse_line_source(struct frame_texts *frame, struct text source);

#endif
