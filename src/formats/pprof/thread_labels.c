#include "formats/pprof/thread_labels.h"

static const char *const *const thread_keys[] = {
    [THREAD_NAME] = (const char *const[]){"thread", "thread name", "thread_name", "thread.name",
                                          "thread_comm", NULL},
    [THREAD_PROCESS] = (const char *const[]){"process", "comm", NULL},
    [THREAD_TID] = (const char *const[]){"tid", "thread id", "thread_id", "thread.id", NULL},
    [THREAD_PID] = (const char *const[]){"pid", "process_id", "process.pid", NULL},
};

enum thread_key pprof_thread_label(struct text key)
{
    enum thread_key label = THREAD_NAME;
    while (label != NOT_A_THREAD_LABEL && !text_is_any(key, thread_keys[label]))
        label++;
    return label;
}

const char *pprof_thread_key(enum thread_key label)
{
    return thread_keys[label][0];
}
