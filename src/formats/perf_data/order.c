/*
 * perf empties each CPU's buffer in turn, and then marks the end of a round. Whatever happened
 * before the newest record of one round has been written by the end of the next.
 */
#include "formats/perf_data/order.h"

#include "base/keyed.h"
#include "reader/held.h"

/* Some recordings have no rounds. This is more than 256 CPUs write in one, by default. */
#define LARGEST_ROUND_BYTES ((size_t)136 << 20)
#define RECORDS_AHEAD 8

struct queued_record {
    uint64_t time_ns;
    const char *lasting_body; /* or NULL */
    size_t offset;            /* of its body otherwise, in its round's bytes */
    uint32_t event;
    int32_t pid, tid, cpu;
    uint16_t size, misc;
    uint8_t type, round;
};

/* A sample's copy of the stack has its size after it. */
static void prefetch_ends(const struct queued_record *record)
{
    if (record->lasting_body) {
        __builtin_prefetch(record->lasting_body);
        __builtin_prefetch(record->lasting_body + record->size);
    }
}

static void end_round(struct record_queue *queue)
{
    ARRAY_SORT_BY_KEY(queue->waiting);
    size_t kept = 0;
    for (size_t i = 0; i < queue->waiting.count; i++) {
        const struct queued_record *next = &queue->waiting.at[i];
        if (next->time_ns > queue->settled_ns) {
            queue->waiting.at[kept++] = *next;
            continue;
        }
        prefetch_ends(&queue->waiting.at[MIN(i + RECORDS_AHEAD, queue->waiting.count - 1)]);
        const char *body =
            next->lasting_body ? next->lasting_body : queue->bodies[next->round].at + next->offset;
        struct record record = {next->type, next->misc, next->lasting_body, {body, next->size}};
        queue->handle(queue->context, &record,
                      (struct stamp){next->event, next->pid, next->tid, next->cpu, next->time_ns});
    }
    queue->waiting.count = kept;
    queue->settled_ns = queue->newest_ns;
    queue->round ^= 1;
    queue->bodies[queue->round].size = 0;
    queue->round_bytes = 0;
}

static void enqueue(struct record_queue *queue, const struct record *record, struct stamp stamp)
{
    struct buffer *bodies = &queue->bodies[queue->round];
    ARRAY_PUSH(queue->waiting,
               (struct queued_record){stamp.time_ns, record->is_lasting ? record->body.at : NULL,
                                      bodies->size, stamp.event, stamp.pid, stamp.tid, stamp.cpu,
                                      (uint16_t)record->body.size, record->misc,
                                      (uint8_t)record->type, queue->round});
    if (!record->is_lasting)
        buffer_add(bodies, record->body);
    queue->round_bytes += record->body.size;
    queue->newest_ns = MAX(queue->newest_ns, stamp.time_ns);
}

void record_queue_add_all(struct record_queue *queue, struct container *container)
{
    struct header *header = container->header;
    for (struct record record; container_next(container, &record);) {
        bool ends_round = record.type == RECORD_FINISHED_ROUND;
        if (!ends_round) {
            struct stamp stamp = record_stamp(&header->events, &record);
            /* simpleperf writes its records in the order in which they are to be read. */
            if (stamp.time_ns && !header->is_of_simpleperf)
                enqueue(queue, &record, stamp);
            else
                queue->handle(queue->context, &record, stamp);
        }
        /* Each file of a folder spans the whole recording. */
        if (header->is_folder)
            held_check(header->reader, HELD_BYTES(queue->waiting) + queue->bodies[0].size,
                       "records");
        else if (ends_round || queue->round_bytes > LARGEST_ROUND_BYTES)
            end_round(queue);
    }
}

void record_queue_finish(struct record_queue *queue)
{
    queue->settled_ns = queue->newest_ns;
    end_round(queue);
    ARRAY_RELEASE(queue->waiting);
    buffer_release(&queue->bodies[0]);
    buffer_release(&queue->bodies[1]);
}
