#include "model/copy.h"

#include "base/number.h"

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
        .frames = new_unmapped(source->frames.count),
        .threads = new_unmapped(source->threads.count),
        .from_ns = INT64_MIN,
        .to_ns = INT64_MAX,
        .is_sampled = profile_is_sampled(source),
        .calls = NO_ID,
    };
    copy->nodes[ROOT_NODE] = ROOT_NODE;
}

void copy_release(struct copy *copy)
{
    free(copy->metrics);
    free(copy->nodes);
    free(copy->cells);
    free(copy->strings);
    free(copy->frames);
    free(copy->threads);
    free(copy->has_lost_leaf);
}

uint32_t copy_string(struct copy *copy, uint32_t string)
{
    if (copy->strings[string] == NO_ID)
        copy->strings[string] =
            pool_intern(&copy->target->strings, profile_text(copy->source, string));
    return copy->strings[string];
}

uint32_t copy_frame(struct copy *copy, uint32_t frame)
{
    if (copy->frames[frame] == NO_ID) {
        struct frame twin = copy->source->frames.at[frame];
        twin.name = copy_string(copy, twin.name);
        twin.file = copy_string(copy, twin.file);
        twin.module = copy_string(copy, twin.module);
        copy->frames[frame] = profile_intern_frame(copy->target, twin);
    }
    return copy->frames[frame];
}

uint32_t copy_thread(struct copy *copy, uint32_t thread)
{
    if (copy->threads[thread] == NO_ID) {
        struct thread twin = copy->source->threads.at[thread];
        twin.name = copy_string(copy, twin.name);
        twin.process = copy_string(copy, twin.process);
        twin.input = copy->input ? copy->input : copy_string(copy, twin.input);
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

void copy_cell_to_caller(struct copy *copy, uint32_t cell, uint32_t node)
{
    const struct profile *source = copy->source;
    if (!copy->has_lost_leaf) {
        copy->has_lost_leaf = memory_new(source->cells.count, sizeof(bool));
        uint32_t calls = profile_find_metric(source, TEXT("calls"));
        copy->calls = calls == source->metric ? NO_ID : calls;
    }
    copy->has_lost_leaf[cell] = true;
    copy_cell(copy, cell, node);
}

void copy_metrics(struct copy *copy)
{
    for (size_t i = 0; i < copy->source->metrics.count; i++) {
        const struct metric *metric = &copy->source->metrics.at[i];
        if (copy->metrics[i] == NO_ID)
            copy->metrics[i] = profile_metric(
                copy->target, profile_text(copy->source, metric->name), metric->unit);
    }
}

void copy_nodes(struct copy *copy)
{
    for (size_t i = 1; i < copy->source->nodes.count; i++) {
        const struct node *node = &copy->source->nodes.at[i];
        copy->nodes[i] =
            profile_child(copy->target, copy->nodes[node->parent], copy_frame(copy, node->frame));
    }
}

void copy_cells(struct copy *copy)
{
    for (uint32_t i = 0; i < copy->source->cells.count; i++)
        copy_cell(copy, i, copy->nodes[copy->source->cells.at[i].node]);
}

static int64_t shifted(const struct copy *copy, int64_t time_ns)
{
    if (time_ns == NO_TIME)
        return NO_TIME;
    return number_add_clamped(MIN(MAX(time_ns, copy->from_ns), copy->to_ns), copy->shift_ns);
}

static void copy_moment(struct copy *copy, struct moment moment)
{
    uint32_t metric = copy->metrics[moment.metric];
    if (metric == NO_ID || copy->cells[moment.cell] == NO_ID)
        return;
    if (moment.metric == copy->calls && copy->has_lost_leaf[moment.cell])
        return;
    int finer = copy->target->metrics.at[metric].decimals -
                copy->source->metrics.at[moment.metric].decimals;
    if (finer && __builtin_mul_overflow(moment.weight, number_power_of_ten(finer), &moment.weight))
        moment.weight = INT64_MIN; /* which profile_add refuses as an overflow */
    profile_add(copy->target, copy->cells[moment.cell], metric, moment.weight,
                shifted(copy, moment.time_ns));
}

bool copy_clip(const struct copy *copy, struct moment *moment)
{
    if (copy->from_ns == INT64_MIN && copy->to_ns == INT64_MAX)
        return true;
    const struct metric *metric = &copy->source->metrics.at[moment->metric];
    if (!copy->is_sampled && metric->unit == UNIT_NANOSECONDS && !metric->decimals &&
        moment->weight > 0 && moment->time_ns != NO_TIME) {
        int64_t end_ns = MIN(number_add_clamped(moment->time_ns, moment->weight), copy->to_ns);
        moment->time_ns = MAX(moment->time_ns, copy->from_ns);
        moment->weight = number_subtract_clamped(end_ns, moment->time_ns);
        return moment->weight > 0;
    }
    return moment->time_ns >= copy->from_ns && moment->time_ns < copy->to_ns;
}

static void copy_moments(struct copy *copy)
{
    for (size_t i = 0; i < copy->source->moments.count; i++) {
        struct moment moment = copy->source->moments.at[i];
        if (copy_clip(copy, &moment))
            copy_moment(copy, moment);
    }
}

static void copy_sums(struct copy *copy)
{
    for (uint32_t metric = 0; metric < copy->source->metrics.count; metric++) {
        const struct metric *column = &copy->source->metrics.at[metric];
        for (uint32_t cell = 0; cell < column->weights.count; cell++)
            if (column->weights.at[cell])
                copy_moment(copy, (struct moment){NO_TIME, column->weights.at[cell], cell, metric});
    }
}

void copy_weights(struct copy *copy)
{
    const struct profile *source = copy->source;
    struct profile *target = copy->target;
    for (size_t i = 0; i < source->metrics.count; i++)
        if (copy->metrics[i] != NO_ID)
            profile_refine_metric(target, copy->metrics[i], source->metrics.at[i].decimals);
    if (source->keep & KEEP_ORDER)
        copy_moments(copy);
    else
        copy_sums(copy);
    profile_cover(target, shifted(copy, source->start_ns));
    profile_cover(target, shifted(copy, source->end_ns));
    target->is_order_lost &= source->is_order_lost;

    for (size_t i = 0; i < source->pauses.count; i++) {
        const struct pause *pause = &source->pauses.at[i];
        if (copy->threads[pause->thread] != NO_ID)
            profile_add_pause(target, copy->threads[pause->thread], shifted(copy, pause->start_ns),
                              shifted(copy, pause->end_ns), profile_text(source, pause->reason));
    }
    for (size_t i = 0; i < source->facts.count; i++)
        profile_add_fact(target, profile_text(source, source->facts.at[i].key),
                         profile_text(source, source->facts.at[i].value));
}

void copy_whole(struct copy *copy)
{
    /* In the source's order, so that reading a file in parts numbers them as one pass would. */
    for (uint32_t frame = 0; frame < copy->source->frames.count; frame++)
        copy_frame(copy, frame);
    for (uint32_t thread = 0; thread < copy->source->threads.count; thread++)
        copy_thread(copy, thread);
    copy_metrics(copy);
    copy_nodes(copy);
    copy_cells(copy);
    copy_weights(copy);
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
}

void copy_end_rewrite(struct copy *copy, struct profile *source)
{
    copy_weights(copy);
    copy_release(copy);
    profile_release(source);
    *source = *copy->target;
}
