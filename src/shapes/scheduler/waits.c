#include "shapes/scheduler/waits.h"

#include "base/number.h"

static uint32_t find_sum(struct wait_list *list, const struct wait_cause *cause)
{
    struct text bytes = {(const char *)cause, sizeof *cause};
    struct index_probe probe = index_probe(&list->index, hash_text(bytes));
    for (uint32_t id; index_next(&probe, &id);)
        if (memcmp(&list->sums.at[id].cause, cause, sizeof *cause) == 0)
            return id;
    index_insert(&probe, list->sums.count);
    ARRAY_PUSH(list->sums, (struct wait_sum){.cause = *cause});
    return (uint32_t)list->sums.count - 1;
}

void wait_list_add(struct wait_list *list, const struct wait_cause *cause, int64_t start_ns,
                   int64_t end_ns)
{
    if (end_ns <= start_ns)
        return;
    list->start_ns = list->sums.count ? MIN(list->start_ns, start_ns) : start_ns;
    list->end_ns = list->sums.count ? MAX(list->end_ns, end_ns) : end_ns;
    uint32_t id = find_sum(list, cause);
    struct wait_sum *sum = &list->sums.at[id];
    struct profile *profile = list->reader->profile;
    if (__builtin_add_overflow(sum->total_ns, number_subtract_clamped(end_ns, start_ns),
                               &sum->total_ns))
        error_set(&profile->fault, "the sum of the waits overflows 64 bits");
    sum->count++;
    if (profile->keep & KEEP_ORDER)
        ARRAY_PUSH(list->spans, (struct wait_span){start_ns, end_ns, id});
}

static uint32_t cell_of(struct reader *reader, const struct wait_sum *sum, struct object *metadata)
{
    struct profile *profile = reader->profile;
    const struct wait_cause *cause = &sum->cause;
    uint32_t node = cause->node;
    if (node == NO_ID)
        node =
            profile_child(profile, cause->root, profile_named_frame(profile, TEXT("(no stack)")));
    waiting_add_state(metadata, cause->state);
    waiting_add_label(metadata, cause->kind);
    object_add_text(metadata, "waker", profile_text(profile, cause->waker));
    object_add_text(metadata, "waker_function", profile_text(profile, cause->waker_function));
    uint32_t cell = reader_cell(reader, node, cause->thread, object_finish(metadata), 0);
    if (profile->cells.at[cell].metadata)
        profile->cells.at[cell].count += sum->count - 1;
    return cell;
}

static void weigh(struct profile *profile, struct moment wait, uint32_t wall)
{
    profile_add(profile, wait.cell, wait.metric, wait.weight, wait.time_ns);
    if (wall != NO_ID)
        profile_add(profile, wait.cell, wall, wait.weight, wait.time_ns);
}

void wait_list_weigh(const struct wait_list *list, uint32_t off_cpu, uint32_t wall)
{
    struct profile *profile = list->reader->profile;
    struct object metadata = {0};
    uint32_t *cells = memory_new(list->sums.count, sizeof *cells);
    if (list->sums.count) {
        profile_cover(profile, list->start_ns);
        profile_cover(profile, list->end_ns);
    }
    for (size_t i = 0; i < list->sums.count; i++) {
        cells[i] = cell_of(list->reader, &list->sums.at[i], &metadata);
        if (!(profile->keep & KEEP_ORDER))
            weigh(profile, (struct moment){NO_TIME, list->sums.at[i].total_ns, cells[i], off_cpu},
                  wall);
    }
    for (size_t i = 0; i < list->spans.count; i++) {
        const struct wait_span *span = &list->spans.at[i];
        int64_t length_ns = number_subtract_clamped(span->end_ns, span->start_ns);
        weigh(profile, (struct moment){span->start_ns, length_ns, cells[span->sum], off_cpu}, wall);
    }
    free(cells);
    object_release(&metadata);
}

void wait_list_add_pauses(const struct wait_list *list)
{
    for (size_t i = 0; i < list->spans.count; i++) {
        const struct wait_span *span = &list->spans.at[i];
        const struct wait_cause *cause = &list->sums.at[span->sum].cause;
        profile_add_pause(list->reader->profile, cause->thread, span->start_ns, span->end_ns,
                          cause->state == WAIT_STATE_PREEMPTED ? TEXT("preempted")
                                                               : TEXT("off CPU"));
    }
}

void wait_list_release(struct wait_list *list)
{
    ARRAY_RELEASE(list->sums);
    ARRAY_RELEASE(list->spans);
    index_release(&list->index);
}
