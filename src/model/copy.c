#include "model/copy.h"

static uint32_t *new_unmapped(size_t count)
{
    return memset(memory_new(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

void copy_init(struct copy *copy, struct profile *target, const struct profile *source)
{
    *copy = (struct copy){
        .target = target,
        .source = source,
        .metrics = new_unmapped(source->metrics.count),
        .nodes = new_unmapped(source->nodes.count),
        .cells = new_unmapped(source->cells.count),
        .strings = new_unmapped(pool_size(&source->strings)),
        .functions = new_unmapped(source->functions.count),
        .modules = new_unmapped(source->modules.count),
        .frames = new_unmapped(source->frames.count),
        .threads = new_unmapped(source->threads.count),
    };
    copy->nodes[ROOT_NODE] = ROOT_NODE;
}

void copy_release(struct copy *copy)
{
    free(copy->metrics);
    free(copy->nodes);
    free(copy->cells);
    free(copy->strings);
    free(copy->functions);
    free(copy->modules);
    free(copy->frames);
    free(copy->threads);
}

uint32_t copy_string(struct copy *copy, uint32_t string)
{
    if (copy->strings[string] == NO_ID)
        copy->strings[string] =
            pool_intern(&copy->target->strings, profile_text(copy->source, string));
    return copy->strings[string];
}

uint32_t copy_function(struct copy *copy, uint32_t function)
{
    if (copy->functions[function] == NO_ID) {
        struct function twin = copy->source->functions.at[function];
        twin.name = copy_string(copy, twin.name);
        twin.file = copy_string(copy, twin.file);
        twin.symbol = copy_string(copy, twin.symbol);
        copy->functions[function] = profile_intern_function(copy->target, twin);
    }
    return copy->functions[function];
}

uint32_t copy_module(struct copy *copy, uint32_t module)
{
    if (copy->modules[module] == NO_ID) {
        struct module twin = copy->source->modules.at[module];
        twin.path = copy_string(copy, twin.path);
        twin.build_id = copy_string(copy, twin.build_id);
        copy->modules[module] = profile_intern_module(copy->target, twin);
    }
    return copy->modules[module];
}

struct frame copy_frame_fields(struct copy *copy, uint32_t frame)
{
    struct frame twin = copy->source->frames.at[frame];
    uint64_t start = copy->source->modules.at[twin.module].mapping.start;
    twin.function = copy_function(copy, twin.function);
    twin.module = copy_module(copy, twin.module);
    twin.file = copy_string(copy, twin.file);
    twin.address = profile_rebase(copy->target, twin.module, start, twin.address);
    return twin;
}

uint32_t copy_frame(struct copy *copy, uint32_t frame)
{
    if (copy->frames[frame] == NO_ID)
        copy->frames[frame] = profile_intern_frame(copy->target, copy_frame_fields(copy, frame));
    return copy->frames[frame];
}

uint32_t copy_thread(struct copy *copy, uint32_t thread)
{
    if (copy->threads[thread] == NO_ID) {
        struct thread twin = copy->source->threads.at[thread];
        twin.name = copy_string(copy, twin.name);
        twin.process = copy_string(copy, twin.process);
        twin.input = copy_string(copy, twin.input);
        copy->threads[thread] = profile_intern_thread(copy->target, twin);
    }
    return copy->threads[thread];
}

void copy_cell(struct copy *copy, uint32_t cell, uint32_t node)
{
    struct cell twin = copy->source->cells.at[cell];
    twin.node = node;
    twin.thread = copy_thread(copy, twin.thread);
    if (copy->target->keep & KEEP_METADATA) {
        twin.metadata = copy_string(copy, twin.metadata);
        twin.origin = copy_string(copy, twin.origin);
    }
    copy->cells[cell] = profile_intern_cell(copy->target, twin);
}

uint32_t copy_metric(struct copy *copy, uint32_t metric, struct text name)
{
    const struct metric *original = &copy->source->metrics.at[metric];
    size_t known = copy->target->metrics.count;
    uint32_t id = profile_metric(copy->target, name, original->unit);
    if (id == known) {
        struct metric *twin = &copy->target->metrics.at[id];
        twin->unit_word = copy_string(copy, original->unit_word);
        twin->role = original->role;
        twin->is_sampled = original->is_sampled;
    }
    return copy->metrics[metric] = id;
}

void copy_metrics(struct copy *copy)
{
    const struct profile *source = copy->source;
    size_t known = copy->target->metrics.count;
    for (uint32_t i = 0; i < source->metrics.count; i++)
        if (copy->metrics[i] == NO_ID)
            copy_metric(copy, i, profile_text(source, source->metrics.at[i].name));
    for (size_t i = 0; i < source->metrics.count; i++) {
        const struct metric *original = &source->metrics.at[i];
        struct metric *twin = &copy->target->metrics.at[copy->metrics[i]];
        if (copy->metrics[i] >= known && original->samples != NO_ID)
            twin->samples = copy->metrics[original->samples];
        if (copy->metrics[i] >= known && original->waiting != NO_ID)
            twin->waiting = copy->metrics[original->waiting];
    }
}

/* Copies the next few frames that are new, from those of node `next` on. Returns where it ended. */
static size_t copy_some_frames(struct copy *copy, size_t next)
{
    struct frame twins[MOST_EXPECTED_FRAMES] = {0};
    uint32_t frames[MOST_EXPECTED_FRAMES];
    size_t count = 0;
    for (; next < copy->source->nodes.count && count < MOST_EXPECTED_FRAMES; next++) {
        frames[count] = copy->source->nodes.at[next].frame;
        if (copy->frames[frames[count]] == NO_ID) {
            twins[count] = copy_frame_fields(copy, frames[count]);
            count++;
        }
    }
    profile_expect_frames(copy->target, twins, count);
    for (size_t i = 0; i < count; i++)
        copy->frames[frames[i]] = profile_intern_frame(copy->target, twins[i]);
    return next;
}

void copy_nodes(struct copy *copy)
{
    const struct node *nodes = copy->source->nodes.at;
    for (size_t next = 1; next < copy->source->nodes.count;)
        next = copy_some_frames(copy, next);
    for (size_t i = 1; i < copy->source->nodes.count; i++)
        copy->nodes[i] =
            profile_child(copy->target, copy->nodes[nodes[i].parent], copy->frames[nodes[i].frame]);
}

void copy_cells(struct copy *copy)
{
    for (uint32_t i = 0; i < copy->source->cells.count; i++)
        copy_cell(copy, i, copy->nodes[copy->source->cells.at[i].node]);
}

void copy_begin_rewrite(struct copy *copy, struct profile *target, const struct profile *source)
{
    profile_init(target, source->keep);
    copy_init(copy, target, source);
    copy_metrics(copy);
    target->metric = source->metric;
    target->baseline = source->baseline;
    target->is_order_lost = source->is_order_lost;
    target->fault = source->fault;
    target->noise = source->noise;
    target->pprof = source->pprof;
    uint32_t *texts[] = {&target->pprof.period_type, &target->pprof.period_unit,
                         &target->pprof.drop_frames, &target->pprof.keep_frames};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = copy_string(copy, *texts[i]);
    /* pprof takes the first module for the program. */
    for (uint32_t module = 0; module < source->modules.count; module++)
        copy_module(copy, module);
}
