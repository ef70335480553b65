#include "shapes/perf/names.h"

#include "base/number.h"
#include "shapes/dotnet/names.h"
#include "shapes/perf/scripts.h"
#include "symbols/spelling.h"

#include <inttypes.h>

static bool is_module_name_character(char c)
{
    return is_word_character(c) || c == '.' || c == '-';
}

static bool is_kernel(struct text module)
{
    static const char *const user_regions[] = {
        "unknown", "vdso", "vdso32",  "vdsox32", "vsyscall", "heap", "stack",
        "anon",    "vvar", "vectors", "sigpage", "uprobes",  NULL};
    struct text base = text_basename(module);
    if (text_drop_prefix(&module, "[") && text_drop_suffix(&module, "]"))
        return text_all(module, is_module_name_character) && !text_is_any(module, user_regions);
    return text_starts(base, "vmlinux") || text_ends(base, ".ko") || text_contains(base, ".ko.") ||
           text_starts(base, "[kernel.kallsyms]");
}

static bool is_jit(struct text module)
{
    struct text base = text_basename(module);
    return (text_starts(base, "perf-") && text_ends(base, ".map")) ||
           (text_starts(base, "jitted-") && text_ends(base, ".so"));
}

static bool has_module(const struct perf_entry *entry)
{
    return entry->module.size && !text_is(entry->module, "[unknown]");
}

static enum frame_kind kind_of(const struct perf_entry *entry)
{
    if (entry->is_inlined)
        return FRAME_INLINED;
    if (!has_module(entry))
        return FRAME_UNKNOWN;
    return is_kernel(entry->module) ? FRAME_KERNEL
           : is_jit(entry->module)  ? FRAME_JIT
                                    : FRAME_NATIVE;
}

bool perf_entry_is_unknown(const struct perf_entry *entry)
{
    return !entry->symbol.size || text_is(entry->symbol, "[unknown]");
}

/* Ljava/util/Map;::get, or with perf-map-agent's other settings, java.util.Map::get. */
static bool is_java(struct text symbol)
{
    struct text method = text_head(symbol, text_find(symbol, "->"));
    if (text_find_byte(method, ' ') != NOT_FOUND)
        return false;
    struct text type = text_head(method, text_find(method, "::"));
    if (text_first(type) == 'L' && text_contains(type, ";"))
        return true;
    /* Old agents cut long names before the semicolon. */
    if (text_first(type) == 'L' && text_contains(type, "/") && !text_contains(type, ":"))
        return true;
    return type.size < method.size && !text_contains(type, ":") && !text_ends(method, "operator") &&
           (text_contains(type, "/") || text_contains(type, "."));
}

static void spell_java(struct buffer *name, struct text method)
{
    method = text_head(method, text_find_byte(method, '('));
    if (text_contains(method, "/"))
        text_drop_prefix(&method, "L");
    buffer_add(name, method);
}

static void spell_symbol(struct reader *reader, struct buffer *name, const struct perf_entry *entry)
{
    if (!perf_entry_is_unknown(entry)) {
        if (!reader_demangle(reader, name, entry->symbol))
            buffer_set(name, symbol_without_arguments(entry->symbol));
        return;
    }
    symbol_name_unknown(name, has_module(entry) ? entry->module : TEXT(""));
    if (reader->options->perf.addresses) {
        name->size--;
        buffer_printf(name, " <%" PRIx64 ">]", entry->address);
    }
}

static bool is_marked(const struct perf_options *options, enum frame_kind kind)
{
    return (kind == FRAME_KERNEL && (options->mark_kernel || options->mark_all)) ||
           (kind == FRAME_JIT && (options->mark_jit || options->mark_all));
}

/* "file.c:12 (discriminator 2)", or "libc.so.6[2724a]" and "??:0" where perf found none. */
static void locate(struct frame_texts *frame, struct text source)
{
    source = text_head(source, text_find(source, " (discriminator "));
    size_t colon = text_find_last(source, ":");
    if (colon != NOT_FOUND && !text_starts(source, "??") &&
        number_parse_integer(text_after(source, colon + 1), &frame->line))
        frame->line_file = text_head(source, colon);
}

/* All of a frame but its name. */
static struct frame_texts describe(const struct perf_entry *entry, enum frame_kind kind)
{
    struct frame_texts frame = {.file = entry->file,
                                .first_line = entry->first_line,
                                .symbol = entry->mangled,
                                .line_file = entry->line_file,
                                .line = entry->line,
                                .address = entry->mapped_address,
                                .kind = kind,
                                .module = has_module(entry) ? entry->module : TEXT(""),
                                .build_id = entry->build_id,
                                .mapping = entry->mapping};
    locate(&frame, entry->source);
    if (perf_entry_is_unknown(entry))
        frame.traits = FUNCTION_IS_UNNAMED;
    else if (kind == FRAME_JIT || !entry->module.size)
        perf_locate_script(entry->symbol, &frame);
    /* Namesakes in one file can only be told apart by the parameters, which names leave out. */
    if (entry->first_line)
        frame.traits |= FUNCTION_HAS_OVERLOADS;
    return frame;
}

static void add_source_to_name(struct buffer *name, const struct perf_entry *entry)
{
    struct buffer bare = {0};
    for (struct text source = entry->source; source.size;) {
        buffer_add(&bare, text_take_until(&source, '['));
        text_take_until(&source, ']');
    }
    if (!entry->source.size && entry->line_file.size) {
        buffer_add(&bare, text_basename(entry->line_file));
        buffer_printf(&bare, ":%" PRId64, entry->line);
    }
    if (text_trim(buffer_text(&bare)).size) {
        buffer_add_byte(name, ':');
        buffer_add(name, text_trim(buffer_text(&bare)));
    }
    buffer_release(&bare);
}

static uint32_t intern(struct reader *reader, const struct perf_entry *entry, struct buffer *name,
                       enum frame_kind kind, bool is_marked)
{
    for (size_t i = 0; i < name->size; i++)
        if (name->at[i] == ';')
            name->at[i] = ':';
    struct frame_texts frame = describe(entry, kind);
    if (is_marked && !text_ends(buffer_text(name), frame_kind_suffix(kind)))
        buffer_add_string(name, frame_kind_suffix(kind));
    if (reader->options->perf.source_lines && (has_module(entry) || !perf_entry_is_unknown(entry)))
        add_source_to_name(name, entry);
    frame.name = buffer_text(name);
    name->size = 0;
    return profile_frame(reader->profile, &frame);
}

void perf_name_entry(struct reader *reader, const struct perf_entry *entry,
                     struct frame_list *frames)
{
    struct buffer name = {0};
    struct text inlined = {0};
    enum frame_kind kind = kind_of(entry);
    struct perf_entry managed = *entry;
    if (kind == FRAME_JIT && dotnet_spell_perf_symbol(&name, entry->symbol, &managed.module)) {
        entry = &managed;
    } else if ((kind == FRAME_JIT ||
                (!entry->module.size && !entry->is_inlined && text_first(entry->symbol) == 'L')) &&
               is_java(entry->symbol)) {
        inlined = text_after(entry->symbol, text_find(entry->symbol, "->"));
        spell_java(&name, text_head(entry->symbol, entry->symbol.size - inlined.size));
    } else {
        spell_symbol(reader, &name, entry);
    }
    uint32_t frame = intern(reader, entry, &name, kind, is_marked(&reader->options->perf, kind));
    ARRAY_PUSH(frames->ids, frame);
    while (text_drop_prefix(&inlined, "->")) {
        struct text method = text_head(inlined, text_find(inlined, "->"));
        inlined = text_after(inlined, method.size);
        spell_java(&name, method);
        frame = intern(reader, entry, &name, FRAME_INLINED, true);
        ARRAY_PUSH(frames->ids, frame);
    }
    buffer_release(&name);
}

static void add_id(struct buffer *name, char separator, int64_t id)
{
    buffer_add_byte(name, separator);
    if (id == UNKNOWN_PID)
        buffer_add_byte(name, '?');
    else
        number_format(name, id, 0);
}

uint32_t perf_root_node(struct reader *reader, struct text command, int64_t pid, int64_t tid)
{
    const struct perf_options *options = &reader->options->perf;
    if (options->no_comm || (!command.size && !options->pid && !options->tid))
        return ROOT_NODE;
    struct buffer name = {0};
    for (size_t i = 0; i < command.size; i++)
        buffer_add_byte(&name, (char)(command.at[i] == ' ' ? '_' : command.at[i]));
    if (options->pid || options->tid)
        add_id(&name, '-', pid);
    if (options->tid)
        add_id(&name, '/', tid);
    uint32_t frame = profile_group_frame(reader->profile, buffer_text(&name));
    buffer_release(&name);
    return profile_child(reader->profile, ROOT_NODE, frame);
}

uint32_t perf_thread(struct profile *profile, int64_t pid, int64_t tid, int64_t cpu,
                     struct text command, struct text process)
{
    if (tid != 0 || cpu < 0)
        return profile_thread(profile, pid, tid, command, process);
    struct buffer name = {0};
    command = text_head(command, text_find_byte(command, '/'));
    buffer_add(&name, command);
    buffer_printf(&name, "/%" PRId64, cpu);
    uint32_t thread =
        profile_thread(profile, pid, tid, buffer_text(&name), process.size ? process : command);
    buffer_release(&name);
    return thread;
}
