#include "formats/perf_data/crew.h"

#include "base/lock.h"
#include "base/memory.h"

#include <stdbool.h>

struct offer {
    void (*run)(void *argument);
    void *argument;
};

struct helper {
    struct crew *crew;
    pthread_t thread;
};

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_done;
    size_t size, largest_size, idle_count;
    struct helper helpers[LARGEST_CREW]; /* by member, so the first is unused */
    bool is_ending;
    ARRAY(struct offer) offers;
    size_t next_offer;
    crew_task *task;
    void *context;
    size_t item_count, next_item, done_count;
};

struct crew *crew_new(int64_t jobs)
{
    struct crew *crew = memory_new(1, sizeof *crew);
    crew->size = 1;
    crew->largest_size = (size_t)MAX(MIN(jobs, LARGEST_CREW), 1);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->has_work, NULL);
    pthread_cond_init(&crew->is_done, NULL);
    return crew;
}

void crew_free(struct crew *crew)
{
    lock_busy(&crew->lock);
    crew->is_ending = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (size_t member = 1; member < crew->size; member++)
        pthread_join(crew->helpers[member].thread, NULL);
    pthread_cond_destroy(&crew->is_done);
    pthread_cond_destroy(&crew->has_work);
    pthread_mutex_destroy(&crew->lock);
    ARRAY_RELEASE(crew->offers);
    free(crew);
}

/* The lock is held before and after, as in the next two. */
static void do_item(struct crew *crew, size_t member)
{
    size_t item = crew->next_item++;
    crew_task *task = crew->task;
    void *context = crew->context;
    pthread_mutex_unlock(&crew->lock);
    task(context, item, member);
    lock_busy(&crew->lock);
    if (++crew->done_count == crew->item_count)
        pthread_cond_signal(&crew->is_done);
}

static void do_offer(struct crew *crew)
{
    struct offer offer = crew->offers.at[crew->next_offer++];
    pthread_mutex_unlock(&crew->lock);
    offer.run(offer.argument);
    lock_busy(&crew->lock);
}

static void wait_for_work(struct crew *crew)
{
    crew->idle_count++;
    pthread_cond_wait(&crew->has_work, &crew->lock);
    crew->idle_count--;
}

/* Offers come first: they are long and cannot be divided, while the reader can do the items. */
static void *help(void *argument)
{
    struct helper *helper = argument;
    struct crew *crew = helper->crew;
    lock_busy(&crew->lock);
    while (!crew->is_ending) {
        if (crew->next_offer < crew->offers.count)
            do_offer(crew);
        else if (crew->next_item < crew->item_count)
            do_item(crew, (size_t)(helper - crew->helpers));
        else
            wait_for_work(crew);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void call_for_help(struct crew *crew, size_t wanted)
{
    for (size_t ready = crew->idle_count; ready < wanted && crew->size < crew->largest_size;
         ready++) {
        struct helper *helper = &crew->helpers[crew->size];
        helper->crew = crew;
        if (pthread_create(&helper->thread, NULL, help, helper) == 0)
            crew->size++;
        else
            crew->largest_size = crew->size;
    }
    if (wanted)
        pthread_cond_broadcast(&crew->has_work);
}

void crew_start(struct crew *crew, size_t count, crew_task *task, void *context)
{
    lock_busy(&crew->lock);
    crew->task = task;
    crew->context = context;
    crew->item_count = count;
    crew->next_item = crew->done_count = 0;
    call_for_help(crew, count ? count - 1 : 0);
    pthread_mutex_unlock(&crew->lock);
}

void crew_finish(struct crew *crew)
{
    lock_busy(&crew->lock);
    while (crew->next_item < crew->item_count)
        do_item(crew, 0);
    while (crew->done_count < crew->item_count)
        pthread_cond_wait(&crew->is_done, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void crew_run(struct crew *crew, size_t count, crew_task *task, void *context)
{
    crew_start(crew, count, task, context);
    crew_finish(crew);
}

void crew_offer(struct crew *crew, void (*run)(void *argument), void *argument)
{
    lock_busy(&crew->lock);
    ARRAY_PUSH(crew->offers, (struct offer){run, argument});
    call_for_help(crew, crew->offers.count - crew->next_offer);
    pthread_mutex_unlock(&crew->lock);
}
