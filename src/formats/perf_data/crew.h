/* The threads that help to read one recording. The reader's own thread is member 0. */
#ifndef PROF_PERF_DATA_CREW_H
#define PROF_PERF_DATA_CREW_H

#include <stddef.h>
#include <stdint.h>

#define LARGEST_CREW 16

typedef void crew_task(void *context, size_t item, size_t member);

/* Of `jobs` members at most. Threads start only when there is work for them. */
struct crew *crew_new(int64_t jobs);

/* Waits for what has been started. */
void crew_free(struct crew *crew);

/* Has the helpers start on `task`, for each item. A member takes its items in order. */
void crew_start(struct crew *crew, size_t count, crew_task *task, void *context);

/* Joins in, and returns when all the items are done. Call it before the next start. */
void crew_finish(struct crew *crew);

/* Both of those. */
void crew_run(struct crew *crew, size_t count, crew_task *task, void *context);

/*
 * Offers work that will be needed later, and that whoever needs it does if it is not done by then.
 * It may never run. Any member may call this.
 */
void crew_offer(struct crew *crew, void (*run)(void *argument), void *argument);

#endif
