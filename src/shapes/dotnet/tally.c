#include "shapes/dotnet/tally.h"

#include "base/number.h"
#include "shapes/dotnet/waits.h"

struct slot_key {
    uint32_t pid, stack, thread, metadata;
    uint32_t activity;
};

struct tally_slot {
    struct slot_key key;
    int64_t first_ns; /* the stack gets the names that its addresses had then */
    uint64_t position, count;
    int64_t weights[TALLY_METRIC_COUNT];
    uint32_t cell;
    bool is_time_off_cpu;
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
                           pool_intern(&tally->metadata, sample->metadata), sample->activity};
    uint64_t hash = hash_number(pair_key(key.pid, key.metadata)) ^ pair_key(key.stack, key.thread);
    struct index_probe probe = index_probe(&tally->index, hash_number(hash));
    for (uint32_t id; index_next(&probe, &id);) {
        if (memcmp(&tally->slots.at[id].key, &key, sizeof key) == 0) {
            tally->slots.at[id].count++;
            return id;
        }
    }
    index_insert(&probe, tally->slots.count);
    ARRAY_PUSH(tally->slots, (struct tally_slot){.key = key,
                                                 .first_ns = sample->time_ns,
                                                 .position = sample->position,
                                                 .count = 1});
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

uint32_t tally_node(struct tally *tally, uint32_t pid, uint32_t stack, int64_t time_ns)
{
    if (!tally->nodes.entries.count)
        code_seal(&tally->code);
    uint32_t *node = map_at(&tally->nodes, pair_key(pid, stack));
    if (*node != NO_ID)
        return *node;
    *node = ROOT_NODE;
    for (struct text addresses = pool_text(&tally->stacks, stack); addresses.size;) {
        uint64_t address;
        addresses.size -= sizeof address;
        memcpy(&address, addresses.at + addresses.size, sizeof address);
        uint32_t frame = code_frame(&tally->code, pid, address, time_ns);
        *node = profile_child(tally->reader->profile, *node, frame);
    }
    return *node;
}

enum wait_kind tally_wait_kind(struct tally *tally, uint32_t node)
{
    tally->blocking.profile = tally->reader->profile;
    tally->blocking.rules = dotnet_waits;
    return blocking_kind(&tally->blocking, node);
}

static void make_cells(struct tally *tally)
{
    struct reader *reader = tally->reader;
    struct object metadata = {0};
    for (size_t i = 0; i < tally->slots.count; i++) {
        struct tally_slot *slot = &tally->slots.at[i];
        uint32_t node = tally_node(tally, slot->key.pid, slot->key.stack, slot->first_ns);
        enum wait_kind wait =
            slot->key.activity == TALLY_RUNS ? WAIT_UNKNOWN : tally_wait_kind(tally, node);
        slot->is_time_off_cpu = slot->key.activity == TALLY_MAY_WAIT && wait;
        object_add_members(&metadata, pool_text(&tally->metadata, slot->key.metadata));
        waiting_add_label(&metadata, wait);
        slot->cell =
            reader_cell(reader, node, slot->key.thread, object_finish(&metadata), slot->position);
        if (reader->profile->cells.at[slot->cell].metadata)
            reader->profile->cells.at[slot->cell].count += slot->count - 1;
    }
    object_release(&metadata);
}

/* The profile's metrics, or NO_ID for those that the trace has no events for. */
struct columns {
    uint32_t of[TALLY_METRIC_COUNT];
    uint32_t wall;
};

static struct columns make_metrics(struct tally *tally, bool has_waits)
{
    struct profile *profile = tally->reader->profile;
    bool has[TALLY_METRIC_COUNT] = {
        [TALLY_TIME] = !tally->slots.count && !has_waits, [TALLY_OFF_CPU] = has_waits};
    for (size_t i = 0; i < tally->slots.count; i++)
        for (enum tally_metric metric = 0; metric < TALLY_METRIC_COUNT; metric++)
            has[metric] |= tally->slots.at[i].weights[metric] != 0;
    struct columns columns = {{NO_ID, NO_ID, NO_ID, NO_ID}, NO_ID};
    uint32_t *of = columns.of;
    if (has[TALLY_TIME])
        of[TALLY_TIME] = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    if (has[TALLY_SAMPLES])
        of[TALLY_SAMPLES] = profile_samples_metric(profile, TEXT("samples"));
    if (has[TALLY_TIME])
        profile_mark_sampled(profile, of[TALLY_TIME], of[TALLY_SAMPLES]);
    if (has[TALLY_ALLOC]) {
        of[TALLY_ALLOC] = profile_metric(profile, TEXT("alloc"), UNIT_BYTES);
        profile_mark_sampled(profile, of[TALLY_ALLOC], NO_ID);
    }
    if (has[TALLY_TIME] && (has[TALLY_OFF_CPU] || tally->is_wall_clock)) {
        columns.wall = profile_metric(profile, TEXT("wall"), UNIT_NANOSECONDS);
        if (!has[TALLY_OFF_CPU])
            profile_mark_sampled(profile, columns.wall, of[TALLY_SAMPLES]);
        of[TALLY_OFF_CPU] = waiting_metric(profile, columns.wall);
        /* Without context switches, `time` is the wall clock's too. */
        if (!has[TALLY_OFF_CPU])
            profile->metrics.at[of[TALLY_TIME]].waiting = of[TALLY_OFF_CPU];
    } else if (has[TALLY_OFF_CPU]) {
        of[TALLY_OFF_CPU] = waiting_metric_alone(profile);
    }
    return columns;
}

/* The moment's cell is a slot. */
static void move_weight(struct tally *tally, const struct columns *columns, struct moment moment)
{
    struct profile *profile = tally->reader->profile;
    const struct tally_slot *slot = &tally->slots.at[moment.cell];
    if (!moment.weight)
        return;
    profile_add(profile, slot->cell, columns->of[moment.metric], moment.weight, moment.time_ns);
    if (columns->wall == NO_ID || (moment.metric != TALLY_TIME && moment.metric != TALLY_OFF_CPU))
        return;
    profile_add(profile, slot->cell, columns->wall, moment.weight, moment.time_ns);
    if (slot->is_time_off_cpu)
        profile_add(profile, slot->cell, columns->of[TALLY_OFF_CPU], moment.weight, moment.time_ns);
}

void tally_finish(struct tally *tally, const struct wait_list *waits)
{
    struct profile *profile = tally->reader->profile;
    make_cells(tally);
    struct columns columns = make_metrics(tally, waits);
    if (waits) {
        wait_list_weigh(waits, columns.of[TALLY_OFF_CPU], columns.wall);
        wait_list_add_pauses(waits);
    }
    for (uint32_t i = 0; i < tally->slots.count && !(profile->keep & KEEP_ORDER); i++)
        for (enum tally_metric metric = 0; metric < TALLY_METRIC_COUNT; metric++)
            move_weight(tally, &columns,
                        (struct moment){NO_TIME, tally->slots.at[i].weights[metric], i, metric});
    for (size_t i = 0; i < tally->moments.count && !profile->fault.failed; i++)
        move_weight(tally, &columns, tally->moments.at[i]);
}

void tally_release(struct tally *tally)
{
    code_release(&tally->code);
    pool_release(&tally->stacks);
    pool_release(&tally->metadata);
    ARRAY_RELEASE(tally->slots);
    index_release(&tally->index);
    map_release(&tally->nodes);
    blocking_release(&tally->blocking);
    ARRAY_RELEASE(tally->moments);
    buffer_release(&tally->scratch);
}
