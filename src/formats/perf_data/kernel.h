/* The symbols of the kernel that was recorded, which need not be the one that is running. */
#ifndef PROF_PERF_DATA_KERNEL_H
#define PROF_PERF_DATA_KERNEL_H

#include "formats/perf_data/header.h"
#include "symbols/symbol_list.h"

struct kernel_symbols {
    bool is_read;
    struct symbol_list list;
    uint64_t shift; /* from a recorded address to the list's, as each boot moves the kernel */
};

/* The texts are borrowed. */
struct perf_kernel {
    struct header *header;
    struct text build_id; /* in hex, or empty */
    struct text landmark; /* a symbol, such as _text, whose address the recording gives */
    uint64_t landmark_address;
    struct kernel_symbols core, modules;
};

/* Empty if there is none. */
struct text perf_kernel_symbol(struct perf_kernel *kernel, uint64_t address, bool is_in_module);

/* Whether the recording names a release other than the running one. */
bool perf_kernel_is_other_release(const struct perf_kernel *kernel);

void perf_kernel_release(struct perf_kernel *kernel);

#endif
