#include "formats/perf_script/chains.h"

#include "formats/perf_script/jit_maps.h"
#include "formats/perf_script/lines.h"

/* Addresses make most texts distinct, so these caches forget rather than grow with the input. */
#define CHAIN_CACHE_SIZE ((size_t)1 << 18)
#define LINE_CACHE_SIZE ((size_t)1 << 17)
#define TRAIL_COUNT 64

/*
 * A call chain is known by its hash alone, so that the chain itself need not be kept. Part of the
 * hash picks the slot and the rest is stored: together too many bits for two chains to collide.
 */
struct cached {
    uint64_t low;
    uint32_t high;
    uint32_t value_plus_one;
};

/* The node that the last `size` bytes of a chain lead to. */
struct mark {
    size_t size;
    uint32_t node;
};

/* A thread's last new chain. The text lies at the end of its room, as chains share their ends. */
struct trail {
    uint32_t root;
    char *room;
    size_t room_size;
    ARRAY(struct mark) marks; /* outermost first */
};

/* An entry that has yet to be looked up. */
struct step {
    size_t start, end;
    struct digest digest;
};

/* In the line cache, a value is a frame; or, with this bit, a symbol whose frames need more work.
 */
#define IS_SYMBOL (UINT32_C(1) << 31)

/* The chain cache only pays while more than half of the look-ups hit. */
#define MOST_CREDIT 4096

struct perf_chains {
    struct cached *chain_cache, *line_cache;
    int credit; /* its recent hits, less its misses */
    struct trail trails[TRAIL_COUNT];
    struct perf_jit_maps jit_maps;
    struct pool symbols;
    ARRAY(size_t) symbol_ends; /* by symbol: where its frames end, and the next one's start */
    struct frame_list frames;
    ARRAY(struct step) steps;
    struct buffer key;
};

struct perf_chains *perf_chains_new(void)
{
    struct perf_chains *chains = memory_new(1, sizeof *chains);
    chains->chain_cache = memory_new_table(CHAIN_CACHE_SIZE, sizeof(struct cached));
    chains->line_cache = memory_new_table(LINE_CACHE_SIZE, sizeof(struct cached));
    chains->credit = MOST_CREDIT;
    ARRAY_PUSH(chains->symbol_ends, 0);
    return chains;
}

void perf_chains_free(struct perf_chains *chains)
{
    for (size_t i = 0; i < TRAIL_COUNT; i++) {
        free(chains->trails[i].room);
        ARRAY_RELEASE(chains->trails[i].marks);
    }
    free(chains->chain_cache);
    free(chains->line_cache);
    perf_jit_maps_release(&chains->jit_maps);
    pool_release(&chains->symbols);
    ARRAY_RELEASE(chains->symbol_ends);
    ARRAY_RELEASE(chains->frames.ids);
    ARRAY_RELEASE(chains->steps);
    buffer_release(&chains->key);
    free(chains);
}

static struct cached *pair_of(struct cached *cache, size_t size, struct digest digest)
{
    return &cache[(digest.high >> 32) & (size - 2)];
}

/* The digest's slot, whose value is 0 if it is new. Of two neighbours, the older is forgotten. */
static inline struct cached *look_up(struct cached *cache, size_t size, struct digest digest)
{
    struct cached *pair = pair_of(cache, size, digest);
    struct cached *slot = pair + (pair[0].low != digest.low);
    if (slot->low == digest.low && slot->high == (uint32_t)digest.high)
        return slot;
    pair[1] = pair[0];
    pair[0] = (struct cached){digest.low, (uint32_t)digest.high, 0};
    return pair;
}

/* `lines` is an entry, and perhaps its source line. Returns a value for the line cache, or NO_ID.
 */
static uint32_t parse_symbol(struct perf_chains *chains, struct reader *reader, struct text lines)
{
    struct perf_header header;
    struct perf_entry entry;
    struct text line = text_take_line(&lines);
    struct text source = text_take_line(&lines);
    if (!is_blank(text_first(line)) ||
        (text_first(line) != '\t' && perf_parse_header(line, &header)) ||
        (source.size && perf_parse_header(source, &header)) || !perf_parse_entry(line, &entry))
        return NO_ID;
    entry.source = text_trim(source);
    entry.is_inlined |= text_drop_suffix(&entry.source, " (inlined)");
    perf_jit_maps_name(&chains->jit_maps, reader->options->symfs, &entry);

    struct buffer *key = &chains->key;
    /* Chains of code without frame pointers are full of arbitrary numbers, in no module. */
    if (perf_entry_is_unknown(&entry) && (reader->profile->keep & KEEP_ADDRESSES) &&
        entry.module.size && !text_is(entry.module, "[unknown]"))
        entry.mapped_address = entry.address;
    bool shows_address = reader->options->perf.addresses && perf_entry_is_unknown(&entry);
    key->size = 0;
    buffer_add_varint(key, shows_address ? entry.address : entry.mapped_address);
    buffer_add_byte(key, (char)entry.is_inlined);
    buffer_add(key, entry.symbol);
    buffer_add_byte(key, '\n');
    buffer_add(key, entry.module);
    buffer_add_byte(key, '\n');
    buffer_add(key, entry.source);
    uint32_t symbol = pool_intern(&chains->symbols, buffer_text(key));
    if (symbol == chains->symbol_ends.count) {
        perf_name_entry(reader, &entry, &chains->frames);
        ARRAY_PUSH(chains->symbol_ends, chains->frames.ids.count);
    }
    const size_t *end = &chains->symbol_ends.at[symbol];
    bool needs_module = entry.is_inlined && (reader->profile->keep & KEEP_SOURCE);
    return *end - end[-1] == 1 && !needs_module ? chains->frames.ids.at[end[-1]]
                                                : symbol | IS_SYMBOL;
}

/* perf prints "(inlined)" in the place of the module, which is the caller's. */
static uint32_t with_callers_module(struct profile *profile, uint32_t caller, uint32_t frame)
{
    struct frame inlined = profile->frames.at[frame];
    if (inlined.kind != FRAME_INLINED || inlined.module || caller == ROOT_NODE)
        return frame;
    inlined.module = profile->frames.at[profile->nodes.at[caller].frame].module;
    return profile_intern_frame(profile, inlined);
}

static uint32_t descend(struct perf_chains *chains, struct reader *reader, uint32_t node,
                        struct text lines, struct digest digest)
{
    struct cached *slot = look_up(chains->line_cache, LINE_CACHE_SIZE, digest);
    if (!slot->value_plus_one)
        slot->value_plus_one = parse_symbol(chains, reader, lines) + 1;
    uint32_t value = slot->value_plus_one - 1;
    struct profile *profile = reader->profile;
    if (value == NO_ID)
        return NO_ID;
    if (!(value & IS_SYMBOL))
        return profile_child(profile, node, value);
    const size_t *end = &chains->symbol_ends.at[value & ~IS_SYMBOL];
    for (size_t i = end[-1]; i < *end; i++)
        node = profile_child(profile, node,
                             with_callers_module(profile, node, chains->frames.ids.at[i]));
    return node;
}

/* Drops the marks that `text` does not share, and makes it the trail's text. */
static void follow(struct trail *trail, uint32_t root, struct text text)
{
    size_t known = trail->root == root && trail->marks.count ? ARRAY_LAST(trail->marks).size : 0;
    if (text.size > trail->room_size) {
        free(trail->room);
        trail->room_size = 2 * text.size;
        trail->room = memory_new(trail->room_size, 1);
        known = 0;
    }
    char *end = trail->room + trail->room_size;
    size_t shared = scan_shared_end(text_between(end - known, end), text);
    memcpy(end - text.size, text.at, text.size - shared);
    /* A mark holds if its lines are shared, and the first of them starts a line here too. */
    size_t whole = shared;
    if (whole && whole < text.size && text.at[text.size - whole - 1] != '\n')
        whole--;
    while (trail->marks.count && ARRAY_LAST(trail->marks).size > whole)
        trail->marks.count--;
    trail->root = root;
}

/*
 * Lists the entries in the chain's first `end` bytes, from the outermost in, and starts fetching
 * all their slots at once.
 */
static void plan_steps(struct perf_chains *chains, const struct perf_chain *chain, size_t end)
{
    const char *text = chain->text.at;
    ARRAY_RESERVE(chains->steps, chain->paragraph->lines);
    struct step *step = chains->steps.at;
    while (end) {
        size_t start = paragraph_line_start(chain->paragraph, end);
        if (start && text[start] == ' ' &&
            perf_is_source_line(text_between(text + start, text + end)))
            start = paragraph_line_start(chain->paragraph, start);
        struct digest digest = scan_digest(text_between(text + start, text + end));
        __builtin_prefetch(pair_of(chains->line_cache, LINE_CACHE_SIZE, digest));
        *step++ = (struct step){start, end, digest};
        end = start;
    }
    chains->steps.count = (size_t)(step - chains->steps.at);
}

static uint32_t build(struct perf_chains *chains, struct reader *reader,
                      const struct perf_chain *chain)
{
    struct text text = chain->text;
    struct trail *trail = &chains->trails[(uint64_t)chain->tid % TRAIL_COUNT];
    follow(trail, chain->root, text);
    struct mark mark =
        trail->marks.count ? ARRAY_LAST(trail->marks) : (struct mark){0, chain->root};
    plan_steps(chains, chain, text.size - mark.size);
    for (size_t i = 0; i < chains->steps.count; i++) {
        const struct step *step = &chains->steps.at[i];
        mark.node = descend(chains, reader, mark.node,
                            text_between(text.at + step->start, text.at + step->end), step->digest);
        mark.size = text.size - step->start;
        if (mark.node == NO_ID)
            break;
        ARRAY_PUSH(trail->marks, mark);
    }
    return mark.node;
}

static struct digest key_of(const struct perf_chain *chain)
{
    struct digest digest = scan_digest(chain->text);
    return (struct digest){digest.low + chain->root, digest.high ^ hash_number(chain->root)};
}

uint32_t perf_chains_node(struct perf_chains *chains, struct reader *reader,
                          const struct perf_chain *chain)
{
    /* While chains seldom repeat, only a few are looked up, to notice when that changes. */
    if (chains->credit <= 0 && chain->text.size % 8)
        return build(chains, reader, chain);
    struct cached *slot = look_up(chains->chain_cache, CHAIN_CACHE_SIZE, key_of(chain));
    chains->credit += slot->value_plus_one ? 1 : -1;
    chains->credit = MAX(MIN(chains->credit, MOST_CREDIT), -MOST_CREDIT / 64);
    if (!slot->value_plus_one)
        slot->value_plus_one = build(chains, reader, chain) + 1;
    return slot->value_plus_one - 1;
}
