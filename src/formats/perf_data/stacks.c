#include "formats/perf_data/stacks.h"

#include "parse/cursor.h"
#include "symbols/unwinder.h"

#include <inttypes.h>

#define SITE_CACHE_SIZE ((size_t)1 << 16)
#define CHAIN_CACHE_SIZE ((size_t)1 << 17)
#define TRAIL_COUNT 64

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

/* A place in a module, in one role. Processes share it, wherever they have the module. */
struct site {
    uint64_t offset;
    uint32_t module;
    enum address_role role;
    uint32_t first_frame, frame_count;
    const struct unwind_rule *rule; /* NULL until it is needed */
};

struct cached_site {
    uint64_t address;
    uint32_t space;
    uint32_t site_plus_one : 30, role : 2;
};

/*
 * A call chain is known by its hash alone, so that the chain itself need not be kept. Part of the
 * hash picks the slot and the rest is stored: together too many bits for two chains to collide.
 */
struct cached_chain {
    uint64_t low;
    uint32_t high, cell_plus_one;
};

struct step {
    uint32_t site, node;
};

/* A thread's last stack, outermost first, with which its next is likely to start. */
struct trail {
    uint32_t root;
    ARRAY(struct step) steps;
};

struct stacks {
    struct reader *reader;
    struct modules *modules;
    const struct spaces *spaces;
    ARRAY(struct site) sites;
    struct index site_index;
    struct frame_list frames;
    ARRAY(uint32_t) stack; /* the sites of the sample at hand, leaf first */
    const struct register_layout *layout;
    struct unwinder *unwinder;
    uint64_t unwound_count, cut_count, stopped_count;
    struct trail trails[TRAIL_COUNT];
    struct cached_site site_cache[SITE_CACHE_SIZE];
    struct cached_chain chain_cache[CHAIN_CACHE_SIZE];
};

struct stacks *stacks_new(struct modules *modules, const struct spaces *spaces)
{
    struct stacks *stacks = memory_new(1, sizeof *stacks);
    stacks->reader = modules->header->reader;
    stacks->modules = modules;
    stacks->spaces = spaces;
    return stacks;
}

void stacks_finish(const struct stacks *stacks)
{
    /* A few are in every recording, from while a program starts. */
    uint64_t few = stacks->unwound_count / 100;
    if (stacks->cut_count > few)
        reader_warn(stacks->reader,
                    "%" PRIu64 " of %" PRIu64 " stacks start at [unknown], as perf copied too "
                    "little of them; record with --call-graph dwarf,65528",
                    stacks->cut_count, stacks->unwound_count);
    if (stacks->stopped_count > few)
        reader_warn(stacks->reader,
                    "%" PRIu64 " of %" PRIu64 " stacks start in code that has no binary, such as "
                    "a JIT's, which DWARF cannot unwind; record with --call-graph fp",
                    stacks->stopped_count, stacks->unwound_count);
}

void stacks_free(struct stacks *stacks)
{
    for (size_t i = 0; i < TRAIL_COUNT; i++)
        ARRAY_RELEASE(stacks->trails[i].steps);
    ARRAY_RELEASE(stacks->sites);
    ARRAY_RELEASE(stacks->frames.ids);
    ARRAY_RELEASE(stacks->stack);
    index_release(&stacks->site_index);
    unwinder_free(stacks->unwinder);
    free(stacks);
}

static uint32_t intern_site(struct stacks *stacks, uint32_t space, uint64_t address,
                            enum address_role role)
{
    const struct perf_mapping *mapping = spaces_find(stacks->spaces, space, address);
    struct site site = {.offset = mapping ? address + mapping->bias : address,
                        .module = mapping ? mapping->module : UNKNOWN_MODULE,
                        .role = role,
                        .first_frame = (uint32_t)stacks->frames.ids.count};
    /* Code without frame pointers fills chains with arbitrary numbers. */
    if (!mapping && !stacks->reader->options->perf.addresses)
        site.offset = 0;
    struct index_probe probe =
        index_probe(&stacks->site_index, hash_number(site.offset + pair_key(site.module, role)));
    for (uint32_t id; index_next(&probe, &id);) {
        const struct site *known = &stacks->sites.at[id];
        if (known->offset == site.offset && known->module == site.module && known->role == role)
            return id;
    }
    index_insert(&probe, stacks->sites.count);
    modules_name(stacks->modules, site.module, site.offset, role, &stacks->frames);
    site.frame_count = (uint32_t)stacks->frames.ids.count - site.first_frame;
    ARRAY_PUSH(stacks->sites, site);
    return (uint32_t)stacks->sites.count - 1;
}

static inline void push_address(struct stacks *stacks, uint32_t space, uint64_t address,
                                enum address_role role)
{
    struct cached_site *slot = &stacks->site_cache[hash_number(address + space) % SITE_CACHE_SIZE];
    if (slot->address != address || slot->space != space || slot->role != role ||
        !slot->site_plus_one) {
        uint32_t site = intern_site(stacks, space, address, role);
        *slot = (struct cached_site){address, space, (site + 1) & (UINT32_MAX >> 2), role & 3U};
    }
    ARRAY_PUSH(stacks->stack, slot->site_plus_one - 1U);
}

static uint32_t space_of(struct stack_context context, enum cpu_mode mode)
{
    return mode == MODE_USER     ? context.user_space
           : mode == MODE_KERNEL ? context.kernel_space
                                 : EMPTY_SPACE;
}

static void push_chain(struct stacks *stacks, struct text chain, struct stack_context context)
{
    uint32_t space = context.user_space;
    enum address_role role = ADDRESS_SAMPLED;
    for (struct cursor cursor = cursor_over(chain); cursor.rest.size;) {
        uint64_t address = cursor_u64(&cursor);
        if (address < LOWEST_CONTEXT) {
            push_address(stacks, space, address, role);
            role = ADDRESS_OF_RETURN;
        } else if (address == CONTEXT_USER_DEFERRED) {
            return;
        } else {
            space = space_of(context, address == CONTEXT_USER     ? MODE_USER
                                      : address == CONTEXT_KERNEL ? MODE_KERNEL
                                                                  : MODE_OTHER);
            role = ADDRESS_SAMPLED;
        }
    }
}

uint64_t stacks_deferred_cookie(struct text chain)
{
    struct cursor cursor = cursor_over(text_after(chain, chain.size - 2 * WORD_BYTES));
    return cursor_u64(&cursor) == CONTEXT_USER_DEFERRED ? cursor_u64(&cursor) : 0;
}

static bool start_unwinder(struct stacks *stacks, const struct recorded_event *event)
{
    const struct header *header = stacks->modules->header;
    struct text arch = text_is(header->arch, "arm64") ? TEXT("aarch64") : header->arch;
    for (const struct register_layout *at = layouts; at < layouts + COUNT_OF(layouts); at++)
        if (arch.size ? text_is(arch, at->architecture->name)
                      : (uint32_t)event->registers == at->usual_set)
            stacks->layout = at;
    if (!stacks->layout)
        return header_refuse(header, "unwind stacks other than x86-64's and AArch64's", "") == 0;
#ifndef HAVE_ELFUTILS
    return header_refuse(header,
                         "unwind stacks, as it was built without elfutils (package "
                         "libdw-dev)",
                         "") == 0;
#endif
    stacks->unwinder = unwinder_new(stacks->layout->architecture);
    return true;
}

/* A sample has the registers in the event's set, in the order of their numbers. */
static uint64_t read_register(const struct perf_sample *sample, uint64_t set, unsigned number)
{
    size_t before = (size_t)__builtin_popcountll(set & (((uint64_t)1 << number) - 1));
    struct cursor cursor = cursor_over(text_after(sample->registers, before * WORD_BYTES));
    return set >> number & 1 ? cursor_u64(&cursor) : 0;
}

static enum unwind_result unwind_one(struct stacks *stacks, struct unwind_state *state)
{
    struct site *site = &stacks->sites.at[ARRAY_LAST(stacks->stack)];
    struct binary *binary = modules_binary(stacks->modules, site->module);
    if (!binary) {
        stacks->stopped_count++;
        return UNWIND_END;
    }
    if (!site->rule)
        site->rule = unwinder_rule(stacks->unwinder, binary, site->offset);
    return unwinder_step(site->rule, state);
}

static void push_unwound(struct stacks *stacks, const struct perf_sample *sample, uint32_t space)
{
    const struct recorded_event *event =
        &stacks->modules->header->events.list.at[sample->stamp.event];
    if (!stacks->unwinder && !start_unwinder(stacks, event))
        return;
    const struct register_layout *layout = stacks->layout;
    struct unwind_state state = {.pc = read_register(sample, event->registers, layout->pc),
                                 .stack = sample->stack};
    for (int i = 0; i < layout->architecture->register_count; i++)
        state.registers[i] = read_register(sample, event->registers, layout->by_dwarf_number[i]);
    state.stack_address = state.registers[layout->architecture->stack_pointer];
    stacks->unwound_count++;
    push_address(stacks, space, state.pc, ADDRESS_UNWOUND);
    if (sample->is_32_bit) {
        reader_lose(stacks->reader, "the stacks of 32-bit programs are not unwound; use: perf "
                                    "script | prof collapse");
        return;
    }
    /* Every caller but the first takes at least a word, so more than that is a loop. */
    for (size_t left = sample->stack.size / WORD_BYTES + 1; left; left--) {
        enum unwind_result result = unwind_one(stacks, &state);
        if (result == UNWIND_END)
            return;
        /* As in perf, the caller that is out of reach is an unknown frame. */
        push_address(stacks, space, state.pc - state.is_after_call, ADDRESS_UNWOUND);
        if (result == UNWIND_OUT_OF_STACK) {
            stacks->cut_count++;
            return;
        }
    }
}

static uint32_t descend(struct stacks *stacks, struct trail *trail, uint32_t root)
{
    const uint32_t *sites = stacks->stack.at;
    size_t depth = stacks->stack.count;
    size_t known = trail->root == root ? MIN(trail->steps.count, depth) : 0;
    size_t shared = 0;
    while (shared < known && trail->steps.at[shared].site == sites[depth - 1 - shared])
        shared++;
    uint32_t node = shared ? trail->steps.at[shared - 1].node : root;
    trail->root = root;
    trail->steps.count = shared;
    for (size_t i = depth - shared; i-- > 0;) {
        const struct site *site = &stacks->sites.at[sites[i]];
        node = profile_stack(stacks->reader->profile, node,
                             stacks->frames.ids.at + site->first_frame, site->frame_count);
        ARRAY_PUSH(trail->steps, (struct step){sites[i], node});
    }
    return node;
}

uint32_t stacks_node(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                     struct stack_context context)
{
    stacks->stack.count = 0;
    push_chain(stacks, sample->chain, context);
    push_chain(stacks, deferred, context);
    if (sample->registers.size && sample->stack.size)
        push_unwound(stacks, sample, context.user_space);
    if (!stacks->stack.count && sample->ip)
        push_address(stacks, space_of(context, sample->mode), sample->ip, ADDRESS_SAMPLED);
    return descend(stacks, &stacks->trails[(uint32_t)sample->stamp.tid % TRAIL_COUNT],
                   context.root);
}

uint32_t stacks_cell(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                     struct stack_context context)
{
    struct cached_chain fresh = {0};
    struct cached_chain *slot = &fresh;
    if (sample->chain.size > WORD_BYTES && !deferred.size && !sample->stack.size) {
        struct digest digest = hash_digest(sample->chain);
        digest.high ^= hash_number(pair_key(context.root, context.thread));
        digest.low ^= pair_key(context.user_space, context.kernel_space);
        slot = &stacks->chain_cache[(digest.high >> 32) % CHAIN_CACHE_SIZE];
        if (slot->low != digest.low || slot->high != (uint32_t)digest.high)
            *slot = (struct cached_chain){digest.low, (uint32_t)digest.high, 0};
    }
    if (!slot->cell_plus_one) {
        uint32_t node = stacks_node(stacks, sample, deferred, context);
        slot->cell_plus_one = profile_cell(stacks->reader->profile, node, context.thread) + 1;
    }
    return slot->cell_plus_one - 1;
}
