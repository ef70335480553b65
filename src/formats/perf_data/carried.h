/*
 * The symbols that Android's simpleperf carries in its recordings, since the device's files are not
 * on the machine that reads them. See record_file_format.h and record_file.proto in its source.
 */
#ifndef PROF_PERF_DATA_CARRIED_H
#define PROF_PERF_DATA_CARRIED_H

#include "base/pool.h"
#include "symbols/symbol_table.h"

#define NO_FILE_OFFSET UINT64_MAX

/* The numbers are simpleperf's. */
enum carried_kind {
    CARRIED_KERNEL,
    CARRIED_KERNEL_MODULE,
    CARRIED_ELF,
    CARRIED_DEX,
};

struct carried_file {
    uint32_t kind;
    uint64_t code_address; /* of the first code, as the symbols count */
    uint64_t code_offset;  /* of the same in the file, or in a kernel module's memory */
    struct symbol_table symbols;
};

/* All zeros has none. */
struct carried_files {
    struct pool paths;
    ARRAY(struct carried_file *) list; /* by path */
    struct arena names;
};

/* Reads the feature "file", or "file2", which is protobuf. False if it is damaged. */
bool carried_files_read(struct carried_files *files, struct text feature, bool is_protobuf);
void carried_files_release(struct carried_files *files);

/* NULL if there is none. */
struct carried_file *carried_files_find(struct carried_files *files, struct text path);

/* What to add to an address in a mapping of the file, for the address that its symbols have. */
uint64_t carried_file_bias(const struct carried_file *file, uint64_t start, uint64_t offset);

#endif
