#include "symbols/symbolizer.h"

#include "base/lock.h"
#include "base/pool.h"
#include "symbols/call_frames.h"
#include "symbols/debug_info.h"
#include "symbols/elf_symbols.h"

#include <stdarg.h>
#include <stdio.h>

struct binary {
    struct symbolizer *symbolizer;
    struct elf_wanted wanted;
    bool is_told;

    pthread_mutex_t names_lock;
    bool is_opened, is_other, has_tried_dwarf;
    struct elf_file file, debug_file;
    struct elf_symbols symbols;
    struct debug_info *debug_info;
    struct code_frames frames;

    pthread_mutex_t call_frames_lock;
    struct call_frames call_frames;
};

struct symbolizer {
    const char *input_name, *symfs;
    struct warnings *warnings;
    struct pool keys;                /* a build id, a NUL, a path, and a NUL before the rest */
    ARRAY(struct binary *) binaries; /* by key */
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

static void tell_missing(const struct binary *binary)
{
    const struct elf_wanted *wanted = &binary->wanted;
    if (!binary->is_other)
        warn(binary->symbolizer,
             "cannot read the binary %s, so its functions have no names; put it below --symfs DIR",
             wanted->path);
    else if (*wanted->build_id)
        warn(binary->symbolizer,
             "%s is not the build that was recorded (build id %s), so its functions have no "
             "names; put that build below --symfs DIR",
             wanted->path, wanted->build_id);
    else
        warn(binary->symbolizer,
             "%s is not the file that was recorded, which had another inode and no build id, so "
             "its functions have no names; put that file below --symfs DIR, or trust this one "
             "with --symfs /",
             wanted->path);
}

static void drop_pages(const struct binary *binary)
{
    elf_file_drop_pages(&binary->file);
    elf_file_drop_pages(&binary->debug_file);
}

static void load(struct binary *binary, unsigned details)
{
    struct elf_file *file = &binary->file;
    if (!binary->is_opened && elf_file_find(file, &binary->wanted, &binary->is_other)) {
        elf_file_find_debug(&binary->debug_file, &binary->wanted, file);
        elf_symbols_init(&binary->symbols, file, &binary->debug_file);
        drop_pages(binary);
    }
    binary->is_opened = true;
    if (!details || !file->elf || binary->has_tried_dwarf)
        return;
    bool is_separate = elf_file_dwarf_section(&binary->debug_file, "info");
    binary->debug_info =
        debug_info_new(is_separate ? &binary->debug_file : file, binary->wanted.symfs);
    binary->has_tried_dwarf = true;
}

static void close_binary(struct binary *binary)
{
    call_frames_release(&binary->call_frames);
    debug_info_free(binary->debug_info);
    elf_symbols_release(&binary->symbols);
    elf_file_release(&binary->debug_file);
    elf_file_release(&binary->file);
}

static struct code_place look_up(struct binary *binary, uint64_t address, bool is_offset,
                                 unsigned details)
{
    struct code_place place = {0};
    if (!binary->file.elf || (is_offset && !elf_file_address(&binary->file, address, &address)))
        return place;
    const struct symbol *symbol = elf_symbols_find(&binary->symbols, address);
    if (symbol) {
        place.symbol = text_of(symbol->name);
        place.symbol_start = symbol->start;
    }
    struct code_frames *frames = &binary->frames;
    frames->list.count = 0;
    if (details && binary->debug_info)
        debug_info_find(binary->debug_info, address, details, frames);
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

bool symbolizer_visit_call_frame(struct binary *binary, uint64_t offset,
                                 bool (*visit)(struct Dwarf_Frame_s *frame, void *context),
                                 void *context)
{
    lock_busy(&binary->call_frames_lock);
    struct Dwarf_Frame_s *frame = call_frames_find(&binary->call_frames, &binary->wanted, offset);
    bool result = frame && visit(frame, context);
    pthread_mutex_unlock(&binary->call_frames_lock);
    free(frame);
    return result;
}

#else

static void tell_missing(const struct binary *binary)
{
    warn(binary->symbolizer,
         "the functions of %s have no names: this prof was built without elfutils (package "
         "libdw-dev)",
         binary->wanted.path);
}

static void drop_pages(const struct binary *binary)
{
    (void)binary;
}

static void load(struct binary *binary, unsigned details)
{
    (void)details;
    binary->is_opened = true;
}

static void close_binary(struct binary *binary)
{
    (void)binary;
}

static struct code_place look_up(struct binary *binary, uint64_t address, bool is_offset,
                                 unsigned details)
{
    (void)binary;
    (void)address;
    (void)is_offset;
    (void)details;
    return (struct code_place){0};
}

#endif

void symbolizer_load(struct binary *binary, unsigned details)
{
    pthread_mutex_lock(&binary->names_lock);
    load(binary, details);
    pthread_mutex_unlock(&binary->names_lock);
}

void symbolizer_drop_pages(struct binary *binary)
{
    pthread_mutex_lock(&binary->names_lock);
    drop_pages(binary);
    pthread_mutex_unlock(&binary->names_lock);
}

void symbolizer_tell(struct binary *binary)
{
    pthread_mutex_lock(&binary->names_lock);
    if (binary->is_opened && !binary->file.elf && !binary->is_told) {
        tell_missing(binary);
        binary->is_told = true;
    }
    pthread_mutex_unlock(&binary->names_lock);
}

static struct code_place find(struct binary *binary, uint64_t address, bool is_offset,
                              unsigned details)
{
    pthread_mutex_lock(&binary->names_lock);
    load(binary, details);
    struct code_place place = look_up(binary, address, is_offset, details);
    pthread_mutex_unlock(&binary->names_lock);
    return place;
}

struct code_place symbolizer_find_quietly(struct binary *binary, uint64_t offset, unsigned details)
{
    return find(binary, offset, true, details);
}

struct code_place symbolizer_find(struct binary *binary, uint64_t offset, unsigned details)
{
    struct code_place place = find(binary, offset, true, details);
    symbolizer_tell(binary);
    return place;
}

struct code_place symbolizer_find_address(struct binary *binary, uint64_t address, unsigned details)
{
    struct code_place place = find(binary, address, false, details);
    symbolizer_tell(binary);
    return place;
}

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
        struct binary *binary = symbolizer->binaries.at[i];
        close_binary(binary);
        ARRAY_RELEASE(binary->frames.list);
        pthread_mutex_destroy(&binary->names_lock);
        pthread_mutex_destroy(&binary->call_frames_lock);
        free(binary);
    }
    ARRAY_RELEASE(symbolizer->binaries);
    pool_release(&symbolizer->keys);
    free(symbolizer);
}

struct binary *symbolizer_binary(struct symbolizer *symbolizer, struct text path,
                                 struct text build_id)
{
    return symbolizer_mapped_binary(symbolizer, path, build_id, 0, (struct file_identity){0});
}

struct binary *symbolizer_mapped_binary(struct symbolizer *symbolizer, struct text path,
                                        struct text build_id, int32_t pid,
                                        struct file_identity identity)
{
    /* Go writes ids of its own into pprof files, which say nothing of the ELF note. */
    if (!text_all(build_id, is_hex_digit))
        build_id.size = 0;
    struct buffer key = {0};
    for (size_t i = 0; i < build_id.size; i++)
        buffer_add_byte(&key, (char)(build_id.at[i] | ('a' - 'A')));
    buffer_add_byte(&key, '\0');
    buffer_add(&key, path);
    buffer_add_byte(&key, '\0');
    if (!build_id.size)
        buffer_add(&key, (struct text){(const char *)&identity, sizeof identity});
    uint32_t id = pool_intern(&symbolizer->keys, buffer_text(&key));
    buffer_release(&key);
    if (id > symbolizer->binaries.count) {
        struct binary *binary = memory_new(1, sizeof *binary);
        binary->symbolizer = symbolizer;
        const char *kept = pool_text(&symbolizer->keys, id).at;
        binary->wanted =
            (struct elf_wanted){symbolizer->symfs, kept + build_id.size + 1, kept, identity, pid};
        pthread_mutex_init(&binary->names_lock, NULL);
        pthread_mutex_init(&binary->call_frames_lock, NULL);
        ARRAY_PUSH(symbolizer->binaries, binary);
    }
    return symbolizer->binaries.at[id - 1];
}
