#include "shapes/sampled.h"

#include "base/number.h"

uint32_t links_add(struct links *links)
{
    ARRAY_PUSH(links->list, (struct link){.parent = NO_ID, .frame = NO_ID, .node = NO_ID});
    return (uint32_t)links->list.count - 1;
}

uint32_t links_find(struct links *links, uint64_t id)
{
    uint32_t *link = map_at(&links->by_id, id);
    if (*link == NO_ID)
        *link = links_add(links);
    return *link;
}

void links_define(struct links *links, uint32_t link, uint32_t frame, uint32_t metadata)
{
    links->list.at[link].frame = frame;
    links->list.at[link].metadata = metadata;
    links->list.at[link].is_defined = true;
}

static uint32_t find_node(struct links *links, struct reader *reader, uint32_t link)
{
    struct link *list = links->list.at;
    for (; link != NO_ID && list[link].node == NO_ID && !list[link].is_on_path;
         link = list[link].parent) {
        list[link].is_on_path = true;
        ARRAY_PUSH(links->path, link);
    }
    uint32_t node = link == NO_ID ? ROOT_NODE : list[link].node;
    if (node == NO_ID) {
        reader_lose(reader, "a frame is among its own callers, so its stack was cut there");
        node = ROOT_NODE;
    }
    while (links->path.count) {
        struct link *next = &list[links->path.at[--links->path.count]];
        if (!next->is_defined) {
            reader_lose(reader, "a frame is used but never defined, and is shown as [unknown]");
            next->frame = profile_named_frame(reader->profile, TEXT("[unknown]"));
        }
        if (next->frame != NO_ID)
            node = profile_child(reader->profile, node, next->frame);
        next->node = node;
    }
    return node;
}

uint32_t links_cell(struct links *links, struct reader *reader, uint32_t link, uint32_t thread)
{
    return reader_cell(reader, find_node(links, reader, link), thread,
                       profile_text(reader->profile, links->list.at[link].metadata), 0);
}

void links_release(struct links *links)
{
    ARRAY_RELEASE(links->list);
    ARRAY_RELEASE(links->path);
    map_release(&links->by_id);
}

static int by_time(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct sample *)a)->time_ns, ((const struct sample *)b)->time_ns);
}

void samples_sort(struct sample *samples, size_t count)
{
    memory_sort(samples, count, sizeof *samples, by_time, NULL);
}

int64_t samples_duration_ns(const struct sample *samples, size_t count, size_t index)
{
    if (samples[index].time_ns == NO_TIME || index + 1 == count)
        return 0;
    return number_subtract_clamped(samples[index + 1].time_ns, samples[index].time_ns);
}

static uint32_t sampled_metric(struct profile *profile, struct text name, enum unit unit)
{
    uint32_t tally = profile_samples_metric(profile, TEXT("samples"));
    uint32_t metric = profile_metric(profile, name, unit);
    profile_mark_sampled(profile, metric, tally);
    return metric;
}

uint32_t samples_time_metric(struct profile *profile)
{
    return sampled_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
}

void samples_add(struct reader *reader, struct links *links, uint32_t thread,
                 struct sample *samples, size_t count, bool has_weights)
{
    struct profile *profile = reader->profile;
    if (!count)
        return;
    samples_sort(samples, count);
    uint32_t tally = profile_samples_metric(profile, TEXT("samples"));
    uint32_t weight = has_weights ? sampled_metric(profile, TEXT("weight"), UNIT_COUNT) : NO_ID;
    uint32_t time = NO_ID;
    for (size_t i = 0; i < count; i++) {
        int64_t start_ns = samples[i].time_ns;
        uint32_t cell = links_cell(links, reader, samples[i].link, thread);
        profile_add(profile, cell, tally, !samples[i].is_remainder, start_ns);
        if (has_weights)
            profile_add(profile, cell, weight, samples[i].weight, start_ns);
        int64_t duration_ns = samples_duration_ns(samples, count, i);
        if (!duration_ns)
            continue;
        if (time == NO_ID)
            time = samples_time_metric(profile);
        profile_add(profile, cell, time, duration_ns, start_ns);
    }
}
