#include "formats/perf_data/stacks.h"

#include "formats/perf_data/naming.h"

#include <inttypes.h>

/* The first batch is small, so that the modules it meets start loading early. */
#define FIRST_BATCH_STACKS 256
#define BATCH_STACKS 4096
#define BATCH_BYTES ((size_t)2 << 20)
#define STACKS_AN_ITEM 64
#define MANY_SITES ((size_t)2 << 20)
#define CHAIN_CACHE_SIZE ((size_t)1 << 15)
#define TRAIL_COUNT 64
#define PREFETCHED_BYTES ((size_t)8 << 10)

struct traced_stack {
    uint32_t root, thread;
    uint32_t original;     /* the id of an earlier stack with the same chain, or its own */
    uint32_t first, depth; /* among its member's sites */
    uint32_t node, cell;   /* NO_ID until they are asked for */
    uint8_t member, trail;
};

/*
 * A call chain is known by its hash alone, so that the chain itself need not be kept. Part of the
 * hash picks the slot and the rest is stored: together too many bits for two chains to collide.
 */
struct cached_chain {
    uint64_t low;
    uint32_t high, stack_plus_one;
};

struct member_state {
    struct tracer tracer;
    struct cached_chain chains[CHAIN_CACHE_SIZE];
};

struct step {
    uint32_t site, node;
};

/* A thread's last stack, outermost first, with which its next is likely to start. */
struct trail {
    uint32_t root;
    ARRAY(struct step) steps;
};

struct batch {
    ARRAY(struct raw_stack) list;
    size_t bytes;
    struct arena copies; /* of the bytes that would not last */
};

struct stacks {
    struct reader *reader;
    struct crew *crew;
    struct tracing tracing;
    struct naming naming;
    struct member_state *members[LARGEST_CREW]; /* NULL until it has had work */
    uint64_t sample_count;
    struct batch filling, running;
    ARRAY(struct traced_stack) traced; /* the last of them stand for the running batch */
    size_t site_count;                 /* in all of those */
    struct trail trails[TRAIL_COUNT];
};

struct stacks *stacks_new(struct modules *modules, const struct spaces *spaces)
{
    struct stacks *stacks = memory_new(1, sizeof *stacks);
    struct reader *reader = modules->header->reader;
    stacks->reader = reader;
    stacks->crew = crew_new(reader->options->jobs);
    stacks->tracing =
        (struct tracing){.modules = modules,
                         .spaces = spaces,
                         .keeps_unmapped_addresses = reader->options->perf.addresses ||
                                                     (reader->profile->keep & KEEP_ADDRESSES)};
    sites_init(&stacks->tracing.sites);
    stacks->naming = (struct naming){.reader = reader,
                                     .modules = modules,
                                     .sites = &stacks->tracing.sites,
                                     .crew = stacks->crew};
    return stacks;
}

void stacks_finish(const struct stacks *stacks)
{
    struct unwind_tally tally = {0};
    for (size_t i = 0; i < LARGEST_CREW; i++) {
        if (stacks->members[i]) {
            tally.unwound += stacks->members[i]->tracer.tally.unwound;
            tally.cut += stacks->members[i]->tracer.tally.cut;
            tally.stopped += stacks->members[i]->tracer.tally.stopped;
        }
    }
    /* A few are in every recording, from while a program starts. */
    uint64_t few = tally.unwound / 100;
    if (tally.cut > few)
        reader_warn(stacks->reader,
                    "%" PRIu64 " of %" PRIu64 " stacks start at [unknown], as perf copied too "
                    "little of them; record with --call-graph dwarf,65528",
                    tally.cut, tally.unwound);
    if (tally.stopped > few)
        reader_warn(stacks->reader,
                    "%" PRIu64 " of %" PRIu64 " stacks start where no code was mapped, which DWARF "
                    "cannot unwind; record with --call-graph fp",
                    tally.stopped, tally.unwound);
}

void stacks_dismiss_crew(struct stacks *stacks)
{
    if (stacks->crew)
        crew_free(stacks->crew);
    stacks->crew = NULL;
}

static void batch_release(struct batch *batch)
{
    ARRAY_RELEASE(batch->list);
    arena_release(&batch->copies);
}

void stacks_free(struct stacks *stacks)
{
    stacks_dismiss_crew(stacks);
    for (size_t i = 0; i < LARGEST_CREW; i++) {
        if (stacks->members[i])
            tracer_release(&stacks->members[i]->tracer);
        free(stacks->members[i]);
    }
    for (size_t i = 0; i < TRAIL_COUNT; i++)
        ARRAY_RELEASE(stacks->trails[i].steps);
    naming_release(&stacks->naming);
    sites_release(&stacks->tracing.sites);
    unwinder_free(stacks->tracing.unwinder);
    batch_release(&stacks->filling);
    batch_release(&stacks->running);
    ARRAY_RELEASE(stacks->traced);
    free(stacks);
}

/* The first of the member's stacks with this chain in this context, as far as it remembers. */
static uint32_t find_original(struct member_state *member, const struct raw_stack *raw, uint32_t id)
{
    const struct perf_sample *sample = &raw->sample;
    if (sample->chain.size <= WORD_BYTES || raw->deferred.size || sample->registers.size ||
        sample->calls.size)
        return id;
    struct digest digest = hash_digest(sample->chain);
    digest.high ^= hash_number(pair_key(raw->context.root, raw->context.thread));
    digest.low ^= pair_key(raw->context.user_space, raw->context.kernel_space) ^
                  hash_number(sample->ip + sample->mode);
    struct cached_chain *slot = &member->chains[(digest.high >> 32) % CHAIN_CACHE_SIZE];
    if (slot->low != digest.low || slot->high != (uint32_t)digest.high || !slot->stack_plus_one)
        *slot = (struct cached_chain){digest.low, (uint32_t)digest.high, id + 1};
    return slot->stack_plus_one - 1;
}

/* Each step of unwinding needs the one before, and would wait for memory that is still cold. */
static void prefetch(struct text bytes)
{
    for (size_t at = 0; at < MIN(bytes.size, PREFETCHED_BYTES); at += CACHE_LINE_BYTES)
        __builtin_prefetch(bytes.at + at);
}

static void trace_some(void *context, size_t item, size_t member)
{
    struct stacks *stacks = context;
    if (!stacks->members[member]) {
        stacks->members[member] = memory_new_table(1, sizeof *stacks->members[member]);
        tracer_init(&stacks->members[member]->tracer, &stacks->tracing);
    }
    const struct batch *batch = &stacks->running;
    struct tracer *tracer = &stacks->members[member]->tracer;
    tracer_forget_chains(tracer);
    size_t end = MIN((item + 1) * STACKS_AN_ITEM, batch->list.count);
    for (size_t i = item * STACKS_AN_ITEM; i < end; i++) {
        uint32_t id = (uint32_t)(stacks->traced.count - batch->list.count + i);
        struct traced_stack *traced = &stacks->traced.at[id];
        if (i + 1 < end) {
            prefetch(batch->list.at[i + 1].sample.chain);
            prefetch(batch->list.at[i + 1].sample.registers);
            prefetch(batch->list.at[i + 1].sample.stack);
        }
        traced->original = find_original(stacks->members[member], &batch->list.at[i], id);
        if (traced->original != id) {
            traced->depth = stacks->traced.at[traced->original].depth;
            continue;
        }
        traced->member = (uint8_t)member;
        traced->first = (uint32_t)tracer->sites.count;
        tracer_add(tracer, &batch->list.at[i]);
        traced->depth = (uint32_t)tracer->sites.count - traced->first;
    }
}

static void check_registers(struct stacks *stacks, const struct perf_sample *sample)
{
    const struct header *header = stacks->tracing.modules->header;
    bool is_known = tracing_find_layout(&stacks->tracing, sample->register_set);
    if (!sample->stack.size)
        return;
    if (!is_known)
        header_refuse(header, "unwind stacks other than x86-64's and AArch64's", "");
#ifndef HAVE_ELFUTILS
    header_refuse(header, "unwind stacks, as it was built without elfutils (package libdw-dev)",
                  "");
#endif
    if (sample->is_32_bit)
        reader_lose(stacks->reader, "the stacks of 32-bit programs are not unwound; use: perf "
                                    "script | prof collapse");
}

void stacks_pause(struct stacks *stacks)
{
    struct batch *batch = &stacks->running;
    if (!batch->list.count)
        return;
    crew_finish(stacks->crew);
    for (size_t i = stacks->traced.count - batch->list.count; i < stacks->traced.count; i++)
        stacks->site_count += stacks->traced.at[i].depth;
    batch->list.count = batch->bytes = 0;
    arena_clear(&batch->copies);
    naming_look_ahead(&stacks->naming);
}

static void start_batch(struct stacks *stacks)
{
    stacks_pause(stacks);
    struct batch emptied = stacks->running;
    stacks->running = stacks->filling;
    stacks->filling = emptied;
    stacks->tracing.is_of_simpleperf = stacks->tracing.modules->header->is_of_simpleperf;
    size_t count = stacks->running.list.count;
    for (size_t i = 0; i < count; i++) {
        const struct raw_stack *raw = &stacks->running.list.at[i];
        if (raw->sample.registers.size)
            check_registers(stacks, &raw->sample);
        ARRAY_PUSH(stacks->traced,
                   (struct traced_stack){.root = raw->context.root,
                                         .thread = raw->context.thread,
                                         .node = NO_ID,
                                         .cell = NO_ID,
                                         .trail = (uint32_t)raw->sample.stamp.tid % TRAIL_COUNT});
    }
    crew_start(stacks->crew, (count + STACKS_AN_ITEM - 1) / STACKS_AN_ITEM, trace_some, stacks);
}

static void hold(struct batch *batch, struct text *bytes, bool is_lasting)
{
    batch->bytes += bytes->size;
    if (bytes->size && !is_lasting)
        *bytes = arena_copy(&batch->copies, *bytes);
}

uint32_t stacks_add(struct stacks *stacks, const struct perf_sample *sample, struct text deferred,
                    struct stack_context context)
{
    struct batch *batch = &stacks->filling;
    uint32_t id = (uint32_t)(stacks->traced.count + batch->list.count);
    struct raw_stack raw = {*sample, deferred, context, stacks->sample_count++};
    hold(batch, &raw.sample.chain, sample->is_lasting);
    hold(batch, &raw.sample.calls, sample->is_lasting);
    hold(batch, &raw.sample.registers, sample->is_lasting);
    hold(batch, &raw.sample.stack, sample->is_lasting);
    hold(batch, &raw.deferred, false);
    ARRAY_PUSH(batch->list, raw);
    if (batch->list.count == BATCH_STACKS || batch->bytes >= BATCH_BYTES ||
        stacks->sample_count == FIRST_BATCH_STACKS)
        start_batch(stacks);
    if (stacks->sample_count == FIRST_BATCH_STACKS)
        stacks_pause(stacks);
    return id;
}

bool stacks_are_many(const struct stacks *stacks)
{
    return stacks->site_count >= MANY_SITES;
}

/* Each step down the tree waits for the one before, but what the steps need can come at once. */
static void prefetch_frames(const struct naming *naming, const uint32_t *sites, size_t count)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(naming->frames.ids.at + naming->spans.at[sites[i]].first);
}

static uint32_t descend(struct stacks *stacks, const struct traced_stack *traced)
{
    const struct naming *naming = &stacks->naming;
    struct trail *trail = &stacks->trails[traced->trail];
    size_t depth = traced->depth;
    if (!depth)
        return traced->root;
    const uint32_t *sites = stacks->members[traced->member]->tracer.sites.at + traced->first;
    size_t known = trail->root == traced->root ? MIN(trail->steps.count, depth) : 0;
    size_t shared = 0;
    while (shared < known && trail->steps.at[shared].site == sites[depth - 1 - shared])
        shared++;
    uint32_t node = shared ? trail->steps.at[shared - 1].node : traced->root;
    trail->root = traced->root;
    trail->steps.count = shared;
    prefetch_frames(naming, sites, depth - shared);
    for (size_t i = depth - shared; i-- > 0;) {
        struct frame_span span = naming->spans.at[sites[i]];
        node = profile_stack(stacks->reader->profile, node, naming->frames.ids.at + span.first,
                             span.count);
        ARRAY_PUSH(trail->steps, (struct step){sites[i], node});
    }
    return node;
}

void stacks_name(struct stacks *stacks)
{
    start_batch(stacks);
    stacks_pause(stacks);
    naming_name_all(&stacks->naming);
}

uint32_t stacks_node(struct stacks *stacks, uint32_t id)
{
    struct traced_stack *original = &stacks->traced.at[stacks->traced.at[id].original];
    if (original->node == NO_ID)
        original->node = descend(stacks, original);
    return original->node;
}

uint32_t stacks_cell(struct stacks *stacks, uint32_t id)
{
    struct traced_stack *original = &stacks->traced.at[stacks->traced.at[id].original];
    if (original->cell == NO_ID)
        original->cell =
            profile_cell(stacks->reader->profile, stacks_node(stacks, id), original->thread);
    return original->cell;
}

void stacks_clear(struct stacks *stacks)
{
    for (size_t i = 0; i < LARGEST_CREW; i++) {
        if (stacks->members[i]) {
            stacks->members[i]->tracer.sites.count = 0;
            memset(stacks->members[i]->chains, 0, sizeof stacks->members[i]->chains);
        }
    }
    stacks->traced.count = stacks->site_count = 0;
}
