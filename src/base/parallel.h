/* Does numbered tasks side by side, and hands over their results in order. */
#ifndef PROF_PARALLEL_H
#define PROF_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

struct parallel_tasks {
    size_t count;
    void *context;
    /* Runs on any thread, beside others. */
    void *(*work)(void *context, size_t task);
    /* Gets each result in turn, one at a time. Once it returns false, no more tasks are begun. */
    bool (*finish)(void *context, void *result);
};

/* Uses up to `jobs` threads, the caller's among them, and holds at most as many results. */
void parallel_run(const struct parallel_tasks *tasks, size_t jobs);

#endif
