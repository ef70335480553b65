/* What the two containers of a .nettrace share: the blocks of events and of stacks. */
#ifndef PROF_DOTNET_NETTRACE_H
#define PROF_DOTNET_NETTRACE_H

#include "formats/nettrace/eventpipe.h"

struct nettrace {
    struct reader *reader;
    struct eventpipe pipe;
    bool has_tables; /* version 6: events name their thread by its place in a table */
    int64_t pid;
    ARRAY(struct eventpipe_type) types;
    /* By the file's ids: an index of `types`, the tally's stack, the pipe's thread. */
    struct map type_ids, stack_ids, thread_ids;
    struct map sequences; /* by capturing thread: the number of its last event */
    uint64_t events, dropped_events;
    struct buffer provider;
};

void nettrace_define_type(struct nettrace *trace, uint32_t id, struct eventpipe_type type);

/* Notes that a capturing thread has logged so many events, whether they were written or not. */
void nettrace_reach_sequence(struct nettrace *trace, uint64_t thread, uint32_t sequence);

/* Each leaves the cursor failed if the block is damaged. */
void nettrace_read_events(struct nettrace *trace, struct cursor *block);
void nettrace_read_stacks(struct nettrace *trace, struct cursor *block);

/* Before version 6, types are defined by rows that are laid out as events. */
void nettrace_read_type_events(struct nettrace *trace, struct cursor *block);

#endif
