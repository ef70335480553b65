/* Files, lines and inlined functions from DWARF. Everything here needs HAVE_ELFUTILS. */
#ifndef PROF_DEBUG_INFO_H
#define PROF_DEBUG_INFO_H

#include "symbols/code_frame.h"
#include "symbols/elf_file.h"

/* NULL if the file, which must outlast the result, has no DWARF that can be read. */
struct debug_info *debug_info_new(struct elf_file *file, const char *symfs);
void debug_info_free(struct debug_info *info);

/*
 * Sets `frames` to the functions at an address, outermost first. Where DWARF has a line but no
 * function, that is one frame without a name. `details` is a set of enum code_detail.
 */
void debug_info_find(struct debug_info *info, uint64_t address, unsigned details,
                     struct code_frames *frames);

#endif
