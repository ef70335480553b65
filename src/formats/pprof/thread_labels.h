/* The labels that say which thread a sample is of. */
#ifndef PROF_PPROF_THREAD_LABELS_H
#define PROF_PPROF_THREAD_LABELS_H

#include "base/text.h"

enum thread_key {
    THREAD_NAME,
    THREAD_PROCESS,
    THREAD_TID,
    THREAD_PID,
    NOT_A_THREAD_LABEL
};

/* prof writes this before a key of metadata that would be taken for a thread's label. */
#define PPROF_METADATA_PREFIX "note."

/* Knows the keys that prof writes, and those of other producers. */
enum thread_key pprof_thread_label(struct text key);
const char *pprof_thread_key(enum thread_key label);

#endif
