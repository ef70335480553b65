/*
 * libdw reads the call frame information (section 6.4 of DWARF 5), and gives an expression for each
 * register. Its own unwinder, in libdwfl, does that anew for each frame of each sample, and wants
 * a session for each process; so here the expressions are kept, and evaluated.
 */
#include "symbols/unwinder.h"

#include "base/hash.h"
#include "base/index.h"
#include "base/lock.h"
#include "parse/cursor.h"

#ifdef HAVE_ELFUTILS
#include <dwarf.h>
#include <elfutils/libdw.h>
#endif

#define MOST_OPERATIONS 96
#define WORD_BYTES 8
/* A frame pointer that is further up than this is taken for some other value. */
#define LARGEST_PLAIN_FRAME 0x4000

const struct architecture architecture_x86_64 = {"x86_64", 17, 7, 6, 16, UINT64_MAX};
const struct architecture architecture_aarch64 = {"aarch64", 32, 31, 29, 30, UINT64_MAX >> 16};

struct operation {
    uint8_t code, base; /* the register that it reads */
    uint64_t operand;
};

/*
 * An expression: a stretch of the rule's operations. Nearly all have none: then the frame's address
 * is a register plus `offset`, and a register was saved at the frame's address plus `offset`.
 */
struct recipe {
    uint8_t number; /* of the register that it restores, or that gives the frame's address */
    uint8_t first, count;
    int32_t offset;
};

/* Equal rules are kept once, so they are compared as bytes, up to the last operation. */
struct unwind_rule {
    const struct architecture *architecture;
    bool is_by_frame_pointer, is_outermost, is_signal_frame;
    uint8_t recipe_count, operation_count;
    struct recipe frame_address, recipes[UNWIND_REGISTERS];
    struct operation operations[MOST_OPERATIONS];
};

struct unwinder {
    struct unwind_rule by_frame_pointer;
    pthread_mutex_t lock;
    ARRAY(struct unwind_rule *) rules;
    struct index index;
};

struct unwinder *unwinder_new(const struct architecture *architecture)
{
    struct unwinder *unwinder = memory_new(1, sizeof *unwinder);
    unwinder->by_frame_pointer.architecture = architecture;
    unwinder->by_frame_pointer.is_by_frame_pointer = true;
    pthread_mutex_init(&unwinder->lock, NULL);
    return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
    if (!unwinder)
        return;
    for (size_t i = 0; i < unwinder->rules.count; i++)
        free(unwinder->rules.at[i]);
    ARRAY_RELEASE(unwinder->rules);
    index_release(&unwinder->index);
    pthread_mutex_destroy(&unwinder->lock);
    free(unwinder);
}

bool unwinder_keeps_return_address(const struct unwind_rule *rule)
{
    for (size_t i = 0; i < rule->recipe_count; i++)
        if (rule->recipes[i].number == rule->architecture->return_address)
            return false;
    return !rule->is_by_frame_pointer && !rule->is_outermost;
}

/* 0 outside the copy. perf does not read its last word, and stacks should end where perf's do. */
static uint64_t load(struct unwind_state *state, uint64_t address)
{
    uint64_t offset = address - state->stack_address;
    if (offset >= state->stack.size || state->stack.size - offset <= WORD_BYTES) {
        state->has_left_stack = true;
        return 0;
    }
    struct cursor cursor = cursor_over(text_after(state->stack, (size_t)offset));
    return cursor_u64(&cursor);
}

static enum unwind_result enter_caller(const struct architecture *architecture,
                                       struct unwind_state *state, bool is_after_call)
{
    state->pc = state->registers[architecture->return_address] & architecture->address_mask;
    state->is_after_call = is_after_call;
    /* Go and other runtimes end a stack with a return address of zero. */
    return state->pc ? UNWIND_CALLER : state->has_left_stack ? UNWIND_OUT_OF_STACK : UNWIND_END;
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

static void translate(struct operation *operation, const Dwarf_Op *from)
{
    uint8_t code = from->atom;
    uint64_t base = 0;
    operation->operand = from->number;
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
        base = code - DW_OP_breg0;
        code = DW_OP_bregx;
    } else if (code == DW_OP_bregx || code == DW_OP_regx) {
        base = from->number;
        operation->operand = code == DW_OP_bregx ? from->number2 : 0;
    } else if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
        operation->operand = code - DW_OP_lit0;
        code = DW_OP_constu;
    } else if (code >= DW_OP_const1u && code <= DW_OP_consts) {
        code = DW_OP_constu;
    }
    /* A register that samples do not hold makes an operation that cannot be evaluated. */
    operation->code = base < UNWIND_REGISTERS ? code : 0;
    operation->base = (uint8_t)(base % UNWIND_REGISTERS);
}

static bool keep_expression(struct unwind_rule *rule, struct recipe *recipe,
                            const Dwarf_Op *operations, size_t count)
{
    if (count > (size_t)(MOST_OPERATIONS - rule->operation_count))
        return false;
    recipe->first = rule->operation_count;
    recipe->count = (uint8_t)count;
    for (size_t i = 0; i < count; i++)
        translate(&rule->operations[rule->operation_count++], &operations[i]);
    return true;
}

static bool keep_offset(struct recipe *recipe, uint64_t offset)
{
    recipe->offset = (int32_t)offset;
    return (uint64_t)(int64_t)recipe->offset == offset;
}

static bool keep_frame_address(struct unwind_rule *rule, Dwarf_Frame *frame)
{
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return false;
    struct recipe *recipe = &rule->frame_address;
    recipe->number = (uint8_t)operations->number;
    return (count == 1 && operations->atom == DW_OP_bregx &&
            operations->number < UNWIND_REGISTERS && keep_offset(recipe, operations->number2)) ||
           keep_expression(rule, recipe, operations, count);
}

static bool fill_rule(Dwarf_Frame *frame, void *context)
{
    struct unwind_rule *rule = context;
    if (!keep_frame_address(rule, frame))
        return false;
    dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
    for (int i = 0; i < rule->architecture->register_count; i++) {
        Dwarf_Op room[3];
        Dwarf_Op *operations;
        size_t count;
        if (dwarf_frame_register(frame, i, room, &operations, &count) != 0)
            continue;
        /* With no operations the register is unchanged or, if they are not NULL, undefined. */
        if (!count) {
            rule->is_outermost |= operations && i == rule->architecture->return_address;
            continue;
        }
        bool is_at_frame = operations[0].atom == DW_OP_call_frame_cfa && count == 2;
        /* The stack pointer is the frame's address unless the rule says otherwise. */
        if (is_at_frame && operations[1].atom == DW_OP_stack_value &&
            i == rule->architecture->stack_pointer)
            continue;
        struct recipe *recipe = &rule->recipes[rule->recipe_count++];
        recipe->number = (uint8_t)i;
        bool is_plain = is_at_frame && operations[1].atom == DW_OP_plus_uconst &&
                        keep_offset(recipe, operations[1].number);
        if (!is_plain && !keep_expression(rule, recipe, operations, count))
            return false;
    }
    return true;
}

static struct text bytes_of_rule(const struct unwind_rule *rule)
{
    return text_between((const char *)rule,
                        (const char *)(rule->operations + rule->operation_count));
}

static const struct unwind_rule *intern_rule(struct unwinder *unwinder,
                                             const struct unwind_rule *rule)
{
    struct index_probe probe = index_probe(&unwinder->index, hash_text(bytes_of_rule(rule)));
    for (uint32_t id; index_next(&probe, &id);)
        if (text_equal(bytes_of_rule(unwinder->rules.at[id]), bytes_of_rule(rule)))
            return unwinder->rules.at[id];
    index_insert(&probe, unwinder->rules.count);
    struct unwind_rule *copy = memory_new(1, sizeof *copy);
    memcpy(copy, rule, sizeof *copy);
    ARRAY_PUSH(unwinder->rules, copy);
    return copy;
}

const struct unwind_rule *unwinder_rule(struct unwinder *unwinder, struct binary *binary,
                                        uint64_t offset)
{
    struct unwind_rule rule;
    memset(&rule, 0, sizeof rule);
    rule.architecture = unwinder->by_frame_pointer.architecture;
    if (!binary || !symbolizer_visit_call_frame(binary, offset, fill_rule, &rule))
        return &unwinder->by_frame_pointer;
    lock_busy(&unwinder->lock);
    const struct unwind_rule *kept = intern_rule(unwinder, &rule);
    pthread_mutex_unlock(&unwinder->lock);
    return kept;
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
static bool evaluate(const struct unwind_rule *rule, struct recipe recipe, bool is_value,
                     struct unwind_state *state, uint64_t frame_address, uint64_t *result)
{
    uint64_t values[8] = {0};
    size_t top = 0;
    for (size_t i = 0; i < recipe.count; i++) {
        const struct operation *operation = &rule->operations[recipe.first + i];
        uint8_t code = operation->code;
        if (top + 1 == COUNT_OF(values))
            return false;
        if (code == DW_OP_call_frame_cfa)
            values[++top] = frame_address;
        else if (code == DW_OP_plus_uconst)
            values[top] += operation->operand;
        else if (code == DW_OP_constu)
            values[++top] = operation->operand;
        else if (code == DW_OP_bregx || code == DW_OP_regx)
            values[++top] = state->registers[operation->base] + operation->operand;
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

static bool restore_registers(const struct unwind_rule *rule, struct unwind_state *state,
                              uint64_t frame_address)
{
    uint64_t values[UNWIND_REGISTERS];
    size_t count = rule->recipe_count;
    for (size_t i = 0; i < count; i++) {
        struct recipe recipe = rule->recipes[i];
        if (!recipe.count)
            values[i] = load(state, frame_address + (uint64_t)(int64_t)recipe.offset);
        else if (!evaluate(rule, recipe, false, state, frame_address, &values[i]))
            return false;
    }
    state->registers[rule->architecture->stack_pointer] = frame_address;
    for (size_t i = 0; i < count; i++)
        state->registers[rule->recipes[i].number] = values[i];
    return true;
}

enum unwind_result unwinder_step(const struct unwind_rule *rule, struct unwind_state *state)
{
    const struct architecture *architecture = rule->architecture;
    if (rule->is_by_frame_pointer)
        return follow_frame_pointer(architecture, state);
    if (rule->is_outermost)
        return UNWIND_END;
    struct recipe recipe = rule->frame_address;
    uint64_t frame_address;
    if (!recipe.count)
        frame_address = state->registers[recipe.number] + (uint64_t)(int64_t)recipe.offset;
    else if (!evaluate(rule, recipe, true, state, 0, &frame_address))
        return UNWIND_END;
    /* So it goes when a frame pointer was lost with the slot that an epilogue had popped. */
    if (frame_address < state->stack_address)
        return UNWIND_END;
    uint64_t callee_pc = state->pc;
    bool is_same_frame = frame_address == state->registers[architecture->stack_pointer];
    if (!restore_registers(rule, state, frame_address))
        return UNWIND_END;
    enum unwind_result result = enter_caller(architecture, state, !rule->is_signal_frame);
    return is_same_frame && state->pc == callee_pc ? UNWIND_END : result;
}

#else

const struct unwind_rule *unwinder_rule(struct unwinder *unwinder, struct binary *binary,
                                        uint64_t offset)
{
    (void)binary;
    (void)offset;
    return &unwinder->by_frame_pointer;
}

enum unwind_result unwinder_step(const struct unwind_rule *rule, struct unwind_state *state)
{
    return follow_frame_pointer(rule->architecture, state);
}

#endif
