/*
 * libdw reads the call frame information (section 6.4 of DWARF 5), and gives an expression for each
 * register. Its own unwinder, in libdwfl, does that anew for each frame of each sample, and wants
 * a session for each process; so here the expressions are kept, and evaluated.
 */
#include "symbols/unwinder.h"

#include "parse/cursor.h"

#ifdef HAVE_ELFUTILS
#include <dwarf.h>
#include <elfutils/libdw.h>
#endif

#define BY_FRAME_POINTER 0
#define WORD_BYTES 8
/* A frame pointer that is further up than this is taken for some other value. */
#define LARGEST_PLAIN_FRAME 0x4000

const struct architecture architecture_x86_64 = {"x86_64", 17, 7, 6, 16, UINT64_MAX};
const struct architecture architecture_aarch64 = {"aarch64", 32, 31, 29, 30, UINT64_MAX >> 16};

struct operation {
    uint8_t code;
    uint64_t operand, offset;
};

/* An expression: a stretch of the unwinder's operations. */
struct recipe {
    int target; /* the register that it restores */
    size_t first, count;
};

struct rule {
    struct recipe frame_address;
    size_t first, count; /* of the unwinder's recipes */
    bool is_outermost, is_signal_frame;
};

struct unwinder {
    const struct architecture *architecture;
    ARRAY(struct rule) rules; /* rule `id` is at id - 1 */
    ARRAY(struct recipe) recipes;
    ARRAY(struct operation) operations;
};

struct unwinder *unwinder_new(const struct architecture *architecture)
{
    struct unwinder *unwinder = memory_new(1, sizeof *unwinder);
    unwinder->architecture = architecture;
    return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
    if (!unwinder)
        return;
    ARRAY_RELEASE(unwinder->rules);
    ARRAY_RELEASE(unwinder->recipes);
    ARRAY_RELEASE(unwinder->operations);
    free(unwinder);
}

/* 0 outside the copy. perf does not read its last word, and stacks should end where perf's do. */
static uint64_t load(const struct unwind_state *state, uint64_t address)
{
    uint64_t offset = address - state->stack_address;
    if (offset >= state->stack.size || state->stack.size - offset <= WORD_BYTES)
        return 0;
    struct cursor cursor = cursor_over(text_after(state->stack, (size_t)offset));
    return cursor_u64(&cursor);
}

static enum unwind_result enter_caller(const struct architecture *architecture,
                                       struct unwind_state *state, bool is_after_call)
{
    state->pc = state->registers[architecture->return_address] & architecture->address_mask;
    state->is_after_call = is_after_call;
    return state->pc ? UNWIND_CALLER : UNWIND_OUT_OF_STACK;
}

/* Both architectures keep the caller's frame pointer there, and the return address after it. */
static enum unwind_result follow_frame_pointer(const struct architecture *architecture,
                                               struct unwind_state *state)
{
    uint64_t *registers = state->registers;
    uint64_t frame = registers[architecture->frame_pointer];
    if (frame - registers[architecture->stack_pointer] > LARGEST_PLAIN_FRAME)
        return UNWIND_END;
    registers[architecture->frame_pointer] = load(state, frame);
    registers[architecture->return_address] = load(state, frame + WORD_BYTES);
    registers[architecture->stack_pointer] = frame + 2 * WORD_BYTES;
    return enter_caller(architecture, state, true);
}

#ifdef HAVE_ELFUTILS

static struct recipe keep_recipe(struct unwinder *unwinder, int target, const Dwarf_Op *operations,
                                 size_t count)
{
    struct recipe recipe = {target, unwinder->operations.count, count};
    for (const Dwarf_Op *at = operations; at < operations + count; at++) {
        struct operation operation = {at->atom, at->number, at->number2};
        if (at->atom >= DW_OP_breg0 && at->atom <= DW_OP_breg31)
            operation = (struct operation){DW_OP_bregx, at->atom - DW_OP_breg0, at->number};
        else if (at->atom >= DW_OP_lit0 && at->atom <= DW_OP_lit31)
            operation = (struct operation){DW_OP_constu, at->atom - DW_OP_lit0, 0};
        else if (at->atom >= DW_OP_const1u && at->atom <= DW_OP_consts)
            operation.code = DW_OP_constu;
        ARRAY_PUSH(unwinder->operations, operation);
    }
    return recipe;
}

uint32_t unwinder_rule(struct unwinder *unwinder, struct binary *binary, uint64_t offset)
{
    const struct architecture *architecture = unwinder->architecture;
    Dwarf_Frame *frame = symbolizer_call_frame(binary, offset);
    Dwarf_Op room[3];
    Dwarf_Op *operations;
    size_t count;
    if (!frame || dwarf_frame_cfa(frame, &operations, &count) != 0 || !count) {
        free(frame);
        return BY_FRAME_POINTER;
    }
    struct rule rule = {.frame_address = keep_recipe(unwinder, 0, operations, count),
                        .first = unwinder->recipes.count};
    dwarf_frame_info(frame, NULL, NULL, &rule.is_signal_frame);
    for (int i = 0; i < architecture->register_count; i++) {
        if (dwarf_frame_register(frame, i, room, &operations, &count) != 0)
            continue;
        /* With no operations the register is unchanged or, if they are not NULL, undefined. */
        if (count)
            ARRAY_PUSH(unwinder->recipes, keep_recipe(unwinder, i, operations, count));
        else if (operations && i == architecture->return_address)
            rule.is_outermost = true;
    }
    free(frame);
    rule.count = unwinder->recipes.count - rule.first;
    ARRAY_PUSH(unwinder->rules, rule);
    return (uint32_t)unwinder->rules.count;
}

static bool combine(uint8_t code, uint64_t *left, uint64_t right)
{
    switch (code) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    case DW_OP_drop:
        return true;
    default:
        return false;
    }
}

/*
 * Knows what compilers, linkers and libc write: PLT stubs, realigned stacks and signal frames. The
 * result of an expression is an address to load from, unless `is_value` or the expression says so.
 */
static bool evaluate(const struct unwinder *unwinder, struct recipe recipe, bool is_value,
                     const struct unwind_state *state, uint64_t frame_address, uint64_t *result)
{
    uint64_t values[8] = {0};
    size_t top = 0;
    for (size_t i = 0; i < recipe.count; i++) {
        const struct operation *operation = &unwinder->operations.at[recipe.first + i];
        uint8_t code = operation->code;
        if (top + 1 == COUNT_OF(values))
            return false;
        if (code == DW_OP_call_frame_cfa)
            values[++top] = frame_address;
        else if (code == DW_OP_plus_uconst)
            values[top] += operation->operand;
        else if (code == DW_OP_constu)
            values[++top] = operation->operand;
        else if (code == DW_OP_bregx && operation->operand < UNWIND_REGISTERS)
            values[++top] = state->registers[operation->operand] + operation->offset;
        else if (code == DW_OP_regx && operation->operand < UNWIND_REGISTERS)
            values[++top] = state->registers[operation->operand];
        else if (code == DW_OP_deref)
            values[top] = load(state, values[top]);
        else if (top && combine(code, &values[top - 1], values[top]))
            top--;
        else if (code != DW_OP_stack_value)
            return false;
        is_value |= code == DW_OP_stack_value || code == DW_OP_regx;
    }
    *result = is_value ? values[top] : load(state, values[top]);
    return true;
}

enum unwind_result unwinder_step(const struct unwinder *unwinder, uint32_t id,
                                 struct unwind_state *state)
{
    const struct architecture *architecture = unwinder->architecture;
    if (id == BY_FRAME_POINTER)
        return follow_frame_pointer(architecture, state);
    const struct rule *rule = &unwinder->rules.at[id - 1];
    const struct unwind_state callee = *state;
    uint64_t frame_address;
    if (rule->is_outermost ||
        !evaluate(unwinder, rule->frame_address, true, &callee, 0, &frame_address))
        return UNWIND_END;
    /* So it goes when a frame pointer was lost with the slot that an epilogue had popped. */
    if (frame_address < callee.stack_address)
        return UNWIND_END;
    state->registers[architecture->stack_pointer] = frame_address;
    for (size_t i = rule->first; i < rule->first + rule->count; i++) {
        struct recipe recipe = unwinder->recipes.at[i];
        if (!evaluate(unwinder, recipe, false, &callee, frame_address,
                      &state->registers[recipe.target]))
            return UNWIND_END;
    }
    enum unwind_result result = enter_caller(architecture, state, !rule->is_signal_frame);
    bool is_stuck =
        state->pc == callee.pc && frame_address == callee.registers[architecture->stack_pointer];
    return is_stuck ? UNWIND_END : result;
}

#else

uint32_t unwinder_rule(struct unwinder *unwinder, struct binary *binary, uint64_t offset)
{
    (void)unwinder;
    (void)binary;
    (void)offset;
    return BY_FRAME_POINTER;
}

enum unwind_result unwinder_step(const struct unwinder *unwinder, uint32_t rule,
                                 struct unwind_state *state)
{
    (void)rule;
    return follow_frame_pointer(unwinder->architecture, state);
}

#endif
