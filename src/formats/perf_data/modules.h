/* What the recorded processes and the kernel mapped, and the symbol at an offset in each. */
#ifndef PROF_PERF_DATA_MODULES_H
#define PROF_PERF_DATA_MODULES_H

#include "formats/perf_data/kernel.h"
#include "formats/perf_data/spaces.h"
#include "symbols/symbolizer.h"

/* For addresses where nothing is mapped. */
#define UNKNOWN_MODULE 0U

#define MOST_SEGMENTS 4

enum module_kind {
    MODULE_NAMELESS, /* data, or code of which nothing is known */
    MODULE_BINARY,
    MODULE_JIT,
    MODULE_KERNEL,
    MODULE_KERNEL_MODULE,
    MODULE_KERNEL_FUNCTION,
};

/* What an MMAP record says. */
struct mapped_file {
    int32_t pid;
    uint64_t start, size, offset;
    struct text path;
    struct text build_id; /* bytes, if the record has them */
    struct file_identity identity;
    bool is_kernel, is_executable;
    bool has_absolute_symbols; /* simpleperf's mark for a JIT's code */
};

/* A part of a module, where the first process that mapped it had it. */
struct module_segment {
    struct module_mapping mapping;
    uint64_t bias;
};

struct perf_module {
    struct modules *owner;
    enum module_kind kind;
    struct text path;
    struct text build_id;      /* in hex, or empty */
    struct text function_name; /* of a MODULE_KERNEL_FUNCTION */
    int32_t pid;
    struct binary *binary;        /* or NULL */
    struct carried_file *carried; /* or NULL */
    uint64_t carried_shift;       /* from an offset to an address of those symbols */
    struct module_segment segments[MOST_SEGMENTS];
    size_t segment_count;

    pthread_mutex_t jit_lock;
    bool is_jit_map_read, is_jit_map_missing, is_told;
    struct symbol_list jit_symbols;
};

struct modules {
    struct header *header;
    struct symbolizer *symbolizer;
    const char *symfs;
    struct perf_kernel kernel;
    struct pool keys;
    ARRAY(struct perf_module *) list; /* by key */
    struct buffer scratch;
};

void modules_init(struct modules *modules, struct header *header);
void modules_release(struct modules *modules);

/* Gives up their symbols and files, after the last look-up. Any thread may call it. */
void modules_close(struct modules *modules);

struct perf_mapping modules_add_file(struct modules *modules, const struct mapped_file *file);

/* For code that the kernel made as it ran, such as a BPF program. */
struct perf_mapping modules_add_kernel_function(struct modules *modules, struct text name);

/* Whether it has symbols to read, and no later record can change where they come from. */
bool perf_module_can_load(const struct perf_module *module);

/* Reads ahead what look-ups will need. Once it can, any thread may call it at any time. */
void perf_module_load(struct perf_module *module, unsigned details);

/* As symbolizer_find_quietly. Only a binary gives frames. */
struct code_place perf_module_find(struct perf_module *module, uint64_t offset, unsigned details);

/* Warns, once, if the module's symbols have been looked for in vain. */
void perf_module_tell(struct perf_module *module);

/* The segment that holds an offset; all zeros if none is known to. */
struct module_segment perf_module_segment(const struct perf_module *module, uint64_t offset);

#endif
