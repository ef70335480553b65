/*
 * What DWARF says of a binary's stack frames. It has its own handles on the files, so that stacks
 * can be unwound while the symbols are read. Everything here needs HAVE_ELFUTILS.
 */
#ifndef PROF_CALL_FRAMES_H
#define PROF_CALL_FRAMES_H

#include "symbols/elf_file.h"

/* All zeros has opened nothing yet. */
struct call_frames {
    bool is_opened, is_debug_opened;
    struct elf_file file, debug_file;
    struct Dwarf_CFI_s *exception_frames; /* of .eh_frame */
    struct Dwarf *dwarf;                  /* for .debug_frame */
};

/* The frame at an offset in the binary, to be freed; or NULL. */
struct Dwarf_Frame_s *call_frames_find(struct call_frames *frames, const struct elf_wanted *binary,
                                       uint64_t offset);

void call_frames_release(struct call_frames *frames);

#endif
