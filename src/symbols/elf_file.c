/* The places are those of "Separate Debug Files" in GDB's manual, and of perf-buildid-cache(1). */
#include "symbols/elf_file.h"

#ifdef HAVE_ELFUTILS

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#ifdef HAVE_LZMA
#include <lzma.h>
#endif

#define DEBUG_FOLDER "/usr/lib/debug"
#define MINI_DEBUG_STEP_BYTES ((size_t)64 << 10)
#define LARGEST_MINI_DEBUG_BYTES ((size_t)256 << 20)

/* Where a process that still runs has its own "/". */
struct process_root {
    char path[sizeof "/proc/-2147483648/root"];
};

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
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDDONE) != 0 || !elf_rawfile(elf, NULL)) {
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

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

/* False unless the recording can tell its file from that of a later process with the same id. */
static bool find_process_root(struct process_root *root, const struct elf_wanted *wanted)
{
    snprintf(root->path, sizeof root->path, "/proc/%" PRId32 "/root", wanted->pid);
    return wanted->pid > 0 && !wanted->symfs && (*wanted->build_id || wanted->identity.inode);
}

/* Below --symfs lie copies, so there the inode says nothing. */
static bool open_below(struct elf_file *file, const char *root, const struct elf_wanted *wanted,
                       bool *is_other)
{
    const char *path = files_path(&file->path, root, "%s", wanted->path);
    Elf *elf = map_file(path);
    *is_other |= elf != NULL;
    if (*wanted->build_id || wanted->symfs || !wanted->identity.inode ||
        files_is_same(path, wanted->identity))
        return adopt(file, elf, wanted->build_id);
    elf_end(elf);
    return false;
}

static bool open_cached(struct elf_file *file, const char *symfs, const char *id,
                        const char *member)
{
    return *id && open_build(file, files_cached_path(&file->path, symfs, id, member), id);
}

bool elf_file_find(struct elf_file *file, const struct elf_wanted *wanted, bool *is_other)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    *is_other = strcmp(wanted->path, "[vdso]") == 0;
    if (*is_other)
        return adopt(file, copy_own_vdso(&file->copy), wanted->build_id) ||
               open_cached(file, wanted->symfs, wanted->build_id, "vdso");
    struct process_root root;
    return open_below(file, wanted->symfs, wanted, is_other) ||
           (find_process_root(&root, wanted) && open_below(file, root.path, wanted, is_other)) ||
           open_cached(file, wanted->symfs, wanted->build_id, "elf");
}

static bool open_by_build_id(struct elf_file *file, const char *root, const char *id)
{
    if (!*id)
        return false;
    files_path(&file->path, root, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2);
    return open_build(file, buffer_string(&file->path), id);
}

/* DWARF counts for more than symbols. */
static int count_names(const struct elf_file *file)
{
    return 2 * !!elf_file_dwarf_section(file, "info") + !!elf_file_section(file, ".symtab");
}

/* Opens the file at its path. Without a build id, the link's checksum tells the builds apart. */
static bool open_linked(struct elf_file *file, const char *build_id, GElf_Word checksum)
{
    if (!open_build(file, buffer_string(&file->path), build_id))
        return false;
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    if (count_names(file) && (*build_id || crc32_z(0, (const Bytef *)bytes, size) == checksum))
        return true;
    elf_file_release(file);
    return false;
}

static int folder_size(const char *path)
{
    return (int)(strlen(path) - text_basename(text_of(path)).size);
}

static bool open_debug_below(struct elf_file *file, const char *root, const char *path,
                             struct elf_file *binary)
{
    static const char *const places[] = {"%.*s%s", "%.*s.debug/%s", DEBUG_FOLDER "/%.*s%s"};
    const char *build_id = buffer_string(&binary->build_id);
    if (open_by_build_id(file, root, build_id))
        return true;
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    for (size_t i = 0; link && i < COUNT_OF(places); i++) {
        files_path(&file->path, root, places[i], folder_size(path), path, link);
        bool is_itself = text_equal(buffer_text(&file->path), buffer_text(&binary->path));
        if (!is_itself && open_linked(file, build_id, checksum))
            return true;
    }
    return false;
}

bool elf_file_find_debug(struct elf_file *file, const struct elf_wanted *wanted,
                         struct elf_file *binary)
{
    if (elf_file_dwarf_section(binary, "info") && elf_file_section(binary, ".symtab"))
        return false;
    const char *build_id = buffer_string(&binary->build_id);
    struct process_root root;
    if (open_debug_below(file, wanted->symfs, wanted->path, binary) ||
        open_cached(file, wanted->symfs, build_id, "debug") ||
        (find_process_root(&root, wanted) && text_starts(buffer_text(&binary->path), root.path) &&
         open_debug_below(file, root.path, wanted->path, binary)))
        return true;
    /* perf may have copied the binary before it was stripped. */
    if (open_cached(file, wanted->symfs, build_id, "elf") &&
        count_names(file) > count_names(binary))
        return true;
    elf_file_release(file);
    return false;
}

bool elf_file_unpack_mini_debug(struct elf_file *file, const struct elf_file *binary)
{
#ifdef HAVE_LZMA
    struct text packed = elf_section_bytes(elf_file_section(binary, ".gnu_debugdata"));
    lzma_stream stream = {.next_in = (const uint8_t *)packed.at, .avail_in = packed.size};
    if (!packed.size)
        return false;
    lzma_ret result = lzma_stream_decoder(&stream, LARGEST_MINI_DEBUG_BYTES, 0);
    while (result == LZMA_OK && file->copy.size < LARGEST_MINI_DEBUG_BYTES) {
        stream.next_out = (uint8_t *)buffer_room(&file->copy, MINI_DEBUG_STEP_BYTES);
        stream.avail_out = MINI_DEBUG_STEP_BYTES;
        result = lzma_code(&stream, LZMA_FINISH);
        file->copy.size = (size_t)stream.total_out;
    }
    lzma_end(&stream);
    return result == LZMA_STREAM_END && adopt(file, elf_memory(file->copy.at, file->copy.size), "");
#else
    (void)file;
    (void)binary;
    return false;
#endif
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
                    open_by_build_id(file, symfs, build_id) ||
                    open_cached(file, symfs, build_id, "debug");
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

Elf_Scn *elf_file_dwarf_section(const struct elf_file *file, const char *ending)
{
    char name[32];
    snprintf(name, sizeof name, ".debug_%s", ending);
    Elf_Scn *section = elf_file_section(file, name);
    snprintf(name, sizeof name, ".zdebug_%s", ending);
    return section ? section : elf_file_section(file, name);
}

struct text elf_section_bytes(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct text){data->d_buf, data->d_size} : TEXT("");
}

void elf_section_hide(Elf_Scn *section)
{
    GElf_Shdr header;
    if (gelf_getshdr(section, &header)) {
        header.sh_name = 0;
        gelf_update_shdr(section, &header);
    }
}

/* The files that `perf inject --jit` wrote before Linux 6.1 have no program headers. */
static bool find_address_by_section(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            offset - header.sh_offset < header.sh_size) {
            *address = offset - header.sh_offset + header.sh_addr;
            return true;
        }
    }
    return false;
}

bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    GElf_Phdr segment;
    if (!gelf_getphdr(file->elf, 0, &segment))
        return find_address_by_section(file, offset, address);
    for (int i = 0; i < PN_XNUM && gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

/* Only pages that lie wholly in a section go, as the sections' headers may have been changed. */
void elf_file_drop_pages(const struct elf_file *file)
{
    size_t size;
    char *bytes = file->elf && !file->copy.size ? elf_rawfile(file->elf, &size) : NULL;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (!bytes)
        return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS ||
            header.sh_offset > size || header.sh_size > size - header.sh_offset)
            continue;
        size_t start = ((size_t)header.sh_offset + page - 1) / page * page;
        size_t end = (size_t)(header.sh_offset + header.sh_size) / page * page;
        if (start < end)
            madvise(bytes + start, end - start, MADV_DONTNEED);
    }
}

void elf_file_release(struct elf_file *file)
{
    elf_end(file->elf);
    file->elf = NULL;
    buffer_release(&file->path);
    buffer_release(&file->build_id);
    buffer_release(&file->copy);
    for (size_t i = 0; i < file->unpacked.count; i++)
        free(file->unpacked.at[i]);
    ARRAY_RELEASE(file->unpacked);
}

#endif
