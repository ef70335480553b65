/* From a thread's registers and a copy of the top of its stack to its callers, one at a time. */
#ifndef PROF_UNWINDER_H
#define PROF_UNWINDER_H

#include "symbols/symbolizer.h"

#define UNWIND_REGISTERS 32

/* Registers are numbered as in DWARF. */
struct architecture {
    const char *name; /* as uname -m prints it */
    int register_count;
    int stack_pointer, frame_pointer, return_address;
    uint64_t address_mask; /* leaves out what pointer authentication adds */
};

extern const struct architecture architecture_x86_64, architecture_aarch64;

struct unwind_state {
    uint64_t registers[UNWIND_REGISTERS];
    uint64_t pc;
    bool is_after_call; /* `pc` is a return address, so the frame's own code is just before it */
    struct text stack;
    uint64_t stack_address;
    bool has_left_stack; /* some word was wanted that the copy lacks */
};

enum unwind_result {
    UNWIND_CALLER,       /* the state is now the caller's */
    UNWIND_END,          /* there is no caller, or no way to find it */
    UNWIND_OUT_OF_STACK, /* the caller is beyond the copy of the stack */
};

/* It keeps the rules. Several threads may use one at once. */
struct unwinder *unwinder_new(const struct architecture *architecture);
void unwinder_free(struct unwinder *unwinder);

/*
 * How to leave the frame at an offset in a binary: by its call frame information, or else by the
 * frame pointer, as also where `binary` is NULL. This is the costly part, so keep the result.
 */
const struct unwind_rule *unwinder_rule(struct unwinder *unwinder, struct binary *binary,
                                        uint64_t offset);

enum unwind_result unwinder_step(const struct unwind_rule *rule, struct unwind_state *state);

/* Whether the return address is known to be still in its register, as in an AArch64 leaf. */
bool unwinder_keeps_return_address(const struct unwind_rule *rule);

#endif
