#include "model/profile.h"

#include "base/escape.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>

#define MAX_FACTS 1024

void profile_init(struct profile *profile, unsigned keep)
{
    *profile = (struct profile){
        .keep = keep, .metric = NO_ID, .baseline = NO_ID, .start_ns = NO_TIME, .end_ns = NO_TIME};
    ARRAY_PUSH(profile->modules, (struct module){0});
    ARRAY_PUSH(profile->nodes, (struct node){ROOT_NODE, NO_ID, 0, NO_ID, NO_ID});
    ARRAY_PUSH(profile->threads, (struct thread){.pid = UNKNOWN_PID, .tid = UNKNOWN_PID});
}

void profile_release(struct profile *profile)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        weights_release(&profile->metrics.at[i].weights);
    pool_release(&profile->strings);
    ARRAY_RELEASE(profile->functions);
    ARRAY_RELEASE(profile->modules);
    ARRAY_RELEASE(profile->frames);
    ARRAY_RELEASE(profile->nodes);
    ARRAY_RELEASE(profile->threads);
    ARRAY_RELEASE(profile->cells);
    ARRAY_RELEASE(profile->metrics);
    ARRAY_RELEASE(profile->moments);
    ARRAY_RELEASE(profile->slices);
    weights_release(&profile->slice_totals);
    ARRAY_RELEASE(profile->pauses);
    ARRAY_RELEASE(profile->facts);
    ARRAY_RELEASE(profile->label_units);
    ARRAY_RELEASE(profile->first_functions);
    ARRAY_RELEASE(profile->first_frames);
    index_release(&profile->function_index);
    index_release(&profile->module_index);
    index_release(&profile->frame_index);
    index_release(&profile->node_index);
    index_release(&profile->thread_index);
    index_release(&profile->cell_index);
    buffer_release(&profile->scratch);
}

uint32_t profile_string(struct profile *profile, struct text text)
{
    uint32_t id = pool_find(&profile->strings, text);
    if (id != NO_ID)
        return id;
    if (!utf8_is_valid(text)) {
        profile->scratch.size = 0;
        utf8_add_repaired(&profile->scratch, text);
        text = buffer_text(&profile->scratch);
    }
    return pool_intern(&profile->strings, text);
}

bool profile_check_depth(struct profile *profile, size_t depth)
{
    if (depth > MAX_DEPTH)
        error_set(&profile->fault, "a stack is deeper than the limit of 1,000,000 frames");
    return depth <= MAX_DEPTH;
}

uint32_t profile_child(struct profile *profile, uint32_t parent, uint32_t frame)
{
    struct node *above = &profile->nodes.at[parent];
    uint32_t depth = above->depth + 1;
    uint32_t child = (uint32_t)profile->nodes.count;
    if (!profile_check_depth(profile, depth))
        return parent;
    if (child == NO_ID)
        memory_exhausted();
    if (above->first_child == NO_ID) {
        above->first_child = child;
    } else if (profile->nodes.at[above->first_child].frame == frame) {
        return above->first_child;
    } else {
        struct index_probe probe =
            index_probe(&profile->node_index, hash_number(pair_key(parent, frame)));
        for (uint32_t id; index_next(&probe, &id);)
            if (profile->nodes.at[id].parent == parent && profile->nodes.at[id].frame == frame)
                return id;
        index_insert(&probe, child);
    }
    ARRAY_PUSH(profile->nodes, (struct node){parent, frame, depth, NO_ID, NO_ID});
    return child;
}

uint32_t profile_stack(struct profile *profile, uint32_t parent, const uint32_t *root_first,
                       size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        parent = profile_child(profile, parent, root_first[i]);
    return parent;
}

uint32_t profile_reversed_stack(struct profile *profile, uint32_t parent,
                                const uint32_t *leaf_first, size_t depth)
{
    while (depth > 0)
        parent = profile_child(profile, parent, leaf_first[--depth]);
    return parent;
}

static bool same_thread(const struct thread *a, const struct thread *b)
{
    return a->pid == b->pid && a->tid == b->tid && a->name == b->name && a->process == b->process &&
           a->input == b->input;
}

uint32_t profile_intern_thread(struct profile *profile, struct thread thread)
{
    if (!(profile->keep & KEEP_THREADS) || same_thread(&thread, &profile->threads.at[NO_THREAD]))
        return NO_THREAD;
    uint64_t hash = hash_number(pair_key(thread.name, thread.process)) + thread.input;
    hash = hash_number(hash_number(hash ^ (uint64_t)thread.pid) ^ (uint64_t)thread.tid);
    struct index_probe probe = index_probe(&profile->thread_index, hash);
    for (uint32_t id; index_next(&probe, &id);)
        if (same_thread(&profile->threads.at[id], &thread))
            return id;
    index_insert(&probe, profile->threads.count);
    ARRAY_PUSH(profile->threads, thread);
    return (uint32_t)profile->threads.count - 1;
}

uint32_t profile_thread(struct profile *profile, int64_t pid, int64_t tid, struct text name,
                        struct text process)
{
    if (!(profile->keep & KEEP_THREADS))
        return NO_THREAD;
    struct thread thread = {.pid = pid, .tid = tid, .name = profile_string(profile, name)};
    thread.process = profile_string(profile, process);
    return profile_intern_thread(profile, thread);
}

void profile_name_thread(struct profile *profile, uint32_t thread, struct text name,
                         struct text process)
{
    if (thread != NO_THREAD && name.size)
        profile->threads.at[thread].name = profile_string(profile, name);
    if (thread != NO_THREAD && process.size)
        profile->threads.at[thread].process = profile_string(profile, process);
}

void profile_describe_thread(const struct profile *profile, uint32_t thread, struct buffer *out)
{
    const struct thread *about = &profile->threads.at[thread];
    uint32_t name = about->name ? about->name : about->process;
    int64_t id = about->tid != UNKNOWN_PID ? about->tid : about->pid;
    if (name)
        buffer_add(out, profile_text(profile, name));
    else
        buffer_add_string(out, id == UNKNOWN_PID ? "(no thread)" : "Thread");
    if (id != UNKNOWN_PID)
        buffer_printf(out, " (%" PRId64 ")", id);
}

static bool same_cell(const struct cell *a, const struct cell *b)
{
    return a->node == b->node && a->thread == b->thread && a->metadata == b->metadata &&
           a->origin == b->origin;
}

/* Where a new cell would go if there is no such cell yet. */
static uint32_t find_cell(struct profile *profile, const struct cell *cell)
{
    uint32_t *first = &profile->nodes.at[cell->node].first_cell;
    uint32_t next = (uint32_t)profile->cells.count;
    if (next == NO_ID)
        memory_exhausted();
    if (*first == NO_ID)
        *first = next;
    bool has_one_cell_a_node = !(profile->keep & (KEEP_THREADS | KEEP_METADATA));
    if (*first == next || has_one_cell_a_node || same_cell(&profile->cells.at[*first], cell))
        return *first;
    uint64_t hash = hash_number(pair_key(cell->metadata, cell->origin));
    struct index_probe probe =
        index_probe(&profile->cell_index, hash_number(hash ^ pair_key(cell->node, cell->thread)));
    for (uint32_t id; index_next(&probe, &id);)
        if (same_cell(&profile->cells.at[id], cell))
            return id;
    index_insert(&probe, next);
    return next;
}

uint32_t profile_intern_cell(struct profile *profile, struct cell cell)
{
    if (cell.node == ROOT_NODE)
        cell.node =
            profile_child(profile, ROOT_NODE, profile_named_frame(profile, TEXT("(no stack)")));
    if (!cell.metadata || !(profile->keep & KEEP_METADATA))
        cell = (struct cell){.node = cell.node, .thread = cell.thread};
    uint32_t id = find_cell(profile, &cell);
    if (id == profile->cells.count)
        ARRAY_PUSH(profile->cells, cell);
    else if (cell.count)
        profile->cells.at[id].count += cell.count;
    return id;
}

uint32_t profile_cell(struct profile *profile, uint32_t node, uint32_t thread)
{
    return profile_intern_cell(profile, (struct cell){.node = node, .thread = thread});
}

void profile_cover(struct profile *profile, int64_t time_ns)
{
    if (time_ns == NO_TIME)
        return;
    if (profile->start_ns == NO_TIME || time_ns < profile->start_ns)
        profile->start_ns = time_ns;
    profile->end_ns = MAX(profile->end_ns, time_ns);
}

void profile_add_slice(struct profile *profile, struct slice slice)
{
    if (slice.start_ns == NO_TIME || slice.end_ns < slice.start_ns)
        return;
    profile_cover(profile, slice.start_ns);
    profile_cover(profile, slice.end_ns);
    if (profile->keep & KEEP_ORDER)
        ARRAY_PUSH(profile->slices, slice);
    if (profile->cells.at[slice.cell].metadata)
        weights_add_clamped(&profile->slice_totals, slice.cell,
                            number_subtract_clamped(slice.end_ns, slice.start_ns));
}

void profile_add_pause(struct profile *profile, uint32_t thread, int64_t start_ns, int64_t end_ns,
                       struct text reason)
{
    if ((profile->keep & KEEP_ORDER) && start_ns != NO_TIME && end_ns > start_ns)
        ARRAY_PUSH(profile->pauses,
                   (struct pause){start_ns, end_ns, thread, profile_string(profile, reason)});
}

void profile_add_fact(struct profile *profile, struct text key, struct text value)
{
    if (!(profile->keep & KEEP_METADATA) || !value.size || profile->facts.count == MAX_FACTS)
        return;
    uint32_t key_string = profile_string(profile, key);
    for (size_t i = 0; i < profile->facts.count; i++)
        if (profile->facts.at[i].key == key_string)
            return;
    ARRAY_PUSH(profile->facts, (struct fact){key_string, profile_string(profile, value)});
}

void profile_add_label_unit(struct profile *profile, struct text key, struct text unit)
{
    struct fact pair = {profile_string(profile, key), 0};
    pair.value = profile_string(profile, unit);
    for (size_t i = 0; i < profile->label_units.count; i++)
        if (memcmp(&profile->label_units.at[i], &pair, sizeof pair) == 0)
            return;
    if (profile->label_units.count < MAX_FACTS)
        ARRAY_PUSH(profile->label_units, pair);
}

void profile_format_facts(const struct profile *profile, struct buffer *out)
{
    buffer_add_byte(out, '{');
    for (size_t i = 0; i < profile->facts.count; i++) {
        buffer_add_string(out, i ? "," : "");
        escape_json(out, profile_text(profile, profile->facts.at[i].key));
        buffer_add_byte(out, ':');
        escape_json(out, profile_text(profile, profile->facts.at[i].value));
    }
    buffer_add_byte(out, '}');
}
