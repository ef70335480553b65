/* Finding and opening a binary and its debug file. Everything here needs HAVE_ELFUTILS. */
#ifndef PROF_ELF_FILE_H
#define PROF_ELF_FILE_H

#include "symbols/files.h"

/* What a profile says of a binary. */
struct elf_wanted {
    const char *symfs;    /* or NULL */
    const char *path;     /* "[vdso]" may be this process's own */
    const char *build_id; /* in hex; without one, `identity` tells files of one path apart */
    struct file_identity identity;
    int32_t pid; /* of a process that mapped it, perhaps in a container; or 0 */
};

/* All zeros is a file that was not found. */
struct elf_file {
    struct Elf *elf;
    struct buffer path;
    struct buffer build_id; /* in hex; empty if it has none */
    struct buffer copy;     /* the bytes of one that is no file */
    ARRAY(char *) unpacked; /* the bytes of sections that were compressed */
};

/*
 * Opens the binary at its path, as this machine or its process sees that, or its copy in perf's
 * cache. If it fails, `is_other` says whether there is a binary, but not the one that is wanted.
 */
bool elf_file_find(struct elf_file *file, const struct elf_wanted *wanted, bool *is_other);

/* Opens a separate debug file, or a copy that was not stripped, if `binary` has use for one. */
bool elf_file_find_debug(struct elf_file *file, const struct elf_wanted *wanted,
                         struct elf_file *binary);

/* Opens the symbols that `binary` keeps compressed in .gnu_debugdata. Needs HAVE_LZMA. */
bool elf_file_unpack_mini_debug(struct elf_file *file, const struct elf_file *binary);

/* Opens the file into which dwz moved what `owner` shares with others. */
bool elf_file_find_shared(struct elf_file *file, const char *symfs, struct elf_file *owner,
                          const char *path, struct text build_id_bytes);

/* NULL if there is none, or it has no bytes in this file. */
struct Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);

/* A section of DWARF by the end of its name, such as "line", also under GNU's old ".zdebug_". */
struct Elf_Scn *elf_file_dwarf_section(const struct elf_file *file, const char *ending);

/* Empty for NULL. */
struct text elf_section_bytes(struct Elf_Scn *section);

/* Makes libdw overlook a section, which may be NULL. The file is not changed. */
void elf_section_hide(struct Elf_Scn *section);

/* Gives back the memory that reading its sections took. What is used again is read again. */
void elf_file_drop_pages(const struct elf_file *file);

/* The address that the linker gave to the byte at an offset. False if it is not loaded. */
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

void elf_file_release(struct elf_file *file);

#endif
