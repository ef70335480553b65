#include "formats/perf_data/modules.h"

#include "shapes/native.h"
#include "symbols/files.h"

#include <inttypes.h>

enum module_kind {
    MODULE_NAMELESS, /* data, or code of which nothing is known */
    MODULE_BINARY,
    MODULE_JIT,
    MODULE_KERNEL,
    MODULE_KERNEL_MODULE,
    MODULE_KERNEL_FUNCTION,
};

struct perf_module {
    enum module_kind kind;
    struct text path;
    struct text identity; /* a build id in hex, or a kernel function's name */
    struct binary *binary;
    struct symbol_list *jit_symbols; /* NULL until they are needed */
};

static uint32_t intern_module(struct modules *modules, enum module_kind kind, struct text path,
                              struct text identity)
{
    struct buffer key = {0};
    buffer_add_byte(&key, (char)kind);
    buffer_add(&key, path);
    buffer_add_byte(&key, '\0');
    buffer_add(&key, identity);
    uint32_t id = pool_intern(&modules->keys, buffer_text(&key));
    buffer_release(&key);
    if (id > modules->list.count) {
        struct text kept = text_after(pool_text(&modules->keys, id), 1);
        struct perf_module module = {.kind = kind,
                                     .path = text_head(kept, path.size),
                                     .identity = text_after(kept, path.size + 1)};
        if (kind == MODULE_BINARY)
            module.binary = symbolizer_binary(modules->symbolizer, path, identity);
        ARRAY_PUSH(modules->list, module);
    }
    return id - 1;
}

void modules_init(struct modules *modules, struct header *header)
{
    *modules = (struct modules){.header = header,
                                .symbolizer = native_symbolizer(header->reader),
                                .kernel = {.header = header}};
    intern_module(modules, MODULE_NAMELESS, TEXT("[unknown]"), TEXT(""));
}

void modules_release(struct modules *modules)
{
    for (size_t i = 0; i < modules->list.count; i++) {
        if (modules->list.at[i].jit_symbols)
            symbol_list_release(modules->list.at[i].jit_symbols);
        free(modules->list.at[i].jit_symbols);
    }
    ARRAY_RELEASE(modules->list);
    symbolizer_free(modules->symbolizer);
    perf_kernel_release(&modules->kernel);
    pool_release(&modules->keys);
    map_release(&modules->renamings);
    map_release(&modules->demangled);
    pool_release(&modules->names);
    buffer_release(&modules->scratch);
    buffer_release(&modules->source);
}

static struct text find_build_id(struct modules *modules, const struct mapped_file *file,
                                 struct text path)
{
    modules->scratch.size = 0;
    build_id_format(&modules->scratch, file->build_id);
    return file->build_id.size ? buffer_text(&modules->scratch)
                               : header_build_id(modules->header, path);
}

/* "[kernel.kallsyms]_text" has the address of _text in the place of an offset. */
static uint32_t add_kernel_file(struct modules *modules, const struct mapped_file *file)
{
    struct text landmark = file->path;
    if (!text_drop_prefix(&landmark, KERNEL_NAME))
        return intern_module(modules, MODULE_KERNEL_MODULE, file->path, TEXT(""));
    struct text build_id = find_build_id(modules, file, TEXT(KERNEL_NAME));
    uint32_t id = intern_module(modules, MODULE_KERNEL, TEXT(KERNEL_NAME), build_id);
    struct pool *strings = &modules->header->strings;
    modules->kernel.build_id = modules->list.at[id].identity;
    modules->kernel.landmark = pool_text(strings, pool_intern(strings, landmark));
    modules->kernel.landmark_address = file->offset;
    return id;
}

static bool is_anonymous(struct text path)
{
    static const char *const starts[] = {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
                                         "[heap]", "[stack",    "[anon:",         "/memfd:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(path, starts[i]))
            return true;
    return false;
}

/* Without a build id, prof's own vDSO stands in: if it is of the same kernel and as wide. */
static bool is_known_vdso(const struct modules *modules, const struct mapped_file *file,
                          struct text build_id)
{
    return text_is(file->path, "[vdso]") && file->start > UINT32_MAX &&
           (build_id.size || !perf_kernel_is_other_release(&modules->kernel));
}

struct perf_mapping modules_add_file(struct modules *modules, const struct mapped_file *file)
{
    if (file->is_kernel)
        return (struct perf_mapping){add_kernel_file(modules, file), 0};
    if (is_anonymous(file->path) && file->is_executable) {
        files_path(&modules->scratch, NULL, "/tmp/perf-%" PRId32 ".map", file->pid);
        struct text path = buffer_text(&modules->scratch);
        return (struct perf_mapping){intern_module(modules, MODULE_JIT, path, TEXT("")), 0};
    }
    struct text build_id = find_build_id(modules, file, file->path);
    bool is_binary = file->is_executable &&
                     (text_first(file->path) == '/' || is_known_vdso(modules, file, build_id));
    uint32_t module =
        intern_module(modules, is_binary ? MODULE_BINARY : MODULE_NAMELESS, file->path, build_id);
    return (struct perf_mapping){module, is_anonymous(file->path) ? 0 : file->offset - file->start};
}

struct perf_mapping modules_add_kernel_function(struct modules *modules, struct text name)
{
    struct text path = text_starts(name, "bpf_") ? TEXT("[bpf]") : TEXT(KERNEL_NAME);
    return (struct perf_mapping){intern_module(modules, MODULE_KERNEL_FUNCTION, path, name), 0};
}

struct binary *modules_binary(const struct modules *modules, uint32_t module)
{
    return modules->list.at[module].binary;
}

static struct text find_jit_symbol(struct modules *modules, struct perf_module *module,
                                   uint64_t address)
{
    struct reader *reader = modules->header->reader;
    if (!module->jit_symbols) {
        const char *path = module->path.at;
        module->jit_symbols = memory_new(1, sizeof *module->jit_symbols);
        files_path(&modules->scratch, reader->options->symfs, "%s", path);
        if (!symbol_list_read_perf_map(module->jit_symbols, buffer_string(&modules->scratch)) &&
            !symbol_list_read_perf_map(module->jit_symbols, path))
            reader_warn(reader,
                        "compiled code has no names, as there is no %s; have the runtime write "
                        "it, as node does with --perf-basic-prof",
                        path);
    }
    return symbol_list_find(module->jit_symbols, address);
}

static struct text find_symbol(struct modules *modules, struct perf_module *module, uint64_t offset)
{
    switch (module->kind) {
    case MODULE_BINARY:
        return symbolizer_find(module->binary, offset, 0).symbol;
    case MODULE_JIT:
        return find_jit_symbol(modules, module, offset);
    case MODULE_KERNEL:
    case MODULE_KERNEL_MODULE:
        return perf_kernel_symbol(&modules->kernel, offset, module->kind == MODULE_KERNEL_MODULE);
    case MODULE_KERNEL_FUNCTION:
        return module->identity;
    default:
        return TEXT("");
    }
}

/*
 * perf script has its inlined frames from GNU addr2line. Where DWARF has no qualified name for the
 * innermost function, addr2line gives the symbol's, the first time that it meets that function.
 * If both start at one address, the function then keeps the symbol's name.
 */
static struct text name_as_addr2line(struct modules *modules, uint32_t module,
                                     const struct code_place *place, size_t index)
{
    const struct code_frame *frame = &place->frames[index];
    uint64_t key = pair_key(module, frame->scope);
    uint32_t is_renamed = map_get(&modules->renamings, key);
    if (is_renamed != NO_ID || index + 1 < place->count)
        return is_renamed == true ? place->symbol : frame->name;
    map_put(&modules->renamings, key, frame->start == place->symbol_start);
    return place->symbol;
}

static unsigned choose_details(const struct reader *reader, enum address_role role)
{
    const struct perf_options *options = &reader->options->perf;
    bool shows_inlined =
        !options->without_inlined && (options->with_inlined || role == ADDRESS_UNWOUND);
    return native_details(reader) | (options->source_lines ? CODE_SOURCE : 0U) |
           (shows_inlined ? CODE_INLINED : 0U);
}

/* perf demangles a symbol before it prints it, and what it prints is then spelled for prof. */
static void add_frames(struct modules *modules, struct perf_entry entry, struct frame_list *frames)
{
    struct reader *reader = modules->header->reader;
    uint32_t *name = map_at(&modules->demangled, (uintptr_t)entry.symbol.at);
    if (*name == NO_ID) {
        modules->scratch.size = 0;
        reader_demangle(reader, &modules->scratch, entry.symbol);
        *name = pool_intern(&modules->names, buffer_text(&modules->scratch));
    }
    entry.symbol = pool_text(&modules->names, *name);
    perf_name_entry(reader, &entry, frames);
}

void modules_name(struct modules *modules, uint32_t id, uint64_t offset, enum address_role role,
                  struct frame_list *frames)
{
    struct reader *reader = modules->header->reader;
    struct perf_module *module = &modules->list.at[id];
    struct perf_entry entry = {
        .address = offset, .symbol = find_symbol(modules, module, offset), .module = module->path};
    unsigned details = choose_details(reader, role);
    struct code_place place = {0};
    if (module->binary && entry.symbol.size && details)
        place = symbolizer_find(module->binary, offset - (role == ADDRESS_OF_RETURN), details);
    if (!place.count)
        add_frames(modules, entry, frames);

    bool follows_addr2line = (details & CODE_INLINED) && !reader->options->perf.with_inlined;
    for (size_t i = 0; i < place.count; i++) {
        const struct code_frame *frame = &place.frames[i];
        if (follows_addr2line && frame->is_unqualified)
            entry.symbol = name_as_addr2line(modules, id, &place, i);
        else if (follows_addr2line || i)
            entry.symbol = frame->name;
        const struct code_frame *owner = entry.symbol.at == place.symbol.at ? place.frames : frame;
        entry.file = owner->declaring_file;
        entry.first_line = owner->first_line;
        entry.line_file = frame->file;
        entry.line = frame->line;
        entry.is_inlined = i > 0;
        add_frames(modules, entry, frames);
    }
}
