/* The places are those of "Separate Debug Files" in GDB's manual, and of perf-buildid-cache(1). */
#include "symbols/elf_file.h"

#ifdef HAVE_ELFUTILS

#include "symbols/files.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* Takes over `elf`, which may be NULL, and keeps it if it is that build. */
static bool adopt(struct elf_file *file, Elf *elf, const char *build_id)
{
    const void *bytes;
    ssize_t size = elf_kind(elf) == ELF_K_ELF ? dwelf_elf_gnu_build_id(elf, &bytes) : -1;
    file->build_id.size = 0;
    if (size > 0)
        build_id_format(&file->build_id, (struct text){bytes, (size_t)size});
    bool fits = elf_kind(elf) == ELF_K_ELF &&
                (!*build_id || build_id_matches(text_of(build_id), buffer_text(&file->build_id)));
    if (!fits)
        elf_end(elf);
    file->elf = fits ? elf : NULL;
    return fits;
}

/* Holds no descriptor, as a profile may name more binaries than a process may have open. */
static Elf *map_file(const char *path)
{
    int descriptor = files_open(path);
    if (descriptor < 0)
        return NULL;
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    close(descriptor);
    return elf;
}

static Elf *copy_own_vdso(struct buffer *copy)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    buffer_set(copy, (struct text){(const char *)header, size});
    return elf_memory(copy->at, size);
}

static bool open_build(struct elf_file *file, const char *path, const char *build_id)
{
    return adopt(file, map_file(path), build_id);
}

bool elf_file_find(struct elf_file *file, const char *symfs, const char *path, const char *build_id,
                   bool *is_other_build)
{
    elf_version(EV_CURRENT);
    bool is_vdso = strcmp(path, "[vdso]") == 0;
    Elf *elf =
        is_vdso ? copy_own_vdso(&file->copy) : map_file(files_path(&file->path, symfs, "%s", path));
    *is_other_build = elf != NULL;
    if (adopt(file, elf, build_id))
        return true;
    const char *member = is_vdso ? "vdso" : "elf";
    return *build_id &&
           open_build(file, files_cached_path(&file->path, symfs, build_id, member), build_id);
}

static bool open_by_build_id(struct elf_file *file, const char *symfs, const char *id)
{
    if (!*id)
        return false;
    files_path(&file->path, symfs, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2);
    return open_build(file, buffer_string(&file->path), id) ||
           open_build(file, files_cached_path(&file->path, symfs, id, "debug"), id);
}

/* Opens the file at its path. Without a build id, the link's checksum tells the builds apart. */
static bool open_linked(struct elf_file *file, const char *build_id, GElf_Word checksum)
{
    if (!open_build(file, buffer_string(&file->path), build_id))
        return false;
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    bool has_names = elf_file_section(file, ".symtab") || elf_file_section(file, ".debug_info");
    if (has_names && (*build_id || crc32_z(0, (const Bytef *)bytes, size) == checksum))
        return true;
    elf_file_release(file);
    return false;
}

static int folder_size(const char *path)
{
    return (int)(strlen(path) - text_basename(text_of(path)).size);
}

bool elf_file_find_debug(struct elf_file *file, const char *symfs, const char *path,
                         struct elf_file *binary)
{
    static const char *const places[] = {"%.*s%s", "%.*s.debug/%s", DEBUG_FOLDER "/%.*s%s"};
    const char *build_id = buffer_string(&binary->build_id);
    if (open_by_build_id(file, symfs, build_id))
        return true;
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    for (size_t i = 0; link && i < COUNT_OF(places); i++) {
        files_path(&file->path, symfs, places[i], folder_size(path), path, link);
        bool is_itself = text_equal(buffer_text(&file->path), buffer_text(&binary->path));
        if (!is_itself && open_linked(file, build_id, checksum))
            return true;
    }
    return false;
}

bool elf_file_find_shared(struct elf_file *file, const char *symfs, struct elf_file *owner,
                          const char *path, struct text build_id_bytes)
{
    struct buffer hex = {0};
    build_id_format(&hex, build_id_bytes);
    const char *build_id = buffer_string(&hex);
    char *beside = realpath(buffer_string(&owner->path), NULL);
    if (path[0] == '/' || !beside)
        files_path(&file->path, symfs, "%s", path);
    else
        files_path(&file->path, NULL, "%.*s%s", folder_size(beside), beside, path);
    bool is_found = open_build(file, buffer_string(&file->path), build_id) ||
                    open_by_build_id(file, symfs, build_id);
    free(beside);
    buffer_release(&hex);
    return is_found;
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            text_is(text_of(elf_strptr(file->elf, names, header.sh_name)), name))
            return section;
    }
    return NULL;
}

bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    GElf_Phdr segment;
    for (int i = 0; i < PN_XNUM && gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

void elf_file_release(struct elf_file *file)
{
    elf_end(file->elf);
    file->elf = NULL;
    buffer_release(&file->path);
    buffer_release(&file->build_id);
    buffer_release(&file->copy);
}

#endif
