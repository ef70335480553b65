#include "symbols/elf_packed.h"

#ifdef HAVE_ELFUTILS

#include <gelf.h>

#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#define PACKED_WITH_ZLIB 1
#define PACKED_WITH_ZSTD 2
/* More than deflate can reach, and far more than DWARF does. */
#define HIGHEST_RATIO 1100

static bool unpack(uint32_t method, struct text packed, char *into, size_t size)
{
#ifdef HAVE_LIBDEFLATE
    if (method == PACKED_WITH_ZLIB) {
        struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
        bool is_whole = state && libdeflate_zlib_decompress(state, packed.at, packed.size, into,
                                                            size, NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(state);
        return is_whole;
    }
#endif
#ifdef HAVE_ZSTD
    if (method == PACKED_WITH_ZSTD)
        return ZSTD_decompress(into, size, packed.at, packed.size) == size;
#endif
    (void)method;
    (void)packed;
    (void)into;
    (void)size;
    return false;
}

static void unpack_section(struct elf_file *file, Elf_Scn *section, GElf_Shdr header)
{
    GElf_Chdr packing;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !gelf_getchdr(section, &packing) ||
        packing.ch_size / HIGHEST_RATIO > data->d_size || packing.ch_size > SIZE_MAX / 2)
        return;
    size_t size = (size_t)packing.ch_size;
    struct text packed =
        text_after(elf_section_bytes(section), gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    /* The size is only claimed, so a lack of memory here is no reason to end. */
    char *bytes = memory_try_filled(size);
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    if (!bytes || !unpack(packing.ch_type, packed, bytes, size) ||
        !gelf_update_shdr(section, &header)) {
        free(bytes);
        return;
    }
    ARRAY_PUSH(file->unpacked, bytes);
    data->d_buf = bytes;
    data->d_size = size;
    data->d_type = ELF_T_BYTE;
}

void elf_file_unpack_sections(struct elf_file *file)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_name && (header.sh_flags & SHF_COMPRESSED))
            unpack_section(file, section, header);
}

#endif
