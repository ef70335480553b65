#include "symbols/symbolizer.h"

#include "base/pool.h"
#include "symbols/debug_info.h"
#include "symbols/elf_symbols.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef HAVE_ELFUTILS
#include <elfutils/libdw.h>
#endif

struct binary {
    struct symbolizer *symbolizer;
    const char *path, *build_id;
    bool is_opened, has_tried_dwarf;
    struct elf_file file, debug_file;
    struct elf_symbols symbols;
    struct debug_info *debug_info;
    struct Dwarf_CFI_s *call_frames; /* of .eh_frame */
};

struct symbolizer {
    const char *input_name, *symfs;
    struct warnings *warnings;
    struct pool keys;                /* a build id, a NUL and a path */
    ARRAY(struct binary *) binaries; /* by key */
    struct code_frames frames;
};

/* Each `format` is told once, with a count. */
PRINTF_LIKE(2, 3)
static void warn(const struct symbolizer *symbolizer, const char *format, ...)
{
    struct warning *warning = warnings_count(symbolizer->warnings, format, false);
    if (!warning)
        return;
    size_t room = sizeof warning->message;
    size_t size = (size_t)snprintf(warning->message, room, "%.400s: ", symbolizer->input_name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->message + size, room - size, format, arguments);
    va_end(arguments);
}

#ifdef HAVE_ELFUTILS

static bool open_binary(struct binary *binary)
{
    if (binary->is_opened)
        return binary->file.elf;
    binary->is_opened = true;
    const char *symfs = binary->symbolizer->symfs;
    struct elf_file *file = &binary->file;
    bool is_other_build;
    if (!elf_file_find(file, symfs, binary->path, binary->build_id, &is_other_build)) {
        if (is_other_build)
            warn(binary->symbolizer,
                 "%s is not the build that was recorded (build id %s), so its functions "
                 "have no names; put that build below --symfs DIR",
                 binary->path, binary->build_id);
        else
            warn(binary->symbolizer,
                 "cannot read the binary %s, so its functions have no names; put it "
                 "below --symfs DIR",
                 binary->path);
        return false;
    }
    if (!elf_file_section(file, ".symtab") || !elf_file_section(file, ".debug_info"))
        elf_file_find_debug(&binary->debug_file, symfs, binary->path, file);
    elf_symbols_init(&binary->symbols, file, &binary->debug_file);
    binary->call_frames = dwarf_getcfi_elf(file->elf);
    return true;
}

static void close_binary(struct binary *binary)
{
    dwarf_cfi_end(binary->call_frames);
    debug_info_free(binary->debug_info);
    elf_symbols_release(&binary->symbols);
    elf_file_release(&binary->debug_file);
    elf_file_release(&binary->file);
}

static struct elf_file *file_with_dwarf(struct binary *binary)
{
    return binary->debug_file.elf ? &binary->debug_file : &binary->file;
}

static bool open_dwarf(struct binary *binary)
{
    if (!binary->has_tried_dwarf)
        binary->debug_info = debug_info_new(file_with_dwarf(binary), binary->symbolizer->symfs);
    binary->has_tried_dwarf = true;
    return binary->debug_info;
}

struct code_place symbolizer_find(struct binary *binary, uint64_t offset, unsigned details)
{
    struct code_place place = {0};
    uint64_t address;
    if (!open_binary(binary) || !elf_file_address(&binary->file, offset, &address))
        return place;
    const struct symbol *symbol = elf_symbols_find(&binary->symbols, address);
    if (symbol) {
        place.symbol = symbol->name;
        place.symbol_start = symbol->start;
    }
    struct code_frames *frames = &binary->symbolizer->frames;
    frames->list.count = 0;
    if (details && open_dwarf(binary))
        debug_info_find(binary->debug_info, address, details & CODE_SOURCE, frames);
    ARRAY_EXTEND(frames->list, 1);
    struct code_frame *outermost = frames->list.at;
    if (!(details & CODE_INLINED) || !outermost->name.size) {
        outermost->name = place.symbol;
        outermost->is_unqualified = false;
    }
    place.frames = outermost;
    if (outermost->name.size)
        place.count = details & CODE_INLINED ? frames->list.count : 1;
    return place;
}

Dwarf_Frame *symbolizer_call_frame(struct binary *binary, uint64_t offset)
{
    uint64_t address;
    Dwarf_Frame *frame;
    if (!open_binary(binary) || !elf_file_address(&binary->file, offset, &address))
        return NULL;
    if (dwarf_cfi_addrframe(binary->call_frames, address, &frame) == 0)
        return frame;
    if (!elf_file_section(file_with_dwarf(binary), ".debug_frame") || !open_dwarf(binary))
        return NULL;
    Dwarf_CFI *debug_frames = dwarf_getcfi(debug_info_dwarf(binary->debug_info));
    return dwarf_cfi_addrframe(debug_frames, address, &frame) == 0 ? frame : NULL;
}

#else

static void close_binary(struct binary *binary)
{
    (void)binary;
}

struct code_place symbolizer_find(struct binary *binary, uint64_t offset, unsigned details)
{
    (void)offset;
    (void)details;
    if (!binary->is_opened)
        warn(binary->symbolizer,
             "the functions of %s have no names: this prof was built without elfutils "
             "(package libdw-dev)",
             binary->path);
    binary->is_opened = true;
    return (struct code_place){0};
}

#endif

struct symbolizer *symbolizer_new(const char *input_name, const char *symfs,
                                  struct warnings *warnings)
{
    struct symbolizer *symbolizer = memory_new(1, sizeof *symbolizer);
    *symbolizer =
        (struct symbolizer){.input_name = input_name, .symfs = symfs, .warnings = warnings};
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    if (!symbolizer)
        return;
    for (size_t i = 0; i < symbolizer->binaries.count; i++) {
        close_binary(symbolizer->binaries.at[i]);
        free(symbolizer->binaries.at[i]);
    }
    ARRAY_RELEASE(symbolizer->binaries);
    ARRAY_RELEASE(symbolizer->frames.list);
    pool_release(&symbolizer->keys);
    free(symbolizer);
}

struct binary *symbolizer_binary(struct symbolizer *symbolizer, struct text path,
                                 struct text build_id)
{
    /* Go writes ids of its own into pprof files, which say nothing of the ELF note. */
    if (!text_all(build_id, is_hex_digit))
        build_id.size = 0;
    struct buffer key = {0};
    for (size_t i = 0; i < build_id.size; i++)
        buffer_add_byte(&key, (char)(build_id.at[i] | ('a' - 'A')));
    buffer_add_byte(&key, '\0');
    buffer_add(&key, path);
    uint32_t id = pool_intern(&symbolizer->keys, buffer_text(&key));
    buffer_release(&key);
    if (id > symbolizer->binaries.count) {
        struct binary *binary = memory_new(1, sizeof *binary);
        binary->symbolizer = symbolizer;
        binary->build_id = pool_text(&symbolizer->keys, id).at;
        binary->path = binary->build_id + build_id.size + 1;
        ARRAY_PUSH(symbolizer->binaries, binary);
    }
    return symbolizer->binaries.at[id - 1];
}
