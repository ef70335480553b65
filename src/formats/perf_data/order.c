/*
 * perf empties each CPU's buffer in turn, and then marks the end of a round. Whatever happened
 * before the newest record of one round has been written by the end of the next.
 */
#include "formats/perf_data/order.h"

/* Some recordings have no rounds. This is more than 256 CPUs write in one, by default. */
#define LARGEST_ROUND_BYTES ((size_t)136 << 20)

struct waiting {
    struct stamp stamp;
    uint32_t offset; /* of its body, in its round's bytes */
    uint16_t size, misc;
    uint8_t type, round;
};

struct queue {
    record_handler *handle;
    void *context;
    ARRAY(struct waiting) waiting;
    struct buffer bodies[2]; /* of this round and the one before, in turns */
    uint8_t round;
    uint64_t newest_ns, settled_ns;
};

static int compare_times(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct waiting *)a)->stamp.time_ns,
                   ((const struct waiting *)b)->stamp.time_ns);
}

static void end_round(struct queue *queue)
{
    ARRAY_SORT(queue->waiting, compare_times, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < queue->waiting.count; i++) {
        const struct waiting *next = &queue->waiting.at[i];
        if (next->stamp.time_ns > queue->settled_ns) {
            queue->waiting.at[kept++] = *next;
            continue;
        }
        struct text body = {queue->bodies[next->round].at + next->offset, next->size};
        queue->handle(queue->context, &(struct record){next->type, next->misc, body}, next->stamp);
    }
    queue->waiting.count = kept;
    queue->settled_ns = queue->newest_ns;
    queue->round ^= 1;
    queue->bodies[queue->round].size = 0;
}

static void enqueue(struct queue *queue, const struct record *record, struct stamp stamp)
{
    struct buffer *bodies = &queue->bodies[queue->round];
    ARRAY_PUSH(queue->waiting,
               (struct waiting){stamp, (uint32_t)bodies->size, (uint16_t)record->body.size,
                                record->misc, (uint8_t)record->type, queue->round});
    buffer_add(bodies, record->body);
    queue->newest_ns = MAX(queue->newest_ns, stamp.time_ns);
    if (bodies->size > LARGEST_ROUND_BYTES)
        end_round(queue);
}

void order_records(struct container *container, record_handler *handle, void *context)
{
    struct queue queue = {.handle = handle, .context = context};
    for (struct record record; container_next(container, &record);) {
        if (record.type == RECORD_FINISHED_ROUND) {
            end_round(&queue);
            continue;
        }
        struct stamp stamp = record_stamp(&container->header->events, &record);
        if (stamp.time_ns)
            enqueue(&queue, &record, stamp);
        else
            handle(context, &record, stamp);
    }
    queue.settled_ns = queue.newest_ns;
    end_round(&queue);
    ARRAY_RELEASE(queue.waiting);
    buffer_release(&queue.bodies[0]);
    buffer_release(&queue.bodies[1]);
}
