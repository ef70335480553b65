/*
 * V8's sampling heap profile, from `node --heap-prof` and DevTools' "Allocation sampling": the type
 * HeapProfiler.SamplingHeapProfile in https://chromedevtools.github.io/devtools-protocol/
 *
 *     {"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":[
 *         {"callFrame":{"functionName":"f"},"selfSize":8208,"id":2,"children":[]}]},
 *      "samples":[{"size":8208,"nodeId":2,"ordinal":7}]}
 *
 * selfSize is already scaled up from the samples, whose sizes are rounded one by one and need not
 * add up to it. Old files have no samples.
 */
#include "formats/format.h"
#include "parse/json_stream.h"
#include "shapes/v8_nodes.h"

struct heap {
    struct v8_nodes nodes;
    struct map sample_counts; /* by the id of a node */
};

static int take_head_token(void *state, const struct json *token)
{
    v8_nodes_add_token(&((struct heap *)state)->nodes, token);
    return 0;
}

static int take_sample(void *state, const struct json *id)
{
    uint32_t *count =
        map_at(&((struct heap *)state)->sample_counts, (uint64_t)json_integer(id, -1));
    *count = *count == NO_ID ? 1 : *count + 1;
    return 0;
}

static int refuse_snapshot(void *state, const struct json *token)
{
    (void)token;
    return reader_fail(((struct heap *)state)->nodes.reader,
                       "a heap snapshot holds objects, not call stacks; record with `node "
                       "--heap-prof`, or with \"Allocation sampling\" in DevTools");
}

static void add_weights(struct heap *heap, struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct links *links = &heap->nodes.links;
    uint32_t bytes = profile_metric(profile, TEXT("inuse_space"), UNIT_BYTES);
    uint32_t samples = heap->sample_counts.entries.count
                           ? profile_samples_metric(profile, TEXT("samples"))
                           : NO_ID;
    profile_mark_sampled(profile, bytes, samples);
    for (uint32_t i = 0; i < heap->nodes.weights.count; i++)
        if (heap->nodes.weights.at[i])
            profile_add(profile, links_cell(links, reader, i, NO_THREAD), bytes,
                        heap->nodes.weights.at[i], NO_TIME);
    for (size_t i = 0; i < heap->sample_counts.entries.count; i++) {
        struct map_entry entry = heap->sample_counts.entries.at[i];
        uint32_t link = map_get(&links->by_id, entry.key);
        if (link == NO_ID) /* V8 also samples its own writing of the tree */
            continue;
        profile_add(profile, links_cell(links, reader, link, NO_THREAD), samples, entry.value,
                    NO_TIME);
    }
    profile->is_order_lost = true;
}

static int read_heap(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"head", .token = take_head_token},
        {"samples/[]/nodeId", .take = take_sample},
        {"snapshot/meta/node_fields", .token = refuse_snapshot},
    };
    struct heap heap = {.nodes.reader = reader};
    int status = json_read(reader->input, routes, COUNT_OF(routes), &heap, 0);
    reader->input = NULL; /* what is told from here on has no one place in the file */
    if (status == 0)
        add_weights(&heap, reader);
    v8_nodes_release(&heap.nodes);
    map_release(&heap.sample_counts);
    return status;
}

const struct format v8_heap_format = {
    .name = "v8-heap",
    .summary = "V8 sampling heap profiles, from Node.js and DevTools",
    .json_marks = (const char *const[]){"head/callFrame", "head/selfSize", "samples/[]/nodeId",
                                        "snapshot/meta/node_fields", NULL},
    .read = read_heap,
};
