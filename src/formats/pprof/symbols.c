#include "formats/pprof/symbols.h"

#include "base/limits.h"
#include "base/number.h"
#include "symbols/spelling.h"

#include <zlib.h>

/* Strings of the profile, or 0 until they are needed. Many rows may name one long string. */
struct name_spellings {
    uint32_t plain, demangled;
};

struct speller {
    struct tables *tables;
    struct profile *profile;
    struct name_spellings *spellings; /* by the index of a string */
    struct buffer name;
};

static uint32_t spell_plain(struct speller *speller, uint64_t index)
{
    struct text text = tables_string(speller->tables, index);
    if (text.size && !speller->spellings[index].plain)
        speller->spellings[index].plain = profile_string(speller->profile, text);
    return text.size ? speller->spellings[index].plain : 0;
}

static uint32_t spell_name(struct speller *speller, uint64_t index)
{
    struct text text = tables_string(speller->tables, index);
    if (!text.size || speller->tables->is_ours)
        return spell_plain(speller, index);
    uint32_t *name = &speller->spellings[index].demangled;
    speller->name.size = 0;
    if (!*name && reader_demangle(speller->tables->reader, &speller->name, text))
        *name = profile_string(speller->profile, buffer_text(&speller->name));
    else if (!*name)
        *name = spell_plain(speller, index);
    return *name;
}

static struct listed_mapping read_mapping(struct speller *speller, struct text bytes)
{
    struct tables *tables = speller->tables;
    struct varint_fields row = tables_record(tables, bytes);
    struct module module = {
        .path = spell_plain(speller, row.at[MAPPING_FILE]),
        .build_id = spell_plain(speller, row.at[MAPPING_BUILD_ID]),
        .mapping = {row.at[MAPPING_START], row.at[MAPPING_LIMIT], row.at[MAPPING_OFFSET]},
    };
    for (unsigned flag = 0; flag < MAPPING_FLAG_COUNT; flag++)
        module.mapping.flags |= (uint64_t)(row.at[MAPPING_HAS_FUNCTIONS + flag] != 0) << flag;
    struct text path = profile_text(speller->profile, module.path);
    return (struct listed_mapping){
        .module = profile_intern_module(speller->profile, module),
        .path = path,
        .build_id = profile_text(speller->profile, module.build_id),
        .place = module.mapping,
        .is_kernel = text_starts(path, "[kernel."),
    };
}

static struct function read_function(struct speller *speller, struct text bytes)
{
    struct tables *tables = speller->tables;
    struct profile *profile = speller->profile;
    struct varint_fields row = tables_record(tables, bytes);
    uint64_t name = row.at[row.at[FUNCTION_NAME] ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME];
    struct function function = {.name = spell_name(speller, name),
                                .line = frame_position((int64_t)row.at[FUNCTION_START_LINE])};
    if (profile->keep & KEEP_SOURCE || !function.name)
        function.file = spell_plain(speller, row.at[FUNCTION_FILE]);
    if (!function.name && function.file && !tables->is_ours) {
        speller->name.size = 0;
        symbol_name_function(&speller->name, TEXT(""), profile_text(profile, function.file), 0);
        function.name = profile_string(profile, buffer_text(&speller->name));
    }
    uint64_t symbol = row.at[FUNCTION_SYSTEM_NAME];
    if (!symbol && !tables->is_ours && located_symbol_traits(tables_string(tables, name)))
        symbol = name;
    function.traits = located_symbol_traits(tables_string(tables, symbol));
    if (profile->keep & KEEP_ADDRESSES)
        function.symbol = spell_plain(speller, symbol);
    return function;
}

static void read_extras(struct symbols *symbols, struct tables *tables,
                        const struct json *signature)
{
    struct profile *profile = tables->reader->profile;
    const struct json *all_extras = json_get(signature, "functions");
    if (!all_extras)
        return;
    uLong crc = 0;
    for (size_t i = 0; i < tables->functions.rows.count; i++) {
        struct text name = profile_text(profile, symbols->functions[i].row.function.name);
        crc = crc32(crc, (const Bytef *)name.at, (uInt)MIN(name.size, MAX_NAME_BYTES));
    }
    if (json_integer(json_get(signature, "names_crc"), -1) != (int64_t)crc) {
        if (profile->keep & KEEP_SOURCE)
            reader_warn(tables->reader, "another tool has renumbered the functions, so what "
                                        "prof's comment says of them is left out");
        return;
    }
    JSON_FOR_EACH (extras, all_extras) {
        uint64_t id;
        uint32_t row =
            number_parse_unsigned(extras->key, &id) ? table_find(&tables->functions, id) : NO_ID;
        if (row != NO_ID)
            located_read_extras(profile, &symbols->functions[row].row, extras);
    }
}

void symbols_init(struct symbols *symbols, struct tables *tables, const struct json *signature)
{
    size_t mapping_count = tables->mappings.rows.count;
    size_t function_count = tables->functions.rows.count;
    struct speller speller = {tables, tables->reader->profile,
                              memory_new(tables->strings.count, sizeof(struct name_spellings))};
    symbols->mappings = memory_new(mapping_count, sizeof *symbols->mappings);
    symbols->functions = memory_new(function_count, sizeof *symbols->functions);
    for (size_t i = 0; i < mapping_count; i++)
        symbols->mappings[i] = read_mapping(&speller, tables->mappings.rows.at[i]);
    for (size_t i = 0; i < function_count; i++)
        symbols->functions[i].row.function = read_function(&speller, tables->functions.rows.at[i]);
    read_extras(symbols, tables, signature);
    for (size_t i = 0; i < function_count; i++) {
        struct listed_function *listed = &symbols->functions[i];
        listed->id = listed->row.function.name || tables->is_ours
                         ? profile_intern_function(speller.profile, listed->row.function)
                         : NO_ID;
    }
    free(speller.spellings);
    buffer_release(&speller.name);
}

void symbols_release(struct symbols *symbols)
{
    free(symbols->mappings);
    free(symbols->functions);
}
