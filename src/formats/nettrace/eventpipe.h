/* What the events of a .nettrace mean, whichever version of the container they came in. */
#ifndef PROF_DOTNET_EVENTPIPE_H
#define PROF_DOTNET_EVENTPIPE_H

#include "shapes/dotnet/tally.h"

enum event_kind {
    EVENT_IGNORED,
    EVENT_THREAD_SAMPLE,
    EVENT_RUNTIME,
    EVENT_RUNDOWN,
    EVENT_PROCESS_INFO,
    /* These come from dotnet-trace collect-linux. */
    EVENT_CPU_SAMPLE,
    EVENT_CONTEXT_SWITCH,
    EVENT_PROCESS,
    EVENT_MAPPING,
    EVENT_SYMBOL,
};

struct eventpipe_type {
    enum event_kind kind;
    uint32_t id;
};

struct pipe_event {
    struct eventpipe_type type;
    uint32_t thread; /* from eventpipe_thread */
    uint32_t stack;  /* of the tally */
    uint64_t ticks;
    uint64_t position;
    struct text payload;
};

/* Set the tally up, and the header's four numbers; leave the rest zero. */
struct eventpipe {
    struct tally tally;
    uint64_t start_ticks, ticks_per_second;
    size_t pointer_size;
    int64_t period_ns; /* of CPU samples */
    ARRAY(struct eventpipe_thread) threads;
    struct map thread_ids;    /* by pid and tid */
    struct map process_names; /* by pid: strings of the profile */
    struct object metadata;
    struct buffer scratch;
};

struct eventpipe_type eventpipe_type(struct text provider, uint32_t id, struct text name);

/* Either id may be UNKNOWN_PID, and the name empty. */
uint32_t eventpipe_thread(struct eventpipe *pipe, int64_t pid, int64_t tid, struct text name);

void eventpipe_add(struct eventpipe *pipe, const struct pipe_event *event);

/* Fills the profile. */
void eventpipe_finish(struct eventpipe *pipe);

void eventpipe_release(struct eventpipe *pipe);

#endif
