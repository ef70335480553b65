#include "shapes/located/functions.h"

#include "base/escape.h"
#include "symbols/spelling.h"

#include <inttypes.h>

static const struct {
    const char *key;
    unsigned trait;
} trait_keys[] = {
    {"group", FUNCTION_IS_GROUP},
    {"overloads", FUNCTION_HAS_OVERLOADS},
    {"unnamed", FUNCTION_IS_UNNAMED},
    {"anonymous", FUNCTION_IS_ANONYMOUS},
};

void located_name_bare(struct buffer *out, struct text module, uint64_t address)
{
    if (module.size || !address)
        symbol_name_unknown(out, module);
    else
        buffer_printf(out, "0x%" PRIx64, address);
}

unsigned located_symbol_traits(struct text symbol)
{
    if (text_starts(symbol, "__")) /* Mach-O adds an underscore */
        symbol = text_after(symbol, 1);
    bool is_mangled =
        text_starts(symbol, "_Z") || text_starts(symbol, "_R") || text_starts(symbol, "?");
    return is_mangled ? FUNCTION_HAS_OVERLOADS : 0;
}

uint32_t located_start_line(const struct profile *profile, uint32_t frame)
{
    return profile->frames.at[frame].file ? 0 : profile_function_of(profile, frame)->line;
}

void located_add_extras(struct object *out, const struct profile *profile, uint32_t frame)
{
    const struct function *function = profile_function_of(profile, frame);
    if (profile->frames.at[frame].file)
        escape_json(object_key(out, TEXT("declared_in")), profile_text(profile, function->file));
    if (function->line != located_start_line(profile, frame))
        object_add_integer(out, "first_line", function->line);
    if (function->column)
        object_add_integer(out, "first_col", function->column);
    unsigned traits =
        function->traits & ~located_symbol_traits(profile_text(profile, function->symbol));
    /* Namesakes are only ever told apart by their first lines. */
    if (!function->line)
        traits &= ~(unsigned)FUNCTION_HAS_OVERLOADS;
    for (size_t i = 0; i < COUNT_OF(trait_keys); i++)
        if (traits & trait_keys[i].trait)
            object_add_flag(out, trait_keys[i].key, true);
}

void located_read_extras(struct profile *profile, struct located_function *row,
                         const struct json *extras)
{
    struct function *function = &row->function;
    const struct json *declared_in = json_get(extras, "declared_in");
    if (declared_in) {
        row->line_file = function->file;
        function->file = profile_string(profile, json_text(declared_in));
    }
    function->line = frame_position(json_integer(json_get(extras, "first_line"), function->line));
    function->column = frame_position(json_integer(json_get(extras, "first_col"), 0));
    for (size_t i = 0; i < COUNT_OF(trait_keys); i++)
        if (json_is_true(json_get(extras, trait_keys[i].key)))
            function->traits |= trait_keys[i].trait;
}
