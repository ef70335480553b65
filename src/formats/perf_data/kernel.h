/* The symbols of the kernel that was recorded, which need not be the one that is running. */
#ifndef PROF_PERF_DATA_KERNEL_H
#define PROF_PERF_DATA_KERNEL_H

#include "formats/perf_data/header.h"
#include "symbols/symbol_list.h"

#include <pthread.h>

struct kernel_symbols {
    bool is_read, is_missing, is_told;
    struct symbol_list list;
    uint64_t shift; /* from a recorded address to the list's, as each boot moves the kernel */
};

/* The texts are borrowed. */
struct kernel_identity {
    struct text build_id; /* in hex, or empty */
    struct text landmark; /* a symbol, such as _text, whose address the recording gives */
    uint64_t landmark_address;
};

struct perf_kernel {
    pthread_mutex_t lock;
    const char *symfs;
    bool is_described;
    struct kernel_identity identity;
    bool is_other_release;
    struct buffer carried_list; /* the recording's own kallsyms */
    struct kernel_symbols core, modules;
};

void perf_kernel_init(struct perf_kernel *kernel, const char *symfs);
void perf_kernel_release(struct perf_kernel *kernel);

/* Takes what the header has of the kernel, before the first look-up. Only one call counts. */
void perf_kernel_describe(struct perf_kernel *kernel, struct header *header,
                          struct kernel_identity identity);

/* Empty if there is none. Any thread may call it. */
struct text perf_kernel_symbol(struct perf_kernel *kernel, uint64_t address, bool is_in_module);

/* Warns, once, if the symbols have been looked for in vain. */
void perf_kernel_tell(struct perf_kernel *kernel, struct reader *reader, bool is_in_module);

/* Whether the recording names a release other than the running one. */
bool perf_is_other_release(const struct header *header);

#endif
