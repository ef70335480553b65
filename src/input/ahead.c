#include "input/ahead.h"

#include <pthread.h>

#define CHUNK_BYTES ((size_t)256 << 10)
#define CHUNK_COUNT 8

struct ahead {
    struct input input; /* the thread's own view, with its own error */
    struct error error;
    struct buffer chunks[CHUNK_COUNT];
    size_t filled, taken; /* the last one taken is still the caller's */
    bool is_stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* The thread can be cancelled only here, where it may wait for ever and holds nothing. */
static bool fill_chunk(struct ahead *ahead, struct buffer *chunk)
{
    struct source *source = ahead->input.source;
    chunk->size = 0;
    char *bytes = buffer_room(chunk, AHEAD_HEADROOM + CHUNK_BYTES) + AHEAD_HEADROOM;
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    size_t size = source->read(source, &ahead->input, bytes, CHUNK_BYTES);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    chunk->size = AHEAD_HEADROOM + size;
    return size > 0;
}

static void *keep_reading(void *argument)
{
    struct ahead *ahead = argument;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    for (bool goes_on = true; goes_on;) {
        goes_on = fill_chunk(ahead, &ahead->chunks[ahead->filled % CHUNK_COUNT]);
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        pthread_cond_signal(&ahead->changed);
        while (goes_on && !ahead->is_stopping && ahead->filled - ahead->taken == CHUNK_COUNT - 1)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        goes_on &= !ahead->is_stopping;
        pthread_mutex_unlock(&ahead->lock);
    }
    return NULL;
}

struct ahead *ahead_start(const struct input *input)
{
    struct ahead *ahead = memory_new(1, sizeof *ahead);
    input_init(&ahead->input, input->name, input->context, input->source);
    ahead->input.context.error = &ahead->error;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (pthread_create(&ahead->thread, NULL, keep_reading, ahead) == 0)
        return ahead;
    free(ahead);
    return NULL;
}

struct buffer *ahead_next(struct ahead *ahead, struct input *input)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->filled)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    struct buffer *chunk = &ahead->chunks[ahead->taken++ % CHUNK_COUNT];
    if (ahead->filled - ahead->taken <= CHUNK_COUNT / 2) /* wakes the thread less often */
        pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    if (chunk->size == AHEAD_HEADROOM && ahead->error.failed)
        error_set(input->context.error, "%s", ahead->error.message);
    return chunk;
}

void ahead_stop(struct ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->is_stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_cancel(ahead->thread);
    pthread_join(ahead->thread, NULL);
    for (size_t i = 0; i < CHUNK_COUNT; i++)
        buffer_release(&ahead->chunks[i]);
    free(ahead);
}
