/* The recorded threads and processes, as they are at the time of the record at hand. */
#ifndef PROF_PERF_DATA_TASKS_H
#define PROF_PERF_DATA_TASKS_H

#include "formats/perf_data/records.h"
#include "reader/reader.h"

struct task {
    int32_t pid, tid;
    uint32_t command;      /* among the commands; 0 if it is not known */
    uint32_t root, thread; /* in the profile; see tasks_show */
    int32_t idle_cpu;      /* of an idle task; otherwise -1 */
    uint64_t cookie;       /* of the user's call chain, for which samples wait */
    struct buffer waiting; /* those samples */
};

/* All zeros, but for the reader, has none. */
struct tasks {
    struct reader *reader;
    ARRAY(struct task) list;
    struct map by_tid;
    struct map spaces; /* by pid */
    struct pool commands;
};

/* Adds the task if it is new. Valid until the next is added. */
struct task *tasks_find(struct tasks *tasks, int32_t pid, int32_t tid);

/* The same for the task of a record. Each CPU has an idle task of its own, all with the id 0. */
struct task *tasks_find_stamped(struct tasks *tasks, struct stamp stamp);

void tasks_rename(struct tasks *tasks, int32_t pid, int32_t tid, struct text command);

/* A new thread or process, with its parent's command and, if so asked, its mappings. */
void tasks_fork(struct tasks *tasks, const struct task *parent, int32_t pid, int32_t tid,
                bool copies_space);

/* Where a process's address space is kept. Valid until the next process is added. */
uint32_t *tasks_space(struct tasks *tasks, int32_t pid);

/* Sets the task's `root` and `thread`, adding them to the profile if need be. */
void tasks_show(struct tasks *tasks, struct task *task);

void tasks_release(struct tasks *tasks);

#endif
