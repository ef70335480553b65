#include "formats/perf_data/naming.h"

#include "base/keyed.h"
#include "shapes/native.h"
#include "symbols/spelling.h"

#define NAMES_AN_ITEM 64

/* Its texts are the symbolizer's, so they are compared by where they lie. */
struct found_function {
    struct text symbol, file;
    uint32_t first_line;
    bool is_inlined;
    struct text demangled;
    struct frame_span frames; /* without a line; none until they are added */
};

struct found_line {
    struct text file;
    uint32_t line, function;
};

struct new_site {
    uint64_t first_use;
    uint32_t site, line_count;
};

struct module_names {
    struct perf_module *module;
    unsigned details_ahead;
    atomic_bool is_loading;
    ARRAY(struct new_site) new_sites;
    ARRAY(struct found_line) lines; /* of the new sites, one after another */
    ARRAY(struct found_function) functions;
    size_t demangled_count;
    struct index function_index;
    struct map renamings; /* by scope: see name_as_addr2line */
};

void naming_release(struct naming *naming)
{
    for (size_t i = 0; i < naming->by_module.count; i++) {
        struct module_names *names = naming->by_module.at[i];
        if (!names)
            continue;
        ARRAY_RELEASE(names->new_sites);
        ARRAY_RELEASE(names->lines);
        ARRAY_RELEASE(names->functions);
        index_release(&names->function_index);
        map_release(&names->renamings);
        free(names);
    }
    for (size_t i = 0; i < LARGEST_CREW; i++)
        arena_release(&naming->demangled[i]);
    ARRAY_RELEASE(naming->frames.ids);
    ARRAY_RELEASE(naming->spans);
    ARRAY_RELEASE(naming->by_module);
    ARRAY_RELEASE(naming->busy);
    ARRAY_RELEASE(naming->mangled);
    map_release(&naming->files);
}

static unsigned choose_details(const struct reader *reader, enum address_role role)
{
    const struct perf_options *options = &reader->options->perf;
    bool shows_inlined =
        !options->without_inlined &&
        (options->with_inlined || options->needs_inlined || role == ADDRESS_UNWOUND);
    return (options->source_lines ? CODE_SOURCE : native_details(reader)) |
           (shows_inlined ? CODE_INLINED : 0U);
}

static void load_module(void *argument)
{
    struct module_names *names = argument;
    names->is_loading = true;
    perf_module_load(names->module, names->details_ahead);
    names->is_loading = false;
}

static struct module_names *names_of(struct naming *naming, const struct site *site)
{
    ARRAY_EXTEND(naming->by_module, naming->modules->list.count);
    struct module_names **names = &naming->by_module.at[site->module];
    if (!*names) {
        *names = memory_new(1, sizeof **names);
        (*names)->module = naming->modules->list.at[site->module];
        (*names)->details_ahead = choose_details(naming->reader, site->role);
        if (perf_module_can_load((*names)->module))
            crew_offer(naming->crew, load_module, *names);
    }
    return *names;
}

void naming_look_ahead(struct naming *naming)
{
    for (; naming->noticed_count < naming->sites->list.count; naming->noticed_count++) {
        const struct site *site = &naming->sites->list.at[naming->noticed_count];
        struct module_names *names = names_of(naming, site);
        ARRAY_PUSH(names->new_sites,
                   (struct new_site){site->first_use, (uint32_t)naming->noticed_count, 0});
    }
}

static uint32_t intern_function(struct module_names *names, struct found_function function)
{
    uint64_t hash = hash_number((uintptr_t)function.symbol.at + function.first_line);
    struct index_probe probe = index_probe(&names->function_index, hash);
    for (uint32_t id; index_next(&probe, &id);) {
        const struct found_function *known = &names->functions.at[id];
        if (known->symbol.at == function.symbol.at && known->file.at == function.file.at &&
            known->first_line == function.first_line && known->is_inlined == function.is_inlined)
            return id;
    }
    index_insert(&probe, names->functions.count);
    ARRAY_PUSH(names->functions, function);
    return (uint32_t)names->functions.count - 1;
}

/*
 * perf script has its inlined frames from GNU addr2line. Where DWARF has no qualified name for the
 * innermost function, addr2line gives the symbol's, the first time that it meets that function.
 * If both start at one address, the function then keeps the symbol's name.
 */
static struct text name_as_addr2line(struct module_names *names, const struct code_place *place,
                                     size_t index)
{
    const struct code_frame *frame = &place->frames[index];
    uint32_t is_renamed = map_get(&names->renamings, frame->scope);
    if (is_renamed != NO_ID || index + 1 < place->count)
        return is_renamed == true ? place->symbol : frame->name;
    map_put(&names->renamings, frame->scope, frame->start == place->symbol_start);
    return place->symbol;
}

/*
 * A call lies just before its return address. But as in perf, that address chooses the symbol, and
 * after a call that never returns it may be the next function's: then nothing else is known.
 */
static struct code_place find_place(struct perf_module *module, const struct site *site,
                                    unsigned details)
{
    if (site->role != ADDRESS_OF_RETURN || !details || !module->binary)
        return perf_module_find(module, site->offset, details);
    struct text symbol = perf_module_find(module, site->offset, 0).symbol;
    struct code_place place = perf_module_find(module, site->offset - 1, details);
    return place.symbol.at == symbol.at ? place : (struct code_place){.symbol = symbol};
}

static void find_lines(const struct reader *reader, struct module_names *names,
                       const struct site *site)
{
    unsigned details = choose_details(reader, site->role);
    struct code_place place = find_place(names->module, site, details);
    if (!place.count) {
        uint32_t function = intern_function(names, (struct found_function){.symbol = place.symbol});
        ARRAY_PUSH(names->lines, (struct found_line){.function = function});
    }
    const struct perf_options *options = &reader->options->perf;
    bool has_dwarf_names =
        (details & CODE_INLINED) && site->role == ADDRESS_UNWOUND && !options->with_inlined;
    bool follows_addr2line = has_dwarf_names && !options->needs_inlined;
    for (size_t i = 0; i < place.count; i++) {
        const struct code_frame *frame = &place.frames[i];
        struct text symbol =
            i || (has_dwarf_names && !frame->is_unqualified) ? frame->name : place.symbol;
        if (follows_addr2line && frame->is_unqualified)
            symbol = name_as_addr2line(names, &place, i);
        const struct code_frame *declared = symbol.at == place.symbol.at ? place.frames : frame;
        uint32_t function = intern_function(
            names, (struct found_function){symbol, declared->declaring_file,
                                           frame_position(declared->first_line), i > 0});
        ARRAY_PUSH(names->lines,
                   (struct found_line){frame->file, frame_position(frame->line), function});
    }
}

static void search_module(void *context, size_t item, size_t member)
{
    (void)member;
    const struct naming *naming = context;
    struct module_names *names = naming->busy.at[item];
    ARRAY_SORT_BY_KEY(names->new_sites);
    for (size_t i = 0; i < names->new_sites.count; i++) {
        struct new_site *new = &names->new_sites.at[i];
        size_t before = names->lines.count;
        find_lines(naming->reader, names, &naming->sites->list.at[new->site]);
        new->line_count = (uint32_t)(names->lines.count - before);
    }
    if (names->module->binary)
        symbolizer_drop_pages(names->module->binary);
}

/* perf demangles a symbol before it prints it, and what it prints is then spelled for prof. */
static void demangle_some(void *context, size_t item, size_t member)
{
    struct naming *naming = context;
    struct buffer name = {0};
    size_t end = MIN((item + 1) * NAMES_AN_ITEM, naming->mangled.count);
    for (size_t i = item * NAMES_AN_ITEM; i < end; i++) {
        struct found_function *function = naming->mangled.at[i];
        name.size = 0;
        bool is_changed = !naming->reader->options->no_demangle &&
                          symbol_demangle(&name, function->symbol) == SYMBOL_DEMANGLED;
        function->demangled = is_changed
                                  ? arena_copy(&naming->demangled[member], buffer_text(&name))
                                  : function->symbol;
    }
    buffer_release(&name);
}

/* Otherwise all the frames of a function differ only in their lines. */
static bool spells_each_site(const struct reader *reader)
{
    const struct perf_options *options = &reader->options->perf;
    return options->addresses || options->source_lines || (reader->profile->keep & KEEP_ADDRESSES);
}

static struct perf_entry entry_for(const struct perf_module *module,
                                   const struct found_function *function)
{
    return (struct perf_entry){.symbol = function->demangled,
                               .module = module->path,
                               .is_inlined = function->is_inlined,
                               .file = function->file,
                               .first_line = function->first_line};
}

static void spell_frames(struct naming *naming, const struct module_names *names,
                         const struct site *site, const struct found_line *line)
{
    const struct found_function *function = &names->functions.at[line->function];
    struct module_segment segment = perf_module_segment(names->module, site->offset);
    struct perf_entry entry = entry_for(names->module, function);
    entry.address = site->offset;
    entry.line_file = line->file;
    entry.line = line->line;
    entry.mangled = function->symbol;
    entry.build_id = names->module->build_id;
    entry.mapping = segment.mapping;
    /* pprof looks up what is not marked as done, and expects a caller's address inside its call. */
    if (function->symbol.size && segment.mapping.limit)
        entry.mapping.flags = MODULE_HAS_FUNCTIONS;
    entry.mapped_address = site->offset - segment.bias - (site->role == ADDRESS_OF_RETURN);
    perf_name_entry(naming->reader, &entry, &naming->frames);
}

static uint32_t frame_on_line(struct naming *naming, uint32_t id, const struct found_line *line)
{
    struct profile *profile = naming->reader->profile;
    if (!line->file.size)
        return id;
    uint32_t *file = map_at(&naming->files, (uintptr_t)line->file.at);
    if (*file == NO_ID)
        *file = profile_string(profile, line->file);
    struct frame frame = profile->frames.at[id];
    frame.file = *file;
    frame.line = line->line;
    return profile_intern_frame(profile, frame);
}

static void spell_function(struct naming *naming, const struct perf_module *module,
                           struct found_function *function)
{
    struct perf_entry entry = entry_for(module, function);
    function->frames.first = (uint32_t)naming->frames.ids.count;
    perf_name_entry(naming->reader, &entry, &naming->frames);
    function->frames.count = (uint32_t)naming->frames.ids.count - function->frames.first;
}

static void add_frames(struct naming *naming, const struct module_names *names,
                       const struct site *site, const struct found_line *line)
{
    if (spells_each_site(naming->reader)) {
        spell_frames(naming, names, site, line);
        return;
    }
    struct frame_span plain = names->functions.at[line->function].frames;
    for (uint32_t i = plain.first; i < plain.first + plain.count; i++) {
        uint32_t frame = frame_on_line(naming, naming->frames.ids.at[i], line);
        ARRAY_PUSH(naming->frames.ids, frame);
    }
}

static void add_module(struct naming *naming, struct module_names *names)
{
    perf_module_tell(names->module);
    for (; names->demangled_count < names->functions.count; names->demangled_count++)
        if (!spells_each_site(naming->reader))
            spell_function(naming, names->module, &names->functions.at[names->demangled_count]);
    const struct found_line *line = names->lines.at;
    for (size_t i = 0; i < names->new_sites.count; i++) {
        struct new_site new = names->new_sites.at[i];
        uint32_t first = (uint32_t)naming->frames.ids.count;
        for (; new.line_count; new.line_count--)
            add_frames(naming, names, &naming->sites->list.at[new.site], line++);
        naming->spans.at[new.site] =
            (struct frame_span){first, (uint32_t)naming->frames.ids.count - first};
    }
    ARRAY_RELEASE(names->new_sites);
    ARRAY_RELEASE(names->lines);
}

static int compare_work(const void *a, const void *b, void *context)
{
    (void)context;
    const struct module_names *const *left = a;
    const struct module_names *const *right = b;
    return COMPARE((*right)->new_sites.count, (*left)->new_sites.count);
}

/* The largest first; but last those that are being loaded, for which a member would only wait. */
static void list_busy_modules(struct naming *naming)
{
    ARRAY(struct module_names *) loading = {0};
    naming->busy.count = 0;
    for (size_t i = 0; i < naming->by_module.count; i++) {
        struct module_names *names = naming->by_module.at[i];
        if (names && names->new_sites.count && names->is_loading)
            ARRAY_PUSH(loading, names);
        else if (names && names->new_sites.count)
            ARRAY_PUSH(naming->busy, names);
    }
    ARRAY_SORT(naming->busy, compare_work, NULL);
    for (size_t i = 0; i < loading.count; i++)
        ARRAY_PUSH(naming->busy, loading.at[i]);
    ARRAY_RELEASE(loading);
}

void naming_name_all(struct naming *naming)
{
    naming_look_ahead(naming);
    list_busy_modules(naming);
    crew_run(naming->crew, naming->busy.count, search_module, naming);

    naming->mangled.count = 0;
    for (size_t i = 0; i < naming->busy.count; i++) {
        struct module_names *names = naming->busy.at[i];
        for (size_t k = names->demangled_count; k < names->functions.count; k++)
            ARRAY_PUSH(naming->mangled, &names->functions.at[k]);
    }
    crew_run(naming->crew, (naming->mangled.count + NAMES_AN_ITEM - 1) / NAMES_AN_ITEM,
             demangle_some, naming);

    ARRAY_EXTEND(naming->spans, naming->sites->list.count);
    for (size_t i = 0; i < naming->by_module.count; i++)
        if (naming->by_module.at[i] && naming->by_module.at[i]->new_sites.count)
            add_module(naming, naming->by_module.at[i]);
    for (size_t i = 0; i < LARGEST_CREW && !spells_each_site(naming->reader); i++)
        arena_release(&naming->demangled[i]);
}
