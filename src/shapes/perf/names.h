/* How perf's samples become frames, spelled as stackcollapse-perf.pl spells them. */
#ifndef PROF_PERF_NAMES_H
#define PROF_PERF_NAMES_H

#include "reader/reader.h"

/* One entry of a call chain. */
struct perf_entry {
    uint64_t address;
    struct text symbol; /* without its offset; empty or "[unknown]" if there is none */
    struct text module; /* a path, "[kernel.kallsyms]", "[unknown]" or empty */
    struct text source; /* "file.c:12", or empty */
    bool is_inlined;
};

struct frame_list {
    ARRAY(uint32_t) ids;
};

bool perf_entry_is_unknown(const struct perf_entry *entry);

/* Appends the entry's frame; for Java with inlined methods, its frames, outermost first. */
void perf_name_entry(struct reader *reader, const struct perf_entry *entry,
                     struct frame_list *frames);

/* The node under which a thread's stacks hang. `pid` and `tid` may be UNKNOWN_PID. */
uint32_t perf_root_node(struct reader *reader, struct text command, int64_t pid, int64_t tid);

#endif
