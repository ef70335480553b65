/* How perf's samples become frames, spelled as stackcollapse-perf.pl spells them. */
#ifndef PROF_PERF_NAMES_H
#define PROF_PERF_NAMES_H

#include "reader/reader.h"

/* One entry of a call chain. Leave out what is not known. */
struct perf_entry {
    uint64_t address;   /* as perf script prints it, which is what --addrs shows */
    struct text symbol; /* without its offset; empty or "[unknown]" if there is none */
    struct text module; /* a path, "[kernel.kallsyms]", "[unknown]" or empty */
    bool is_inlined;

    struct text file; /* that declares the function */
    int64_t first_line;
    struct text line_file;
    int64_t line;
    struct text source; /* instead of those two: "file.c:12", as perf script prints it */

    struct text mangled;  /* the linker's name */
    struct text build_id; /* in hex */
    struct module_mapping mapping;
    uint64_t mapped_address; /* in that mapping; each one makes a frame of its own in pprof */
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

/* Every processor's idle task has the id 0, so `cpu` tells them apart. It is -1 if not known. */
uint32_t perf_thread(struct profile *profile, int64_t pid, int64_t tid, int64_t cpu,
                     struct text command, struct text process);

#endif
