#ifndef PROF_LOCK_H
#define PROF_LOCK_H

#include <pthread.h>

/* For a lock that is held for microseconds, which is less than it takes to sleep and be woken. */
static inline void lock_busy(pthread_mutex_t *lock)
{
    enum {
        TRIES = 2000
    };
    for (int i = 0; i < TRIES; i++)
        if (pthread_mutex_trylock(lock) == 0)
            return;
    pthread_mutex_lock(lock);
}

#endif
