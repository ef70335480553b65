#include "shapes/stacks/stack.h"

#include "parse/position.h"

static uint32_t frame_of_kind(struct profile *profile, uint32_t id, enum frame_kind kind)
{
    struct frame frame = profile->frames.at[id];
    if (frame.kind == kind || !(profile->keep & KEEP_SOURCE))
        return id;
    frame.kind = kind;
    return profile_intern_frame(profile, frame);
}

bool stack_add_line(struct stack *stack, struct text line)
{
    uint32_t id = pool_intern(&stack->line_texts, line);
    if (!id)
        return false;
    if (id > stack->lines.count) {
        stack->is_kernel_line = false;
        uint32_t frame = stack->parse(stack, line);
        ARRAY_PUSH(stack->lines, (struct stack_line){frame, stack->is_kernel_line});
    }
    struct stack_line known = stack->lines.at[id - 1];
    if (known.frame == NO_ID)
        return false;
    stack_add_frame(stack, known.frame);
    if (known.is_kernel)
        stack->kernel_in_part = stack->part.count;
    return true;
}

void stack_add_frame(struct stack *stack, uint32_t frame)
{
    ARRAY_PUSH(stack->part, frame);
    profile_check_depth(stack->reader->profile, stack_depth(stack));
}

void stack_mark_last(struct stack *stack, enum frame_kind kind)
{
    if (stack->part.count)
        ARRAY_LAST(stack->part) =
            frame_of_kind(stack->reader->profile, ARRAY_LAST(stack->part), kind);
}

void stack_end_part(struct stack *stack)
{
    struct profile *profile = stack->reader->profile;
    for (size_t i = 0; i < stack->kernel_in_part; i++) {
        uint32_t frame = stack->part.at[i];
        bool is_waker = profile->frames.at[frame].kind == FRAME_WAKER;
        ARRAY_PUSH(stack->kernel, is_waker ? frame : frame_of_kind(profile, frame, FRAME_KERNEL));
    }
    for (size_t i = stack->kernel_in_part; i < stack->part.count; i++)
        ARRAY_PUSH(stack->user, stack->part.at[i]);
    stack->part.count = stack->kernel_in_part = 0;
}

uint32_t stack_take_node(struct stack *stack, uint32_t parent)
{
    struct profile *profile = stack->reader->profile;
    stack_end_part(stack);
    uint32_t node = profile_reversed_stack(profile, parent, stack->user.at, stack->user.count);
    node = profile_reversed_stack(profile, node, stack->kernel.at, stack->kernel.count);
    stack_clear(stack);
    return node;
}

/* Such as main, _start, __clone3 and runtime.goexit; or code without a name, which may be any. */
static bool may_start_thread(struct text name)
{
    static const char *const words[] = {"main",  "MAIN",   "Main",          "start", "Start",
                                        "clone", "goexit", "_pthread_body", "0x",    "["};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_contains(name, words[i]))
            return true;
    return false;
}

void stack_check_last(struct stack *stack, bool is_unwound)
{
    const struct profile *profile = stack->reader->profile;
    if (!stack->part.count)
        return;
    const struct function *outermost = profile_function_of(profile, ARRAY_LAST(stack->part));
    bool has_caller = false;
    for (size_t id = 1; id < profile->nodes.count; id++) {
        struct node node = profile->nodes.at[id];
        if (profile_function_of(profile, node.frame)->name != outermost->name)
            continue;
        if (node.parent == ROOT_NODE ||
            profile_function_of(profile, profile->nodes.at[node.parent].frame)->traits &
                FUNCTION_IS_GROUP)
            return;
        has_caller = true;
    }
    struct text name = profile_text(profile, outermost->name);
    if (has_caller)
        reader_lose(stack->reader,
                    "the last stack stops at %.*s, which has a caller in all others; is the text "
                    "cut short?",
                    TEXT_ARGS(name));
    else if (is_unwound && !may_start_thread(name))
        reader_warn(
            stack->reader,
            "the last stack stops at %.*s, and not where its thread starts; is the text cut short?",
            TEXT_ARGS(name));
}

void stack_clear(struct stack *stack)
{
    stack->kernel.count = stack->user.count = stack->part.count = stack->kernel_in_part = 0;
}

void stack_release(struct stack *stack)
{
    pool_release(&stack->line_texts);
    ARRAY_RELEASE(stack->lines);
    ARRAY_RELEASE(stack->kernel);
    ARRAY_RELEASE(stack->user);
    ARRAY_RELEASE(stack->part);
}

void stack_parse_source(struct frame_texts *frame, struct text source)
{
    position_take(&source, &frame->line);
    frame->file = source;
}

void stack_parse_line_source(struct frame_texts *frame, struct text source)
{
    position_take(&source, &frame->line);
    frame->line_file = source;
}
