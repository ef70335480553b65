/*
 * Counts the threads of a JVM's thread dumps, whatever their layout. For each, call
 * java_threads_open, add its frames and locks, and set its state.
 */
#ifndef PROF_JAVA_THREADS_H
#define PROF_JAVA_THREADS_H

#include "shapes/blocking.h"
#include "shapes/stacks/stack.h"

enum java_lock_use {
    JAVA_LOCK_AWAITED,
    JAVA_LOCK_HELD,
};

struct java_threads {
    struct reader *reader;
    struct stack stack;
    struct blocking blocking;
    uint32_t samples, wall, off_cpu;
    int64_t time_ns;            /* of the dump, or NO_TIME */
    int64_t pid;                /* or UNKNOWN_PID */
    bool lacks_states;          /* some thread had none */
    bool lists_virtual_threads; /* apart from their carriers, which then do no work of their own */

    bool is_open;
    int64_t tid;
    struct buffer name;
    uint32_t base; /* the node of the carrier's frames, below a virtual thread */
    uint64_t position;
    struct buffer state;    /* a name of java.lang.Thread.State, or empty if the dump has none */
    struct buffer locks[2]; /* by use */
    struct object metadata;
};

/* Adds the metrics. `parse` reads the lines that are given to `stack`; NULL for a stack trace's. */
void java_threads_init(struct java_threads *threads, struct reader *reader,
                       stack_line_parser *parse);

/* Closes the thread before it. */
void java_threads_open(struct java_threads *threads, int64_t tid, struct text name,
                       uint64_t position);

/* Adds the next frame outwards, or tells that the line is none. */
void java_threads_add_line(struct java_threads *threads, struct text line);

/* `object` is a class, perhaps with "@" and a hash. The first of each use is kept. */
void java_threads_add_lock(struct java_threads *threads, enum java_lock_use use,
                           struct text object);

/* Does nothing if no thread is open. One without frames is not counted. */
void java_threads_close(struct java_threads *threads);

/* Closes, tells what the dumps lacked, and releases all. */
void java_threads_finish(struct java_threads *threads);

#endif
