/*
 * What code lay at which addresses of which process. A trace names most of it at its very end, so
 * add everything first, then call code_seal, and only then look addresses up.
 */
#ifndef PROF_DOTNET_CODE_H
#define PROF_DOTNET_CODE_H

#include "base/map.h"
#include "parse/cursor.h"
#include "reader/reader.h"

/* Whose images every process shares. */
#define KERNEL_PID 0

/* Where and when an event happened. */
struct code_event {
    uint32_t pid;
    int64_t time;
    bool is_unload; /* the code was there until this time, not from it */
};

struct code_ranges {
    ARRAY(struct method_range) list;
};

/* Set `reader`, and leave the rest zero. */
struct code {
    struct reader *reader;
    struct pool names;
    struct code_ranges functions, images;
    struct map modules; /* a process and the runtime's id of a module -> its name */
    struct buffer scratch;
    bool has_rundown;                    /* in which the runtime lists all its methods */
    bool met_nameless, met_unknown_code; /* in a known image, and outside all */
};

enum runtime_provider {
    RUNTIME_LIVE,    /* Microsoft-Windows-DotNETRuntime */
    RUNTIME_RUNDOWN, /* Microsoft-Windows-DotNETRuntimeRundown */
};

/* Takes the events that name a method or a module, and ignores others. False if it is damaged. */
bool code_add_runtime_event(struct code *code, enum runtime_provider provider, uint32_t id,
                            struct code_event event, struct text payload);

void code_add_image(struct code *code, struct code_event event, struct module_mapping mapping,
                    struct text module);

/*
 * A native symbol, perhaps mangled, or a managed one as the runtime spells it for Linux perf. `end`
 * is the first address after it.
 */
void code_add_symbol(struct code *code, struct code_event event, uint64_t start, uint64_t end,
                     struct text symbol);

void code_seal(struct code *code);
uint32_t code_frame(struct code *code, uint32_t pid, uint64_t address, int64_t time);
void code_release(struct code *code);

#endif
