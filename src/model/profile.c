#include "model/profile.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"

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
    ARRAY_RELEASE(profile->summaries);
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
