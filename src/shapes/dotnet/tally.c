#include "shapes/dotnet/tally.h"

#include "base/number.h"

struct slot_key {
    uint32_t pid, stack, thread, metadata;
};

struct tally_slot {
    struct slot_key key;
    int64_t first_ns; /* the stack gets the names that its addresses had then */
    uint64_t position, count;
    int64_t weights[TALLY_METRIC_COUNT];
};

uint32_t tally_stack(struct tally *tally, struct text addresses, size_t pointer_size)
{
    tally->scratch.size = 0;
    for (struct cursor rest = cursor_over(addresses); rest.rest.size >= pointer_size;) {
        uint64_t address = pointer_size == 8 ? cursor_u64(&rest) : cursor_u32(&rest);
        buffer_add(&tally->scratch, (struct text){(const char *)&address, sizeof address});
    }
    return pool_intern(&tally->stacks, buffer_text(&tally->scratch));
}

uint32_t tally_join_stacks(struct tally *tally, uint32_t outer, uint32_t inner)
{
    if (!outer || !inner)
        return outer ? outer : inner;
    buffer_set(&tally->scratch, pool_text(&tally->stacks, inner));
    buffer_add(&tally->scratch, pool_text(&tally->stacks, outer));
    return pool_intern(&tally->stacks, buffer_text(&tally->scratch));
}

uint32_t tally_slot(struct tally *tally, const struct tally_sample *sample)
{
    struct slot_key key = {sample->pid, sample->stack, sample->thread,
                           pool_intern(&tally->metadata, sample->metadata)};
    uint64_t hash = hash_number(pair_key(key.pid, key.metadata)) ^ pair_key(key.stack, key.thread);
    struct index_probe probe = index_probe(&tally->index, hash_number(hash));
    for (uint32_t id; index_next(&probe, &id);) {
        if (memcmp(&tally->slots.at[id].key, &key, sizeof key) == 0) {
            tally->slots.at[id].count++;
            return id;
        }
    }
    index_insert(&probe, tally->slots.count);
    ARRAY_PUSH(tally->slots, (struct tally_slot){key, sample->time_ns, sample->position, 1, {0}});
    return (uint32_t)tally->slots.count - 1;
}

void tally_add(struct tally *tally, uint32_t slot, enum tally_metric metric, int64_t weight,
               int64_t time_ns)
{
    struct profile *profile = tally->reader->profile;
    int64_t *sum = &tally->slots.at[slot].weights[metric];
    profile_cover(profile, time_ns);
    if (metric == TALLY_TIME || metric == TALLY_OFF_CPU)
        profile_cover(profile, number_add_clamped(time_ns, weight));
    if (weight <= 0)
        return;
    if (__builtin_add_overflow(*sum, weight, sum))
        error_set(&profile->fault, "the sum of a stack's weights overflows 64 bits");
    if (profile->keep & KEEP_ORDER)
        ARRAY_PUSH(tally->moments, (struct moment){time_ns, weight, slot, metric});
}

static uint32_t name_stack(struct tally *tally, const struct tally_slot *slot)
{
    struct text addresses = pool_text(&tally->stacks, slot->key.stack);
    uint32_t node = ROOT_NODE;
    while (addresses.size) {
        uint64_t address;
        addresses.size -= sizeof address;
        memcpy(&address, addresses.at + addresses.size, sizeof address);
        uint32_t frame = code_frame(&tally->code, slot->key.pid, address, slot->first_ns);
        node = profile_child(tally->reader->profile, node, frame);
    }
    return node;
}

/* By slot. The caller frees the array. */
static uint32_t *make_cells(struct tally *tally)
{
    struct reader *reader = tally->reader;
    uint32_t *cells = memory_new(tally->slots.count, sizeof *cells);
    struct map nodes = {0};
    for (size_t i = 0; i < tally->slots.count; i++) {
        const struct tally_slot *slot = &tally->slots.at[i];
        uint32_t *node = map_at(&nodes, pair_key(slot->key.pid, slot->key.stack));
        if (*node == NO_ID)
            *node = name_stack(tally, slot);
        struct text metadata = pool_text(&tally->metadata, slot->key.metadata);
        cells[i] = reader_cell(reader, *node, slot->key.thread, metadata, slot->position);
        if (reader->profile->cells.at[cells[i]].metadata)
            reader->profile->cells.at[cells[i]].count += slot->count - 1;
    }
    map_release(&nodes);
    return cells;
}

static uint32_t make_metric(struct tally *tally, enum tally_metric metric)
{
    static const struct {
        const char *name;
        enum unit unit;
    } metrics[TALLY_METRIC_COUNT] = {
        [TALLY_TIME] = {"time", UNIT_NANOSECONDS},
        [TALLY_SAMPLES] = {"samples", UNIT_COUNT},
        [TALLY_ALLOC] = {"alloc", UNIT_BYTES},
        [TALLY_OFF_CPU] = {"off-cpu", UNIT_NANOSECONDS},
    };
    for (size_t i = 0; i < tally->slots.count; i++)
        if (tally->slots.at[i].weights[metric])
            return profile_metric(tally->reader->profile, text_of(metrics[metric].name),
                                  metrics[metric].unit);
    return NO_ID;
}

void tally_finish(struct tally *tally)
{
    struct profile *profile = tally->reader->profile;
    code_seal(&tally->code);
    uint32_t *cells = make_cells(tally);
    uint32_t metrics[TALLY_METRIC_COUNT];
    for (enum tally_metric metric = 0; metric < TALLY_METRIC_COUNT; metric++) {
        metrics[metric] = make_metric(tally, metric);
        if (metrics[metric] == NO_ID || (profile->keep & KEEP_ORDER))
            continue;
        for (size_t i = 0; i < tally->slots.count; i++)
            profile_add(profile, cells[i], metrics[metric], tally->slots.at[i].weights[metric],
                        NO_TIME);
    }
    for (size_t i = 0; i < tally->moments.count && !profile->fault.failed; i++) {
        struct moment moment = tally->moments.at[i];
        profile_add(profile, cells[moment.cell], metrics[moment.metric], moment.weight,
                    moment.time_ns);
    }
    free(cells);
}

void tally_release(struct tally *tally)
{
    code_release(&tally->code);
    pool_release(&tally->stacks);
    pool_release(&tally->metadata);
    ARRAY_RELEASE(tally->slots);
    index_release(&tally->index);
    ARRAY_RELEASE(tally->moments);
    buffer_release(&tally->scratch);
}
