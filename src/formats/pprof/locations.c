#include "formats/pprof/locations.h"

#include "parse/protobuf.h"
#include "shapes/native.h"
#include "symbols/spelling.h"
#include "symbols/symbolizer.h"

#include <inttypes.h>

struct pprof_mapping {
    uint32_t path;
    bool is_kernel;
    struct text build_id;
    uint64_t start, offset; /* of the mapping, in memory and in the file */
    struct binary *binary;  /* NULL until a location needs it */
};

struct namer {
    struct tables *tables;
    struct profile *profile;
    struct locations *locations;
    struct pprof_mapping *modules; /* by the row of the mapping */
    struct function *functions;    /* by row */
    struct map names;              /* by the index of a string */
    struct map paths;              /* likewise */
    struct buffer name;
    struct symbolizer *symbolizer;
};

/* Many rows may name one long string, so each is spelled once. */
static uint32_t intern_string(struct namer *namer, uint64_t index, bool is_symbol)
{
    uint32_t *string = map_at(is_symbol ? &namer->names : &namer->paths, index);
    if (*string == NO_ID) {
        struct text text = tables_string(namer->tables, index);
        namer->name.size = 0;
        if (is_symbol && reader_demangle(namer->tables->reader, &namer->name, text))
            text = buffer_text(&namer->name);
        *string = profile_string(namer->profile, text);
    }
    return *string;
}

static void name_modules(struct namer *namer)
{
    struct tables *tables = namer->tables;
    namer->modules = memory_new(tables->mappings.rows.count, sizeof *namer->modules);
    for (size_t i = 0; i < tables->mappings.rows.count; i++) {
        struct record mapping = tables_record(tables, tables->mappings.rows.at[i]);
        uint32_t path = intern_string(namer, mapping.at[MAPPING_FILE], false);
        namer->modules[i] = (struct pprof_mapping){
            .path = path,
            .is_kernel = text_starts(profile_text(namer->profile, path), "[kernel."),
            .build_id = tables_string(tables, mapping.at[MAPPING_BUILD_ID]),
            .start = mapping.at[MAPPING_START],
            .offset = mapping.at[MAPPING_OFFSET],
        };
    }
}

static void name_functions(struct namer *namer)
{
    struct tables *tables = namer->tables;
    namer->functions = memory_new(tables->functions.rows.count, sizeof *namer->functions);
    for (size_t i = 0; i < tables->functions.rows.count; i++) {
        struct record function = tables_record(tables, tables->functions.rows.at[i]);
        uint64_t name =
            function.at[function.at[FUNCTION_NAME] ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME];
        namer->functions[i].name = intern_string(namer, name, !tables->is_ours);
        namer->functions[i].line = frame_position((int64_t)function.at[FUNCTION_START_LINE]);
        namer->functions[i].file = intern_string(namer, function.at[FUNCTION_FILE], false);
    }
}

static void add_frame(struct namer *namer, struct frame frame, struct function function)
{
    frame.function = profile_intern_function(namer->profile, function);
    uint32_t id = profile_intern_frame(namer->profile, frame);
    ARRAY_PUSH(namer->locations->frames, id);
}

/* For code that has no name, in a module that may have none either. */
static uint32_t name_address(struct namer *namer, uint32_t module, uint64_t address)
{
    namer->name.size = 0;
    if (module || !address)
        symbol_name_unknown(&namer->name, profile_text(namer->profile, module));
    else
        buffer_printf(&namer->name, "0x%" PRIx64, address);
    if (module && namer->tables->reader->options->perf.addresses) {
        namer->name.size--;
        buffer_printf(&namer->name, " <%" PRIx64 ">]", address);
    }
    return profile_string(namer->profile, buffer_text(&namer->name));
}

static int add_line(struct namer *namer, struct frame frame, struct text bytes, uint64_t address)
{
    struct tables *tables = namer->tables;
    struct record line = tables_record(tables, bytes);
    uint32_t row = table_find(&tables->functions, line.at[LINE_FUNCTION]);
    if (row == NO_ID && line.at[LINE_FUNCTION])
        return tables_refuse(tables, "a location names a function that is not listed");
    struct function function = row == NO_ID ? (struct function){0} : namer->functions[row];
    frame.line = frame_position((int64_t)line.at[LINE_NUMBER]);
    if (!function.name && !tables->is_ours && function.file) {
        namer->name.size = 0;
        symbol_name_function(&namer->name, TEXT(""), profile_text(namer->profile, function.file),
                             0);
        function.name = profile_string(namer->profile, buffer_text(&namer->name));
    } else if (!function.name && !tables->is_ours) {
        function.name = name_address(namer, namer->profile->modules.at[frame.module].path, address);
    }
    add_frame(namer, frame, function);
    return 0;
}

/* Without a build id, a binary of that path may be any other, unless the user points to it. */
static struct code_place find_code(struct namer *namer, struct pprof_mapping *module,
                                   uint64_t address)
{
    struct reader *reader = namer->tables->reader;
    struct text path = profile_text(namer->profile, module->path);
    if (!path.size || text_first(path) == '[' || address < module->start)
        return (struct code_place){0};
    if (!module->build_id.size && !reader->options->symfs) {
        reader_warn(reader, "some functions have no names, and their binaries no build id; "
                            "--symfs DIR looks them up in the binaries below DIR");
        return (struct code_place){0};
    }
    if (!module->binary)
        module->binary = symbolizer_binary(namer->symbolizer, path, module->build_id);
    /* A caller's address already lies inside its call instruction. */
    return symbolizer_find(module->binary, address - module->start + module->offset,
                           CODE_INLINED | (namer->profile->keep & KEEP_SOURCE ? CODE_SOURCE : 0));
}

static void add_code(struct namer *namer, struct code_place place, uint32_t module)
{
    for (size_t i = MIN(place.count, PPROF_MAX_LINES); i-- > 0;) {
        struct frame_texts texts = {
            .name = place.frames[i].name,
            .file = place.frames[i].file,
            .module = profile_text(namer->profile, module),
            .line = place.frames[i].line,
            .kind = i ? FRAME_INLINED : FRAME_NATIVE,
        };
        uint32_t frame = native_frame(namer->tables->reader, texts);
        ARRAY_PUSH(namer->locations->frames, frame);
    }
}

static int add_location(struct namer *namer, struct text bytes)
{
    struct tables *tables = namer->tables;
    struct record location = tables_record(tables, bytes);
    uint64_t address = location.at[LOCATION_ADDRESS];
    uint32_t mapping = table_find(&tables->mappings, location.at[LOCATION_MAPPING]);
    struct pprof_mapping no_module = {0};
    struct pprof_mapping *module = mapping == NO_ID ? &no_module : &namer->modules[mapping];
    struct frame frame = {
        .module = profile_intern_module(namer->profile, (struct module){.path = module->path}),
        .kind = FRAME_INLINED};

    size_t lines = 0;
    struct text line = {0};
    struct cursor fields = cursor_over(bytes);
    for (struct field field; protobuf_next(&fields, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        if (lines == PPROF_MAX_LINES)
            return reader_fail(tables->reader,
                               "a location has more inlined lines than the limit of 1,024");
        if (lines++ && add_line(namer, frame, line, address) != 0)
            return -1;
        line = field.bytes;
    }
    frame.kind = module->is_kernel ? FRAME_KERNEL : FRAME_UNKNOWN;
    if (lines)
        return add_line(namer, frame, line, address);
    struct code_place place = find_code(namer, module, address);
    add_code(namer, place, module->path);
    if (!place.count)
        add_frame(namer, frame,
                  (struct function){.name = name_address(namer, module->path, address)});
    return 0;
}

int locations_init(struct locations *locations, struct tables *tables)
{
    const struct message_list *table = &tables->locations;
    *locations = (struct locations){.first = memory_new(table->rows.count + 1, sizeof(size_t))};
    struct namer namer = {
        .tables = tables, .profile = tables->reader->profile, .locations = locations};
    namer.symbolizer = native_symbolizer(tables->reader);
    name_modules(&namer);
    name_functions(&namer);
    for (size_t i = 0; i < table->rows.count && add_location(&namer, table->rows.at[i]) == 0; i++)
        locations->first[i + 1] = locations->frames.count;

    symbolizer_free(namer.symbolizer);
    free(namer.modules);
    free(namer.functions);
    map_release(&namer.names);
    map_release(&namer.paths);
    buffer_release(&namer.name);
    return tables->reader->error->failed ? -1 : 0;
}

void locations_release(struct locations *locations)
{
    ARRAY_RELEASE(locations->frames);
    free(locations->first);
}
