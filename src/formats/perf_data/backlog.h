/*
 * What the records add to the profile: weights, and the switches that make waits. It is held back,
 * in the order of time, until the stacks have their nodes.
 */
#ifndef PROF_PERF_DATA_BACKLOG_H
#define PROF_PERF_DATA_BACKLOG_H

#include "formats/perf_data/stacks.h"
#include "formats/perf_data/tasks.h"

struct backlog *backlog_new(struct modules *modules, const struct spaces *spaces);
void backlog_free(struct backlog *backlog);

/* `context` gives the root and the thread of the sample's task. */
void backlog_add_sample(struct backlog *backlog, const struct perf_sample *sample,
                        struct text deferred, struct stack_context context);

/* `misc` is the record's. The task must have been shown. */
void backlog_add_switch(struct backlog *backlog, const struct task *task, uint64_t time_ns,
                        uint16_t misc);

/* With a time of 0, the thread was there before the recording. */
void backlog_add_birth(struct backlog *backlog, int32_t tid, uint64_t time_ns);
void backlog_add_exit(struct backlog *backlog, int32_t tid, uint64_t time_ns);

/* Call it before the modules or the spaces change. */
void backlog_pause(struct backlog *backlog);

/* After the last record. From then on it does without the modules and the spaces. */
void backlog_close(struct backlog *backlog);

/* Then adds what is left, and settles the metrics. */
int backlog_finish(struct backlog *backlog);

#endif
