/* A line on standard error that says how much is read, once that has taken a second. */
#ifndef PROF_PROGRESS_H
#define PROF_PROGRESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
    _Atomic uint64_t read_bytes;
    uint64_t total_bytes; /* 0 if it is not known */
    bool is_running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
};

/* Does nothing unless standard error is a terminal. */
void progress_start(struct progress *progress, uint64_t total_bytes);

/* Wipes the line. */
void progress_stop(struct progress *progress);

#endif
