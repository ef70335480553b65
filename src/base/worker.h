/* One call that runs beside its caller. All zeros is a worker that is not running. */
#ifndef PROF_WORKER_H
#define PROF_WORKER_H

#include <pthread.h>
#include <stdbool.h>

struct worker {
    pthread_t thread;
    bool is_running;
};

/* Without a thread, allowed or to be had, the call is made at once. */
static inline void worker_start(struct worker *worker, void *(*run)(void *), void *argument,
                                bool may_use_thread)
{
    worker->is_running =
        may_use_thread && pthread_create(&worker->thread, NULL, run, argument) == 0;
    if (!worker->is_running)
        run(argument);
}

static inline void worker_wait(struct worker *worker)
{
    if (worker->is_running)
        pthread_join(worker->thread, NULL);
    worker->is_running = false;
}

#endif
