#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>

#define MOST_THREADS 256

struct team {
    const struct parallel_tasks *tasks;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
    size_t next; /* the task to begin */
    size_t turn; /* the task to finish */
    bool is_stopped;
};

static void *take_tasks(void *argument)
{
    struct team *team = argument;
    pthread_mutex_lock(&team->lock);
    while (!team->is_stopped && team->next < team->tasks->count) {
        size_t task = team->next++;
        pthread_mutex_unlock(&team->lock);
        void *result = team->tasks->work(team->tasks->context, task);
        pthread_mutex_lock(&team->lock);
        while (team->turn != task)
            pthread_cond_wait(&team->turn_changed, &team->lock);
        pthread_mutex_unlock(&team->lock);
        bool goes_on = team->tasks->finish(team->tasks->context, result);
        pthread_mutex_lock(&team->lock);
        team->is_stopped |= !goes_on;
        team->turn++;
        pthread_cond_broadcast(&team->turn_changed);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

void parallel_run(const struct parallel_tasks *tasks, size_t jobs)
{
    struct team team = {tasks, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    /* If a thread cannot start, the others do its share. */
    while (started + 1 < MIN(MIN(jobs, tasks->count), MOST_THREADS) &&
           pthread_create(&threads[started], NULL, take_tasks, &team) == 0)
        started++;
    take_tasks(&team);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    pthread_cond_destroy(&team.turn_changed);
    pthread_mutex_destroy(&team.lock);
}
