#include "formats/pprof/locations.h"

#include "formats/pprof/prune.h"
#include "formats/pprof/symbols.h"
#include "parse/protobuf.h"
#include "shapes/located/chains.h"
#include "shapes/native.h"
#include "symbols/symbolizer.h"

#include <inttypes.h>

struct line {
    const struct listed_function *function; /* or NULL */
    uint32_t number, column;
};

struct namer {
    struct tables *tables;
    struct profile *profile;
    struct locations *locations;
    struct symbols symbols;
    struct pruner pruner;
    struct symbolizer *symbolizer; /* NULL until a location needs it */
    struct buffer name;
    /* Of the location at hand. */
    struct listed_mapping *mapping, no_mapping;
    uint64_t address;
    ARRAY(struct line) lines;
    size_t dropped_end; /* in the frames: after the outermost that drop_frames matches; or 0 */
};

static void add_frame(struct namer *namer, uint32_t frame, bool may_be_dropped)
{
    ARRAY_PUSH(namer->locations->frames, frame);
    if (may_be_dropped &&
        pruner_drops(&namer->pruner, profile_function_of(namer->profile, frame)->name))
        namer->dropped_end = namer->locations->frames.count;
}

static uint32_t unnamed_function(struct namer *namer)
{
    namer->name.size = 0;
    located_name_bare(&namer->name, namer->mapping->path, namer->address);
    if (namer->mapping->path.size && namer->tables->reader->options->perf.addresses) {
        namer->name.size--;
        buffer_printf(&namer->name, " <%" PRIx64 ">]", namer->address);
    }
    struct function function = {.name = profile_string(namer->profile, buffer_text(&namer->name)),
                                .traits = FUNCTION_IS_UNNAMED};
    return profile_intern_function(namer->profile, function);
}

static void add_line(struct namer *namer, struct line line, bool is_inlined)
{
    const struct listed_mapping *mapping = namer->mapping;
    bool is_named = line.function && line.function->id != NO_ID;
    struct frame frame = {
        .function = is_named ? line.function->id : unnamed_function(namer),
        .module = mapping->module,
        .file = is_named ? line.function->row.line_file : 0,
        .line = line.number,
        .column = line.column,
        .kind = mapping->is_kernel ? FRAME_KERNEL : FRAME_UNKNOWN,
        .address = profile_rebase(namer->profile, mapping->module,
                                  mapping->module ? mapping->place.start : 0, namer->address),
    };
    if (is_inlined)
        frame.kind = FRAME_INLINED;
    /* prof has already dropped what had a name when it wrote the file. */
    add_frame(namer, profile_intern_frame(namer->profile, frame),
              is_named && !namer->tables->is_ours);
}

/*
 * Without a build id, a binary of that path may be any other, unless the user points to it. The
 * names in prof's own files are final, unless the user asks in the same way.
 */
static bool may_look_up(struct namer *namer)
{
    const struct listed_mapping *mapping = namer->mapping;
    struct reader *reader = namer->tables->reader;
    if (!mapping->path.size || text_first(mapping->path) == '[' ||
        namer->address < mapping->place.start)
        return false;
    if (namer->tables->is_ours)
        return reader->options->symfs && namer->address &&
               (mapping->place.limit || !(mapping->place.flags & MODULE_HAS_FUNCTIONS));
    if (mapping->build_id.size || reader->options->symfs)
        return true;
    reader_warn(reader, "some functions have no names, and their binaries no build id; "
                        "--symfs DIR looks them up in the binaries below DIR");
    return false;
}

/* A caller's address already lies inside its call instruction. */
static struct code_place find_code(struct namer *namer)
{
    struct listed_mapping *mapping = namer->mapping;
    const struct module_mapping *place = &mapping->place;
    unsigned details = CODE_INLINED | native_details(namer->tables->reader);
    if (!namer->symbolizer)
        namer->symbolizer = native_symbolizer(namer->tables->reader);
    if (!mapping->binary)
        mapping->binary = symbolizer_binary(namer->symbolizer, mapping->path, mapping->build_id);
    /* Producers that know only the linker's addresses make up a mapping of all memory, or of none.
     */
    if (!place->start && !place->offset && (!place->limit || place->limit == UINT64_MAX))
        return symbolizer_find_address(mapping->binary, namer->address, details);
    return symbolizer_find(mapping->binary, namer->address - place->start + place->offset, details);
}

/* Names the location from its binary, and says whether it could. */
static bool add_code(struct namer *namer)
{
    const struct listed_mapping *mapping = namer->mapping;
    struct code_place place = may_look_up(namer) ? find_code(namer) : (struct code_place){0};
    for (size_t i = MIN(place.count, MAX_LOCATION_LINES); i-- > 0;) {
        struct frame_texts texts = {
            .name = place.frames[i].name,
            .address = namer->address,
            .kind = i ? FRAME_INLINED : FRAME_NATIVE,
            .module = mapping->path,
            .build_id = mapping->build_id,
            .mapping = mapping->place,
        };
        native_locate(&texts, &place.frames[i]);
        add_frame(namer, native_frame(namer->tables->reader, texts), true);
    }
    return place.count > 0;
}

static int decode_line(struct namer *namer, struct text bytes)
{
    struct tables *tables = namer->tables;
    uint64_t values[LINE_COLUMN + 1];
    if (namer->lines.count == MAX_LOCATION_LINES)
        return reader_fail(tables->reader,
                           "a location has more inlined lines than the limit of 1,024");
    if (!protobuf_unpack_values(bytes, values, COUNT_OF(values)))
        return tables_refuse(tables, "a record is malformed");
    uint32_t row = table_find(&tables->functions, values[LINE_FUNCTION]);
    if (row == NO_ID && values[LINE_FUNCTION])
        return tables_refuse(tables, "a location names a function that is not listed");
    ARRAY_PUSH(namer->lines, (struct line){row == NO_ID ? NULL : &namer->symbols.functions[row],
                                           frame_position((int64_t)values[LINE_NUMBER]),
                                           frame_position((int64_t)values[LINE_COLUMN])});
    return 0;
}

static int decode_location(struct namer *namer, struct text bytes)
{
    uint64_t mapping_id = 0;
    namer->address = namer->lines.count = namer->dropped_end = 0;
    struct cursor fields = cursor_over(bytes);
    for (struct field field; protobuf_next(&fields, &field);) {
        if (field.number == LOCATION_MAPPING)
            mapping_id = field.value;
        else if (field.number == LOCATION_ADDRESS)
            namer->address = field.value;
        else if (field.number == LOCATION_LINE && decode_line(namer, field.bytes) != 0)
            return -1;
    }
    uint32_t row = table_find(&namer->tables->mappings, mapping_id);
    namer->mapping = row == NO_ID ? &namer->no_mapping : &namer->symbols.mappings[row];
    return fields.failed ? tables_refuse(namer->tables, "a record is malformed") : 0;
}

static struct listed_location add_location(struct namer *namer)
{
    if (!namer->lines.count)
        ARRAY_PUSH(namer->lines, (struct line){0});
    const struct listed_function *function = namer->lines.at[0].function;
    bool is_unnamed = namer->lines.count == 1 &&
                      (!function || function->row.function.traits & FUNCTION_IS_UNNAMED);
    size_t first = namer->locations->frames.count;
    if (!is_unnamed || !add_code(namer))
        for (size_t i = 0; i < namer->lines.count; i++)
            add_line(namer, namer->lines.at[i], i + 1 < namer->lines.count);

    size_t end = namer->locations->frames.count;
    if (!namer->dropped_end)
        return (struct listed_location){first, (uint32_t)(end - first), PRUNE_NOTHING};
    namer->locations->has_pruning = true;
    if (namer->dropped_end == end)
        return (struct listed_location){first, (uint32_t)(end - first), PRUNE_ITSELF};
    return (struct listed_location){namer->dropped_end, (uint32_t)(end - namer->dropped_end),
                                    PRUNE_CALLEES};
}

int locations_init(struct locations *locations, struct tables *tables, const struct json *signature)
{
    const struct message_list *table = &tables->locations;
    struct reader *reader = tables->reader;
    *locations = (struct locations){.list = memory_new(table->rows.count, sizeof *locations->list)};
    struct namer namer = {.tables = tables, .profile = reader->profile, .locations = locations};
    symbols_init(&namer.symbols, tables, signature);
    if (!tables->is_ours || reader->options->symfs)
        pruner_init(&namer.pruner, reader,
                    tables_string(tables, tables->scalars.at[PROFILE_DROP_FRAMES]),
                    tables_string(tables, tables->scalars.at[PROFILE_KEEP_FRAMES]));
    for (size_t i = 0; i < table->rows.count && decode_location(&namer, table->rows.at[i]) == 0;
         i++)
        locations->list[i] = add_location(&namer);

    if (namer.symbolizer)
        symbolizer_free(namer.symbolizer);
    symbols_release(&namer.symbols);
    pruner_release(&namer.pruner);
    buffer_release(&namer.name);
    ARRAY_RELEASE(namer.lines);
    return reader->error->failed ? -1 : 0;
}

void locations_release(struct locations *locations)
{
    ARRAY_RELEASE(locations->frames);
    free(locations->list);
}

/* Matches at the root of a stack stay, so that no stack is dropped whole. */
size_t locations_count_pruned(const struct locations *locations, const uint32_t *rows, size_t count)
{
    bool has_passed_root = false;
    for (size_t i = count; locations->has_pruning && i-- > 0;) {
        enum pruning pruning = locations->list[rows[i]].pruning;
        if (pruning == PRUNE_NOTHING)
            has_passed_root = true;
        else if (has_passed_root)
            return pruning == PRUNE_ITSELF ? i + 1 : i;
    }
    return 0;
}
