/* What the recorded processes and the kernel mapped, and the frames at an offset in each. */
#ifndef PROF_PERF_DATA_MODULES_H
#define PROF_PERF_DATA_MODULES_H

#include "formats/perf_data/kernel.h"
#include "formats/perf_data/spaces.h"
#include "shapes/perf/names.h"
#include "symbols/symbolizer.h"

/* For addresses where nothing is mapped. */
#define UNKNOWN_MODULE 0U

/* How an address was come by, which decides what is shown for it. */
enum address_role {
    ADDRESS_SAMPLED,
    ADDRESS_OF_RETURN, /* in a recorded chain: just after the call */
    ADDRESS_UNWOUND,   /* found by DWARF: within the call, and perf shows what is inlined there */
};

/* What an MMAP record says. */
struct mapped_file {
    int32_t pid;
    uint64_t start, size, offset;
    struct text path;
    struct text build_id; /* bytes, if the record has them */
    bool is_kernel, is_executable;
};

struct modules {
    struct header *header;
    struct symbolizer *symbolizer;
    struct perf_kernel kernel;
    struct pool keys;
    ARRAY(struct perf_module) list; /* by key */
    struct map renamings;           /* by module and scope: see name_as_addr2line */
    struct map demangled;           /* from where a symbol lies in memory to one of the names */
    struct pool names;
    struct buffer scratch, source;
};

void modules_init(struct modules *modules, struct header *header);
void modules_release(struct modules *modules);

struct perf_mapping modules_add_file(struct modules *modules, const struct mapped_file *file);

/* For code that the kernel made as it ran, such as a BPF program. */
struct perf_mapping modules_add_kernel_function(struct modules *modules, struct text name);

/* NULL for a module that is no ELF file. */
struct binary *modules_binary(const struct modules *modules, uint32_t module);

/* Appends the frames at an offset, outermost first. Costly: do it once for each. */
void modules_name(struct modules *modules, uint32_t module, uint64_t offset, enum address_role role,
                  struct frame_list *frames);

#endif
