#include "formats/perf_data/tracer.h"

#include "base/scan.h"
#include "parse/cursor.h"

#define MAPPING_CACHE_SIZE ((size_t)1 << 11)
#define SITE_CACHE_SIZE ((size_t)1 << 16)
#define PAGE_BITS 12
#define LARGE_BLOCK_BITS 20
/* Leaves room, below a sample's number, for the place of each address in its stack. */
#define DEPTH_BITS 16
#define AARCH64_LINK_REGISTER 30

/* In a call chain, these say whose addresses follow. */
#define CONTEXT_KERNEL ((uint64_t)-128)
#define CONTEXT_USER ((uint64_t)-512)
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define LOWEST_CONTEXT ((uint64_t)-4095)

/* perf's numbers for an architecture's registers: see asm/perf_regs.h in Linux. */
struct register_layout {
    const struct architecture *architecture;
    uint32_t usual_set; /* the low half of it, for a recording that does not name its machine */
    uint8_t pc;
    uint8_t by_dwarf_number[UNWIND_REGISTERS];
};

static const struct register_layout layouts[] = {
    {&architecture_x86_64,
     0xff0fff,
     8,
     {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8}},
    {&architecture_aarch64, 0xffffffff, 32, {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                             11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                             22, 23, 24, 25, 26, 27, 28, 29, 30, 31}},
};

struct cached_mapping {
    uint64_t address, low_bits; /* see spaces_find */
    uint64_t bias;
    uint32_t space, module;
};

struct cached_site {
    uint64_t offset;
    const struct unwind_rule *rule;
    uint32_t module;
    uint32_t site_plus_one : 30, role : 2;
};

bool tracing_find_layout(struct tracing *tracing, uint64_t register_set)
{
    if (tracing->layout)
        return true;
    struct text arch = tracing->modules->header->arch;
    if (text_is(arch, "arm64") || (!arch.size && register_set == 1U << AARCH64_LINK_REGISTER))
        arch = TEXT("aarch64");
    for (const struct register_layout *at = layouts; at < layouts + COUNT_OF(layouts); at++)
        if (arch.size ? text_is(arch, at->architecture->name)
                      : (uint32_t)register_set == at->usual_set)
            tracing->layout = at;
    if (tracing->layout)
        tracing->unwinder = unwinder_new(tracing->layout->architecture);
    return tracing->layout;
}

void tracer_init(struct tracer *tracer, struct tracing *tracing)
{
    /* An entry of zeros in the first is true: the empty space has nothing at address 0. */
    *tracer = (struct tracer){
        .tracing = tracing,
        .mapping_cache = memory_new_table(2 * MAPPING_CACHE_SIZE, sizeof *tracer->mapping_cache),
        .site_cache = memory_new_table(SITE_CACHE_SIZE, sizeof *tracer->site_cache)};
}

void tracer_release(struct tracer *tracer)
{
    ARRAY_RELEASE(tracer->sites);
    free(tracer->mapping_cache);
    free(tracer->site_cache);
}

void tracer_forget_chains(struct tracer *tracer)
{
    memset(tracer->recent, 0, sizeof tracer->recent);
}

static inline bool holds(const struct cached_mapping *slot, uint32_t space, uint64_t address)
{
    return slot->space == space && (slot->address ^ address) <= slot->low_bits;
}

/* Half of the cache is for large blocks, so that a large library does not take a slot a page. */
static inline const struct cached_mapping *find_mapping(struct tracer *tracer, uint32_t space,
                                                        uint64_t address)
{
    struct cached_mapping *large =
        &tracer->mapping_cache[((address >> LARGE_BLOCK_BITS) + space) % MAPPING_CACHE_SIZE];
    if (holds(large, space, address))
        return large;
    struct cached_mapping *small =
        &tracer->mapping_cache[MAPPING_CACHE_SIZE +
                               ((address >> PAGE_BITS) + space) % MAPPING_CACHE_SIZE];
    if (holds(small, space, address))
        return small;
    uint64_t low_bits;
    const struct perf_mapping *mapping =
        spaces_find(tracer->tracing->spaces, space, address, &low_bits);
    struct cached_mapping *slot = low_bits >> (LARGE_BLOCK_BITS - 1) ? large : small;
    *slot = (struct cached_mapping){address, low_bits, mapping ? mapping->bias : 0, space,
                                    mapping ? mapping->module : UNKNOWN_MODULE};
    return slot;
}

static void fill_slot(struct tracer *tracer, struct cached_site *slot, struct site site)
{
    uint32_t id = sites_intern(&tracer->tracing->sites, &site);
    *slot = (struct cached_site){site.offset, site.rule, site.module, (id + 1) & (UINT32_MAX >> 2),
                                 site.role & 3U};
}

/* The result is valid until the next address is pushed. */
static inline struct cached_site *push_address(struct tracer *tracer, uint32_t space,
                                               uint64_t address, enum address_role role)
{
    const struct cached_mapping *mapping = find_mapping(tracer, space, address);
    uint32_t module = mapping->module;
    uint64_t offset = address + mapping->bias;
    /* Code without frame pointers fills chains with arbitrary numbers. */
    if (module == UNKNOWN_MODULE && !tracer->tracing->keeps_unmapped_addresses)
        offset = 0;
    struct cached_site *slot =
        &tracer->site_cache[site_hash(module, offset, role) % SITE_CACHE_SIZE];
    uint64_t use = tracer->next_use++;
    if (slot->offset != offset || slot->module != module || slot->role != role ||
        !slot->site_plus_one)
        fill_slot(tracer, slot, (struct site){offset, module, role, use, NULL});
    ARRAY_PUSH(tracer->sites, slot->site_plus_one - 1U);
    return slot;
}

/* NULL where there is no code that could be left. A JIT keeps frame pointers, and has no DWARF. */
static const struct unwind_rule *find_rule(struct tracer *tracer, struct cached_site *slot)
{
    if (slot->rule)
        return slot->rule;
    const struct perf_module *module = tracer->tracing->modules->list.at[slot->module];
    if (!module->binary && module->kind != MODULE_JIT)
        return NULL;
    const struct unwind_rule *rule =
        unwinder_rule(tracer->tracing->unwinder, module->binary, slot->offset);
    fill_slot(tracer, slot,
              (struct site){slot->offset, slot->module, slot->role, UINT64_MAX, rule});
    return rule;
}

/* By perf's numbers. Those that the sample lacks are 0. */
struct sampled_registers {
    uint64_t at[64];
};

static struct sampled_registers read_registers(const struct perf_sample *sample)
{
    struct sampled_registers registers = {0};
    struct cursor cursor = cursor_over(sample->registers);
    for (uint64_t left = sample->register_set; left; left &= left - 1)
        registers.at[__builtin_ctzll(left)] = cursor_u64(&cursor);
    return registers;
}

static void push_unwound(struct tracer *tracer, const struct perf_sample *sample, uint32_t space)
{
    const struct register_layout *layout = tracer->tracing->layout;
    struct sampled_registers registers = read_registers(sample);
    struct unwind_state state = {.pc = registers.at[layout->pc], .stack = sample->stack};
    for (int i = 0; i < layout->architecture->register_count; i++)
        state.registers[i] = registers.at[layout->by_dwarf_number[i]];
    state.stack_address = state.registers[layout->architecture->stack_pointer];
    tracer->tally.unwound++;
    struct cached_site *site = push_address(tracer, space, state.pc, ADDRESS_UNWOUND);
    if (sample->is_32_bit)
        return;
    /* Every caller but the first takes at least a word, so more than that is a loop. */
    for (size_t left = sample->stack.size / WORD_BYTES + 1; left; left--) {
        const struct unwind_rule *rule = find_rule(tracer, site);
        tracer->tally.stopped += !rule;
        enum unwind_result result = rule ? unwinder_step(rule, &state) : UNWIND_END;
        if (result == UNWIND_END)
            return;
        /* As in perf, the caller that is out of reach is an unknown frame. */
        site = push_address(tracer, space, state.pc - state.is_after_call, ADDRESS_UNWOUND);
        if (result == UNWIND_OUT_OF_STACK) {
            tracer->tally.cut++;
            return;
        }
    }
}

/*
 * An AArch64 function that has not saved its return address has no frame for the chain to start
 * from, so the chain skips its caller. Since Linux 5.17 perf records the link register for that.
 */
static void push_caller_of_leaf(struct tracer *tracer, const struct raw_stack *stack,
                                struct cached_site *leaf, struct cursor chain)
{
    const struct perf_sample *sample = &stack->sample;
    const struct register_layout *layout = tracer->tracing->layout;
    if (!layout || layout->architecture != &architecture_aarch64 || sample->stack.size ||
        sample->is_32_bit)
        return;
    uint64_t caller =
        read_registers(sample).at[AARCH64_LINK_REGISTER] & layout->architecture->address_mask;
    if (!caller || caller == cursor_u64(&chain))
        return;
    const struct unwind_rule *rule = find_rule(tracer, leaf);
    if (rule && unwinder_keeps_return_address(rule))
        push_address(tracer, stack->context.user_space, caller, ADDRESS_OF_RETURN);
}

/* With --call-graph lbr the processor lists the calls, and the chain gives only the user's leaf. */
static void push_calls(struct tracer *tracer, const struct raw_stack *stack, uint64_t leaf)
{
    for (struct cursor cursor = cursor_over(stack->sample.calls); cursor.rest.size;) {
        bool is_newest = cursor.rest.size == stack->sample.calls.size;
        uint64_t source = cursor_u64(&cursor);
        uint64_t target = cursor_u64(&cursor);
        cursor_u64(&cursor); /* flags */
        if (is_newest)
            push_address(tracer, stack->context.user_space, leaf ? leaf : target, ADDRESS_SAMPLED);
        push_address(tracer, stack->context.user_space, source, ADDRESS_SAMPLED);
    }
}

static uint32_t space_of(struct stack_context context, enum cpu_mode mode)
{
    return mode == MODE_USER     ? context.user_space
           : mode == MODE_KERNEL ? context.kernel_space
                                 : EMPTY_SPACE;
}

static void repeat_sites(struct tracer *tracer, size_t end, size_t count)
{
    ARRAY_RESERVE(tracer->sites, tracer->sites.count + count);
    memcpy(tracer->sites.at + tracer->sites.count, tracer->sites.at + end - count,
           count * sizeof *tracer->sites.at);
    tracer->sites.count += count;
    tracer->next_use += count;
}

/* Pushes the return addresses up to the next mark, or the chain's end. */
static void push_callers(struct tracer *tracer, const struct raw_stack *stack, struct cursor *chain,
                         uint32_t space)
{
    /* simpleperf has already moved each return address into its call. */
    enum address_role role =
        tracer->tracing->is_of_simpleperf ? ADDRESS_SAMPLED : ADDRESS_OF_RETURN;
    struct recent_chain *recent =
        &tracer->recent[(uint32_t)stack->sample.stamp.tid % RECENT_CHAINS];
    struct text callers = chain->rest;
    size_t shared = recent->space == space ? scan_shared_end(recent->callers, callers) : 0;
    while (chain->rest.size > shared) {
        struct cursor ahead = *chain;
        uint64_t address = cursor_u64(&ahead);
        if (address >= LOWEST_CONTEXT)
            return;
        *chain = ahead;
        push_address(tracer, space, address, role);
    }
    if (chain->rest.size)
        repeat_sites(tracer, recent->sites_end, chain->rest.size / WORD_BYTES);
    chain->rest.size = 0;
    *recent = (struct recent_chain){callers, space, tracer->sites.count};
}

/* `mode` is that of the addresses before the first mark. */
static void push_chain(struct tracer *tracer, const struct raw_stack *stack, struct text chain,
                       enum cpu_mode mode)
{
    for (struct cursor cursor = cursor_over(chain); cursor.rest.size;) {
        uint64_t address = cursor_u64(&cursor);
        if (address < LOWEST_CONTEXT) {
            uint32_t space = space_of(stack->context, mode);
            struct cached_site *leaf = push_address(tracer, space, address, ADDRESS_SAMPLED);
            if (mode == MODE_USER && stack->sample.registers.size)
                push_caller_of_leaf(tracer, stack, leaf, cursor);
            push_callers(tracer, stack, &cursor, space);
        } else if (address == CONTEXT_USER_DEFERRED) {
            return;
        } else if (address == CONTEXT_USER && stack->sample.calls.size) {
            push_calls(tracer, stack, cursor_u64(&cursor));
            return;
        } else {
            mode = address == CONTEXT_USER     ? MODE_USER
                   : address == CONTEXT_KERNEL ? MODE_KERNEL
                                               : MODE_OTHER;
        }
    }
}

/* simpleperf's chains may start with the caller. */
static bool lacks_leaf(const struct perf_sample *sample)
{
    struct cursor cursor = cursor_over(sample->chain);
    uint64_t first = cursor_u64(&cursor);
    while (first >= LOWEST_CONTEXT)
        first = cursor_u64(&cursor);
    return !cursor.failed && first != sample->ip;
}

void tracer_add(struct tracer *tracer, const struct raw_stack *stack)
{
    const struct perf_sample *sample = &stack->sample;
    bool is_of_simpleperf = tracer->tracing->is_of_simpleperf;
    uint32_t own_space = space_of(stack->context, sample->mode);
    size_t start = tracer->sites.count;
    tracer->next_use = stack->number << DEPTH_BITS;
    if (is_of_simpleperf && lacks_leaf(sample))
        push_address(tracer, own_space, sample->ip, ADDRESS_SAMPLED);
    push_chain(tracer, stack, sample->chain, is_of_simpleperf ? sample->mode : MODE_USER);
    push_chain(tracer, stack, stack->deferred, MODE_USER);
    if (sample->registers.size && sample->stack.size && tracer->tracing->layout)
        push_unwound(tracer, sample, stack->context.user_space);
    if (tracer->sites.count == start && sample->ip)
        push_address(tracer, own_space, sample->ip, ADDRESS_SAMPLED);
}

uint64_t chain_deferred_cookie(struct text chain)
{
    struct cursor cursor = cursor_over(text_after(chain, chain.size - 2 * WORD_BYTES));
    return cursor_u64(&cursor) == CONTEXT_USER_DEFERRED ? cursor_u64(&cursor) : 0;
}
