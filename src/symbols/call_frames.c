#include "symbols/call_frames.h"

#ifdef HAVE_ELFUTILS

#include "symbols/elf_packed.h"

#include <elfutils/libdw.h>

static bool has_segment(const struct elf_file *file, uint32_t type)
{
    GElf_Phdr segment;
    for (int i = 0; i < PN_XNUM && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == type)
            return true;
    return false;
}

/*
 * libdw overlooks a search table that lies after .eh_frame, as BOLT and gold place it, and then
 * reads every entry. Without that section it goes by the program headers, and finds the table.
 */
static void open_exception_frames(struct call_frames *frames)
{
    Elf_Scn *entries = elf_file_section(&frames->file, ".eh_frame");
    Elf_Scn *table = elf_file_section(&frames->file, ".eh_frame_hdr");
    Dwarf_CFI *by_section = dwarf_getcfi_elf(frames->file.elf);
    if (entries && table && elf_ndxscn(table) > elf_ndxscn(entries) &&
        has_segment(&frames->file, PT_GNU_EH_FRAME)) {
        elf_section_hide(entries);
        frames->exception_frames = dwarf_getcfi_elf(frames->file.elf);
    }
    if (frames->exception_frames)
        dwarf_cfi_end(by_section);
    else
        frames->exception_frames = by_section;
}

/* libdw would inflate every other section of DWARF too. */
static void open_debug_frames(struct call_frames *frames, const struct elf_wanted *binary)
{
    struct elf_file *file = &frames->file;
    if (!elf_file_dwarf_section(file, "frame") &&
        elf_file_find_debug(&frames->debug_file, binary, file))
        file = &frames->debug_file;
    Elf_Scn *wanted = elf_file_dwarf_section(file, "frame");
    if (!wanted)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (section != wanted)
            elf_section_hide(section);
    elf_file_unpack_sections(file);
    frames->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

Dwarf_Frame *call_frames_find(struct call_frames *frames, const struct elf_wanted *binary,
                              uint64_t offset)
{
    bool is_other;
    if (!frames->is_opened && elf_file_find(&frames->file, binary, &is_other))
        open_exception_frames(frames);
    frames->is_opened = true;
    uint64_t address;
    Dwarf_Frame *frame;
    if (!frames->file.elf || !elf_file_address(&frames->file, offset, &address))
        return NULL;
    if (dwarf_cfi_addrframe(frames->exception_frames, address, &frame) == 0)
        return frame;
    if (!frames->is_debug_opened)
        open_debug_frames(frames, binary);
    frames->is_debug_opened = true;
    return dwarf_cfi_addrframe(dwarf_getcfi(frames->dwarf), address, &frame) == 0 ? frame : NULL;
}

void call_frames_release(struct call_frames *frames)
{
    dwarf_cfi_end(frames->exception_frames);
    dwarf_end(frames->dwarf);
    elf_file_release(&frames->debug_file);
    elf_file_release(&frames->file);
}

#endif
