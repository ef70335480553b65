#include "formats/perf_data/kernel.h"

#include "parse/cursor.h"
#include "symbols/files.h"

#include <sys/utsname.h>

#define NOTE_BUILD_ID 3

enum kallsyms_source {
    FROM_RECORDING,
    FROM_SYMFS,
    FROM_CACHE,
    FROM_RUNNING_KERNEL,
};

bool perf_is_other_release(const struct header *header)
{
    struct utsname running;
    struct text release = header->os_release;
    return release.size && uname(&running) == 0 && !text_is(release, running.release);
}

static struct text read_padded(struct cursor *cursor, uint64_t size)
{
    return text_head(cursor_bytes(cursor, (size + 3) / 4 * 4), (size_t)size);
}

static bool is_running(const struct perf_kernel *kernel)
{
    if (!kernel->identity.build_id.size)
        return !kernel->is_other_release;
    struct buffer notes = {0};
    struct buffer id = {0};
    files_read("/sys/kernel/notes", &notes);
    for (struct cursor cursor = cursor_over(buffer_text(&notes)); cursor.rest.size && !id.size;) {
        uint32_t name_size = cursor_u32(&cursor);
        uint32_t size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        struct text name = read_padded(&cursor, name_size);
        struct text content = read_padded(&cursor, size);
        if (type == NOTE_BUILD_ID && text_starts(name, "GNU"))
            build_id_format(&id, content);
    }
    bool matches = build_id_matches(kernel->identity.build_id, buffer_text(&id));
    buffer_release(&notes);
    buffer_release(&id);
    return matches;
}

/* NULL if that source cannot have this kernel's list. */
static const char *find_list(const struct perf_kernel *kernel, enum kallsyms_source source,
                             struct buffer *path)
{
    const char *symfs = kernel->symfs;
    if (source == FROM_SYMFS)
        return symfs ? files_path(path, symfs, "/proc/kallsyms") : NULL;
    if (source == FROM_CACHE)
        return kernel->identity.build_id.size
                   ? files_cached_path(path, symfs, kernel->identity.build_id.at, "kallsyms")
                   : NULL;
    return is_running(kernel) ? "/proc/kallsyms" : NULL;
}

static bool read_list(const struct perf_kernel *kernel, struct kernel_symbols *symbols,
                      enum kallsyms_source source)
{
    const struct kernel_identity *identity = &kernel->identity;
    struct buffer room = {0};
    symbol_list_release(&symbols->list);
    const char *path = source == FROM_RECORDING ? NULL : find_list(kernel, source, &room);
    if (source == FROM_RECORDING)
        buffer_set(&symbols->list.content, buffer_text(&kernel->carried_list));
    else if (path)
        files_read(path, &symbols->list.content);
    buffer_release(&room);
    uint64_t address = symbol_list_parse_kallsyms(&symbols->list, identity->landmark);
    symbols->shift = identity->landmark_address && source != FROM_RECORDING
                         ? address - identity->landmark_address
                         : 0;
    /* Another boot moves the core as a whole, but each module by itself. */
    bool may_shift = symbols == &kernel->core && (identity->build_id.size || source == FROM_SYMFS);
    return address && (may_shift || !symbols->shift);
}

static void read_symbols(const struct perf_kernel *kernel, struct kernel_symbols *symbols)
{
    /* The cached list is much quicker to read, but lacks modules that were loaded since. */
    bool is_core = symbols == &kernel->core;
    symbols->is_read = true;
    symbols->is_missing = !read_list(kernel, symbols, FROM_RECORDING) &&
                          !read_list(kernel, symbols, FROM_SYMFS) &&
                          !read_list(kernel, symbols, is_core ? FROM_CACHE : FROM_RUNNING_KERNEL) &&
                          !read_list(kernel, symbols, is_core ? FROM_RUNNING_KERNEL : FROM_CACHE);
    if (symbols->is_missing)
        symbol_list_release(&symbols->list);
}

void perf_kernel_init(struct perf_kernel *kernel, const char *symfs)
{
    *kernel = (struct perf_kernel){.symfs = symfs};
    pthread_mutex_init(&kernel->lock, NULL);
}

void perf_kernel_release(struct perf_kernel *kernel)
{
    symbol_list_release(&kernel->core.list);
    symbol_list_release(&kernel->modules.list);
    buffer_release(&kernel->carried_list);
    pthread_mutex_destroy(&kernel->lock);
}

void perf_kernel_describe(struct perf_kernel *kernel, struct header *header,
                          struct kernel_identity identity)
{
    if (kernel->is_described)
        return;
    kernel->is_described = true;
    kernel->identity = identity;
    kernel->is_other_release = perf_is_other_release(header);
    kernel->carried_list = header->kallsyms;
    header->kallsyms = (struct buffer){0};
}

struct text perf_kernel_symbol(struct perf_kernel *kernel, uint64_t address, bool is_in_module)
{
    struct kernel_symbols *symbols = is_in_module ? &kernel->modules : &kernel->core;
    pthread_mutex_lock(&kernel->lock);
    if (!symbols->is_read)
        read_symbols(kernel, symbols);
    struct text name = is_in_module
                           ? symbol_list_find(&symbols->list, address)
                           : symbol_list_find_core(&symbols->list, address + symbols->shift);
    pthread_mutex_unlock(&kernel->lock);
    return name;
}

void perf_kernel_tell(struct perf_kernel *kernel, struct reader *reader, bool is_in_module)
{
    struct kernel_symbols *symbols = is_in_module ? &kernel->modules : &kernel->core;
    pthread_mutex_lock(&kernel->lock);
    if (symbols->is_missing && !symbols->is_told)
        reader_warn(reader,
                    "kernel functions have no names, as %s; copy the recording machine's "
                    "/proc/kallsyms, as root, to proc/kallsyms below --symfs DIR",
                    is_running(kernel) ? "/proc/kallsyms hides its addresses or is of another boot"
                                       : "another kernel was recorded than is running");
    symbols->is_told = symbols->is_missing;
    pthread_mutex_unlock(&kernel->lock);
}
