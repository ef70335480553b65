/* Compressed sections of DWARF. Everything here needs HAVE_ELFUTILS. */
#ifndef PROF_ELF_PACKED_H
#define PROF_ELF_PACKED_H

#include "symbols/elf_file.h"

/*
 * Unpacks them in memory, ahead of libdw, which takes three times as long with zlib as libdeflate
 * does, and knows zstd only in later versions. What cannot be unpacked here is left to libdw.
 */
void elf_file_unpack_sections(struct elf_file *file);

#endif
