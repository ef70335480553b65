#include "formats/perf_script/sources.h"

#define HEADER_CACHE_SIZE 1024

struct known_header {
    struct digest digest;
    struct perf_source source;
};

struct perf_sources {
    struct reader *reader;
    struct pool task_keys;
    ARRAY(struct scheduler_task) tasks; /* by key */
    struct pool event_names;
    ARRAY(struct perf_event) events; /* by name */
    struct buffer key;
    struct known_header headers[HEADER_CACHE_SIZE];
};

struct perf_sources *perf_sources_new(struct reader *reader)
{
    struct perf_sources *sources = memory_new(1, sizeof *sources);
    sources->reader = reader;
    return sources;
}

void perf_sources_free(struct perf_sources *sources)
{
    pool_release(&sources->task_keys);
    pool_release(&sources->event_names);
    ARRAY_RELEASE(sources->tasks);
    ARRAY_RELEASE(sources->events);
    buffer_release(&sources->key);
    free(sources);
}

struct scheduler_task perf_sources_task(struct perf_sources *sources,
                                        const struct perf_header *header)
{
    sources->key.size = 0;
    buffer_add_varint(&sources->key, (uint64_t)header->pid + 1);
    buffer_add_varint(&sources->key, (uint64_t)header->tid + 1);
    buffer_add_varint(&sources->key, header->tid ? 0 : (uint64_t)header->cpu + 1);
    buffer_add(&sources->key, header->command);
    uint32_t id = pool_intern(&sources->task_keys, buffer_text(&sources->key)) - 1;
    if (id == sources->tasks.count) {
        struct reader *reader = sources->reader;
        struct scheduler_task task = {.id = header->tid};
        task.root = perf_root_node(reader, header->command, header->pid, header->tid);
        task.thread = perf_thread(reader->profile, header->pid, header->tid, header->cpu,
                                  header->command, TEXT(""));
        ARRAY_PUSH(sources->tasks, task);
    }
    return sources->tasks.at[id];
}

struct perf_source perf_sources_find(struct perf_sources *sources, const struct perf_header *header)
{
    struct scheduler_task task = perf_sources_task(sources, header);
    uint32_t id =
        pool_intern(&sources->event_names, header->event.size ? header->event : TEXT(" "));
    if (id > sources->events.count)
        ARRAY_PUSH(sources->events,
                   perf_event_named(sources->reader->profile, header->event, header->period >= 0));
    return (struct perf_source){task, sources->events.at[id - 1]};
}

const struct perf_source *perf_sources_recall(struct perf_sources *sources, struct text line,
                                              struct perf_header *header)
{
    struct digest digest;
    if (text_last(text_trim_end(line)) != ':' || !perf_skim_header(line, header, &digest))
        return NULL;
    struct known_header *known = &sources->headers[(digest.low ^ digest.high) % HEADER_CACHE_SIZE];
    if (known->digest.low != digest.low || known->digest.high != digest.high) {
        if (!perf_is_header(line, header) || !header->event.size || header->rest.size)
            return NULL;
        *known = (struct known_header){digest, perf_sources_find(sources, header)};
    }
    header->rest = TEXT("");
    return &known->source;
}
