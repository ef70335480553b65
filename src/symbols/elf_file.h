/* Finding and opening a binary and its debug file. Everything here needs HAVE_ELFUTILS. */
#ifndef PROF_ELF_FILE_H
#define PROF_ELF_FILE_H

#include "base/buffer.h"

/* All zeros is a file that was not found. */
struct elf_file {
    struct Elf *elf;
    struct buffer path;
    struct buffer build_id; /* in hex; empty if it has none */
    struct buffer copy;     /* the bytes of one that is no file */
};

/*
 * Opens the binary at `path`, or its copy in perf's cache, if it has that build id; "" is any.
 * "[vdso]" may be this process's own. `is_other_build` says why not.
 */
bool elf_file_find(struct elf_file *file, const char *symfs, const char *path, const char *build_id,
                   bool *is_other_build);

/* Opens the separate debug file of `binary`, which the profile knows as `path`. */
bool elf_file_find_debug(struct elf_file *file, const char *symfs, const char *path,
                         struct elf_file *binary);

/* Opens the file into which dwz moved what `owner` shares with others. */
bool elf_file_find_shared(struct elf_file *file, const char *symfs, struct elf_file *owner,
                          const char *path, struct text build_id_bytes);

/* NULL if there is none, or it has no bytes in this file. */
struct Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);

/* The address that the linker gave to the byte at an offset. False if it is not loaded. */
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

void elf_file_release(struct elf_file *file);

#endif
