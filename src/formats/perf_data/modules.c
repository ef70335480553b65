#include "formats/perf_data/modules.h"

#include "formats/perf_data/jit_map.h"
#include "shapes/native.h"

/* `tag` tells modules of one path apart. A new one has nothing but its kind, path and tag. */
static uint32_t intern_module(struct modules *modules, enum module_kind kind, struct text path,
                              struct text tag, struct text *kept_tag)
{
    struct buffer key = {0};
    buffer_add_byte(&key, (char)kind);
    buffer_add(&key, path);
    buffer_add_byte(&key, '\0');
    buffer_add(&key, tag);
    uint32_t id = pool_intern(&modules->keys, buffer_text(&key));
    buffer_release(&key);
    struct text kept = text_after(pool_text(&modules->keys, id), 1);
    *kept_tag = text_after(kept, path.size + 1);
    if (id > modules->list.count) {
        struct perf_module *module = memory_new(1, sizeof *module);
        module->owner = modules;
        module->kind = kind;
        module->path = text_head(kept, path.size);
        pthread_mutex_init(&module->jit_lock, NULL);
        ARRAY_PUSH(modules->list, module);
    }
    return id - 1;
}

void modules_init(struct modules *modules, struct header *header)
{
    *modules = (struct modules){.header = header,
                                .symbolizer = native_symbolizer(header->reader),
                                .symfs = header->reader->options->symfs};
    perf_kernel_init(&modules->kernel, modules->symfs);
    struct text tag;
    intern_module(modules, MODULE_NAMELESS, TEXT("[unknown]"), TEXT(""), &tag);
}

void modules_close(struct modules *modules)
{
    for (size_t i = 0; i < modules->list.count; i++) {
        symbol_list_release(&modules->list.at[i]->jit_symbols);
        pthread_mutex_destroy(&modules->list.at[i]->jit_lock);
        free(modules->list.at[i]);
    }
    ARRAY_RELEASE(modules->list);
    symbolizer_free(modules->symbolizer);
    modules->symbolizer = NULL;
    symbol_list_release(&modules->kernel.core.list);
}

void modules_release(struct modules *modules)
{
    modules_close(modules);
    perf_kernel_release(&modules->kernel);
    pool_release(&modules->keys);
    buffer_release(&modules->scratch);
}

static struct text keep_text(struct modules *modules, struct text text)
{
    struct pool *strings = &modules->header->strings;
    return pool_text(strings, pool_intern(strings, text));
}

static struct text find_build_id(struct modules *modules, const struct mapped_file *file)
{
    modules->scratch.size = 0;
    build_id_format(&modules->scratch, file->build_id);
    return file->build_id.size ? keep_text(modules, buffer_text(&modules->scratch))
                               : header_build_id(modules->header, file->path);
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
           (build_id.size || !perf_is_other_release(modules->header));
}

static enum module_kind kind_of(struct modules *modules, const struct mapped_file *file,
                                struct text build_id, bool is_carried)
{
    if (file->is_kernel)
        return text_is(file->path, KERNEL_NAME) ? MODULE_KERNEL : MODULE_KERNEL_MODULE;
    /* Without a build id, a file on this machine is no match for the symbols that were carried. */
    if (!file->is_executable || file->has_absolute_symbols || (is_carried && !build_id.size))
        return MODULE_NAMELESS;
    if (is_anonymous(file->path))
        return modules->header->is_of_simpleperf ? MODULE_NAMELESS : MODULE_JIT;
    return text_first(file->path) == '/' || is_known_vdso(modules, file, build_id)
               ? MODULE_BINARY
               : MODULE_NAMELESS;
}

static void add_segment(struct perf_module *module, const struct mapped_file *file, uint64_t bias)
{
    if (!file->is_executable || file->size > UINT64_MAX - file->start ||
        module->segment_count == MOST_SEGMENTS ||
        perf_module_segment(module, file->start + bias).mapping.limit)
        return;
    module->segments[module->segment_count++] =
        (struct module_segment){{file->start, file->start + file->size, file->offset, 0}, bias};
}

static struct perf_mapping add_jit_code(struct modules *modules, int32_t pid)
{
    struct text tag;
    size_t count = modules->list.count;
    files_path(&modules->scratch, NULL, JIT_MAP_PATH, pid);
    uint32_t id =
        intern_module(modules, MODULE_JIT, buffer_text(&modules->scratch), TEXT(""), &tag);
    if (id == count)
        modules->list.at[id]->pid = pid;
    return (struct perf_mapping){id, 0};
}

static struct perf_mapping add_file(struct modules *modules, const struct mapped_file *file)
{
    struct text build_id = find_build_id(modules, file);
    struct carried_file *carried = carried_files_find(&modules->header->carried, file->path);
    enum module_kind kind = kind_of(modules, file, build_id, carried);
    if (kind == MODULE_JIT)
        return add_jit_code(modules, file->pid);
    bool is_absolute =
        file->is_kernel || file->has_absolute_symbols || (!carried && is_anonymous(file->path));
    uint64_t bias = is_absolute ? 0 : file->offset - file->start;
    uint64_t carried_shift = carried && !file->has_absolute_symbols
                                 ? carried_file_bias(carried, file->start, file->offset) - bias
                                 : 0;
    /* Each binary belongs to one module, so that one thread makes its look-ups. */
    struct text tag = build_id;
    if (kind == MODULE_BINARY && !build_id.size)
        tag = (struct text){(const char *)&file->identity, sizeof file->identity};
    else if (kind != MODULE_BINARY && carried)
        tag = (struct text){(const char *)&carried_shift, sizeof carried_shift};
    size_t count = modules->list.count;
    uint32_t id = intern_module(modules, kind, file->path, tag, &tag);
    struct perf_module *module = modules->list.at[id];
    if (id == count) {
        module->build_id = build_id;
        module->carried = carried;
        module->carried_shift = carried_shift;
        if (kind == MODULE_BINARY)
            module->binary = symbolizer_mapped_binary(modules->symbolizer, file->path, build_id,
                                                      file->pid, file->identity);
    }
    add_segment(module, file, bias);
    return (struct perf_mapping){id, bias};
}

/* "[kernel.kallsyms]_text" has the address of _text in the place of an offset. */
struct perf_mapping modules_add_file(struct modules *modules, const struct mapped_file *file)
{
    struct text landmark = file->path;
    if (!file->is_kernel || !text_drop_prefix(&landmark, KERNEL_NAME))
        return add_file(modules, file);
    struct mapped_file core = *file;
    core.path = TEXT(KERNEL_NAME);
    struct kernel_identity identity = {find_build_id(modules, &core), TEXT("_stext"), 0};
    if (landmark.size) {
        identity.landmark = keep_text(modules, landmark);
        identity.landmark_address = file->offset;
    }
    perf_kernel_describe(&modules->kernel, modules->header, identity);
    return add_file(modules, &core);
}

struct perf_mapping modules_add_kernel_function(struct modules *modules, struct text name)
{
    struct text path = text_starts(name, "bpf_") ? TEXT("[bpf]") : TEXT(KERNEL_NAME);
    size_t count = modules->list.count;
    uint32_t id = intern_module(modules, MODULE_KERNEL_FUNCTION, path, name, &name);
    if (id == count)
        modules->list.at[id]->function_name = name;
    return (struct perf_mapping){id, 0};
}

static struct text find_jit_symbol(struct perf_module *module, uint64_t address)
{
    pthread_mutex_lock(&module->jit_lock);
    if (!module->is_jit_map_read)
        module->is_jit_map_missing =
            !jit_map_read(&module->jit_symbols, module->owner->symfs, module->pid);
    module->is_jit_map_read = true;
    pthread_mutex_unlock(&module->jit_lock);
    return symbol_list_find(&module->jit_symbols, address);
}

static struct text find_carried_symbol(const struct perf_module *module, uint64_t offset)
{
    const struct symbol *symbol =
        module->carried
            ? symbol_table_find(&module->carried->symbols, offset + module->carried_shift)
            : NULL;
    return symbol ? text_of(symbol->name) : TEXT("");
}

static struct text find_listed_symbol(struct perf_module *module, uint64_t offset)
{
    struct text carried = find_carried_symbol(module, offset);
    if (carried.size)
        return carried;
    switch (module->kind) {
    case MODULE_JIT:
        return find_jit_symbol(module, offset);
    case MODULE_KERNEL:
    case MODULE_KERNEL_MODULE:
        return perf_kernel_symbol(&module->owner->kernel, offset,
                                  module->kind == MODULE_KERNEL_MODULE);
    default:
        return module->function_name;
    }
}

bool perf_module_can_load(const struct perf_module *module)
{
    if (module->binary || module->kind == MODULE_JIT)
        return true;
    return (module->kind == MODULE_KERNEL || module->kind == MODULE_KERNEL_MODULE) &&
           !module->carried && module->owner->kernel.is_described;
}

void perf_module_load(struct perf_module *module, unsigned details)
{
    if (module->binary)
        symbolizer_load(module->binary, details);
    else
        find_listed_symbol(module, 0);
}

struct code_place perf_module_find(struct perf_module *module, uint64_t offset, unsigned details)
{
    struct code_place place = {0};
    if (module->binary)
        place = symbolizer_find_quietly(module->binary, offset, details);
    return place.symbol.size ? place
                             : (struct code_place){.symbol = find_listed_symbol(module, offset)};
}

void perf_module_tell(struct perf_module *module)
{
    struct reader *reader = module->owner->header->reader;
    if ((module->carried && module->carried->symbols.symbols.count) || module->is_told)
        return;
    module->is_told = true;
    if (module->binary)
        symbolizer_tell(module->binary);
    else if (module->kind == MODULE_KERNEL || module->kind == MODULE_KERNEL_MODULE)
        perf_kernel_tell(&module->owner->kernel, reader, module->kind == MODULE_KERNEL_MODULE);
    else if (module->is_jit_map_missing)
        reader_warn(reader,
                    "compiled code has no names, as there is no %s; have the runtime write it, as "
                    "node does with --perf-basic-prof",
                    module->path.at);
}

struct module_segment perf_module_segment(const struct perf_module *module, uint64_t offset)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct module_segment *segment = &module->segments[i];
        uint64_t address = offset - segment->bias;
        if (address >= segment->mapping.start && address < segment->mapping.limit)
            return *segment;
    }
    return (struct module_segment){0};
}
