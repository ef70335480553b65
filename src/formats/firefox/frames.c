#include "formats/firefox/frames.h"

#include "base/number.h"
#include "shapes/native.h"
#include "shapes/script.h"

#define LIBRARY_RESOURCE 1

/* Of the column `flags`, which frames have from version 71 and functions from version 75. */
enum {
    FRAME_IS_INLINED = 1,
    FRAME_HAS_ADDRESS = 2,
    FRAME_HAS_CATEGORY = 4,
    FUNC_IS_SCRIPT = 1,
    FUNC_HAS_RESOURCE = 4,
    FUNC_HAS_SOURCE = 8,
    HAS_LINE = 16,
    HAS_COLUMN = 32,
    HAS_ORIGINAL = 64,
};

struct resolver {
    const struct firefox_process *process;
    const struct firefox_tables *tables;
    const struct firefox_tables *string_owner;
    const struct firefox_libraries *libraries;
};

/* What either spelling says of a frame. */
struct gecko_frame {
    struct frame_texts texts;
    bool is_script;
};

/* In a table with flags, an absent value is 0 rather than null, and its row lacks its flag. */
static size_t look_up(const struct resolver *resolver, enum firefox_table table,
                      enum table_column column, size_t row)
{
    static const uint8_t needed_flags[COLUMN_COUNT] = {
        [COLUMN_ADDRESS] = FRAME_HAS_ADDRESS,
        [COLUMN_LIB] = FRAME_HAS_ADDRESS,
        [COLUMN_CATEGORY] = FRAME_HAS_CATEGORY,
        [COLUMN_SUBCATEGORY] = FRAME_HAS_CATEGORY,
        [COLUMN_RESOURCE] = FUNC_HAS_RESOURCE,
        [COLUMN_SOURCE] = FUNC_HAS_SOURCE,
        [COLUMN_LINE] = HAS_LINE,
        [COLUMN_LINE_NUMBER] = HAS_LINE,
        [COLUMN_COLUMN] = HAS_COLUMN,
        [COLUMN_COLUMN_NUMBER] = HAS_COLUMN,
        [COLUMN_ORIGINAL] = HAS_ORIGINAL,
    };
    const struct gecko_table *values = &resolver->tables->tables[table];
    size_t flags = table_index(values, COLUMN_FLAGS, row);
    if (flags != NOT_FOUND && (flags & needed_flags[column]) != needed_flags[column])
        return NOT_FOUND;
    return table_index(values, column, row);
}

/* A line, a column or an address: 0 where there is none. */
static int64_t look_up_number(const struct resolver *resolver, enum firefox_table table,
                              enum table_column column, size_t row)
{
    if (look_up(resolver, table, column, row) == NOT_FOUND)
        return 0;
    return table_millionths(&resolver->tables->tables[table], column, row) / TABLE_ONE;
}

/* What a flag now says had a column of its own before. */
static bool has_flag(const struct resolver *resolver, enum firefox_table table, size_t row,
                     size_t flag, enum table_column older)
{
    size_t flags = look_up(resolver, table, COLUMN_FLAGS, row);
    return flags == NOT_FOUND ? look_up_number(resolver, table, older, row) > 0 : flags & flag;
}

static struct text string_at(const struct resolver *resolver, size_t index)
{
    const struct firefox_tables *owner = resolver->string_owner;
    return index < owner->strings.count ? owner->strings.at[index] : TEXT("");
}

/* "resource://loader.js -> resource://events.js" is the second, loaded by the first. */
static struct text innermost_url(struct text url)
{
    for (size_t arrow; (arrow = text_find(url, " -> ")) != NOT_FOUND;)
        url = text_after(url, arrow + strlen(" -> "));
    return url;
}

/* "draw (https://example.com/a.js:12:5)[3]", or the bare URL and line for a script's top level. */
static bool parse_script_location(struct text location, struct gecko_frame *frame)
{
    if (text_last(location) == ']')
        location = text_head(location, text_find_last(location, "["));
    struct text name = TEXT("");
    size_t opening = text_find_last(location, " (");
    if (opening != NOT_FOUND && text_drop_suffix(&location, ")")) {
        name = text_head(location, opening);
        location = text_after(location, opening + strlen(" ("));
    } else {
        /* A label may end in a URL with a port. */
        struct text first_word = text_head(location, text_find_byte(location, ' '));
        if (first_word.size < location.size &&
            (!text_contains(first_word, ":") || text_contains(first_word, "::")))
            return false;
    }
    if (!script_take_position(&location, &frame->texts.first_line, &frame->texts.first_column))
        return false;
    frame->texts.name = name;
    frame->texts.file = innermost_url(location);
    frame->is_script = true;
    return true;
}

static struct gecko_frame read_gecko_frame(const struct resolver *resolver, size_t row)
{
    struct text location =
        string_at(resolver, look_up(resolver, FRAME_TABLE, COLUMN_LOCATION, row));
    struct gecko_frame frame = {.texts.name = location};
    uint64_t address;
    size_t in_library = text_find(location, " (in ");
    if (text_starts(location, "0x") && number_parse_hex(location, &address)) {
        struct firefox_library library = firefox_library_at(resolver->libraries, address);
        frame.texts.address = address;
        frame.texts.module = library.name;
        frame.texts.build_id = library.build_id;
        frame.texts.mapping = library.mapping;
    } else if (in_library != NOT_FOUND) { /* "Paint(int) (in libxul.so) + 24" */
        struct text rest = text_after(location, in_library + strlen(" (in "));
        frame.texts.name = text_head(location, in_library);
        frame.texts.module = text_take_until(&rest, ')');
    } else {
        parse_script_location(location, &frame);
    }
    return frame;
}

/* A processed profile's addresses count from the start of their library. */
static void read_library(const struct resolver *resolver, size_t row, size_t func,
                         struct frame_texts *texts)
{
    size_t resource = look_up(resolver, FUNC_TABLE, COLUMN_RESOURCE, func);
    size_t library = look_up(resolver, FRAME_TABLE, COLUMN_LIB, row); /* from version 70 */
    if (library < resolver->libraries->list.count) {
        texts->module = resolver->libraries->list.at[library].name;
    } else if (look_up(resolver, RESOURCE_TABLE, COLUMN_TYPE, resource) == LIBRARY_RESOURCE) {
        texts->module =
            string_at(resolver, look_up(resolver, RESOURCE_TABLE, COLUMN_NAME, resource));
        library = look_up(resolver, RESOURCE_TABLE, COLUMN_LIB, resource);
    }
    if (library < resolver->libraries->list.count) {
        texts->build_id = resolver->libraries->list.at[library].build_id;
        texts->address = (uint64_t)look_up_number(resolver, FRAME_TABLE, COLUMN_ADDRESS, row);
    }
}

/* The file that a row's `source` names, from version 58. */
static struct text source_of(const struct resolver *resolver, enum firefox_table table, size_t row)
{
    size_t source = look_up(resolver, table, COLUMN_SOURCE, row);
    const struct gecko_table *sources = &resolver->process->shared.tables[SOURCE_TABLE];
    return innermost_url(string_at(resolver, table_index(sources, COLUMN_SOURCE_FILE, source)));
}

/* From version 64, the profiler saves what it has looked up in source maps. */
static void use_originals(const struct resolver *resolver, size_t row, size_t func,
                          struct frame_texts *texts)
{
    size_t declared = look_up(resolver, FUNC_TABLE, COLUMN_ORIGINAL, func);
    size_t ran = look_up(resolver, FRAME_TABLE, COLUMN_ORIGINAL, row);
    if (declared != NOT_FOUND) {
        texts->line_file = texts->line ? texts->file : TEXT("");
        texts->file = source_of(resolver, ORIGINAL_TABLE, declared);
        texts->first_line = look_up_number(resolver, ORIGINAL_TABLE, COLUMN_LINE, declared);
        texts->first_column = look_up_number(resolver, ORIGINAL_TABLE, COLUMN_COLUMN, declared);
    }
    if (ran != NOT_FOUND) {
        texts->line_file = source_of(resolver, ORIGINAL_TABLE, ran);
        texts->line = look_up_number(resolver, ORIGINAL_TABLE, COLUMN_LINE, ran);
        texts->column = look_up_number(resolver, ORIGINAL_TABLE, COLUMN_COLUMN, ran);
    }
}

static struct gecko_frame read_processed_frame(const struct resolver *resolver, size_t row,
                                               size_t func)
{
    size_t file = look_up(resolver, FUNC_TABLE, COLUMN_FILE_NAME, func);
    struct gecko_frame frame = {
        .texts.name = string_at(resolver, look_up(resolver, FUNC_TABLE, COLUMN_NAME, func)),
        .texts.file = file == NOT_FOUND ? source_of(resolver, FUNC_TABLE, func)
                                        : innermost_url(string_at(resolver, file)),
        .texts.first_line = look_up_number(resolver, FUNC_TABLE, COLUMN_LINE_NUMBER, func),
        .texts.first_column = look_up_number(resolver, FUNC_TABLE, COLUMN_COLUMN_NUMBER, func),
        .is_script = has_flag(resolver, FUNC_TABLE, func, FUNC_IS_SCRIPT, COLUMN_IS_JS),
    };
    /* Before version 4, the name holds the place. */
    if (frame.is_script && !frame.texts.file.size)
        parse_script_location(frame.texts.name, &frame);
    read_library(resolver, row, func, &frame.texts);
    return frame;
}

/* How a script ran was once a column, and is now a subcategory, or with samply a category. */
static enum frame_kind kind_of(const struct resolver *resolver, size_t row,
                               const struct gecko_frame *frame, struct firefox_place place)
{
    static const char *const compilers[] = {"JIT",       "Baseline", "Ion", "Maglev", "Turbofan",
                                            "Sparkplug", "DFG",      "FTL", NULL};
    struct text category = firefox_category_name(resolver->process, place);
    struct text subcategory = firefox_subcategory_name(resolver->process, place);
    struct text tier =
        string_at(resolver, look_up(resolver, FRAME_TABLE, COLUMN_IMPLEMENTATION, row));
    if (has_flag(resolver, FRAME_TABLE, row, FRAME_IS_INLINED, COLUMN_INLINE_DEPTH))
        return FRAME_INLINED;
    if (text_is(category, "Kernel"))
        return FRAME_KERNEL;
    if (text_contains(tier, "interp") || text_contains(category, "Interpreter") ||
        text_contains(subcategory, "Interpreter") || text_contains(subcategory, "interpreter"))
        return FRAME_INTERPRETED;
    if (tier.size || text_starts(subcategory, "JIT") || text_is_any(category, compilers))
        return FRAME_JIT;
    return frame->texts.module.size && !frame->is_script ? FRAME_NATIVE : FRAME_UNKNOWN;
}

static uint32_t intern_frame(struct reader *reader, struct gecko_frame frame)
{
    struct frame_texts texts = frame.texts;
    if (frame.is_script)
        return script_frame(reader->profile, texts);
    if (text_starts(texts.name, "0x")) {
        texts.traits = FUNCTION_IS_UNNAMED;
        return profile_frame(reader->profile, &texts);
    }
    /* A label, or a name that a JIT gave, may end in parentheses that are no argument list. */
    bool is_symbol =
        texts.module.size && texts.kind != FRAME_JIT && texts.kind != FRAME_INTERPRETED;
    return is_symbol || !texts.name.size ? native_frame(reader, texts)
                                         : profile_frame(reader->profile, &texts);
}

struct firefox_place firefox_read_frame(struct reader *reader,
                                        const struct firefox_process *process,
                                        const struct firefox_tables *tables, size_t row)
{
    struct resolver resolver = {
        .process = process,
        .tables = tables,
        .string_owner = tables->strings.count ? tables : &process->shared,
        .libraries = tables->libraries.list.count ? &tables->libraries : &process->shared.libraries,
    };
    struct firefox_place place = {
        .category = (uint32_t)MIN(look_up(&resolver, FRAME_TABLE, COLUMN_CATEGORY, row), NO_ID),
        .subcategory =
            (uint32_t)MIN(look_up(&resolver, FRAME_TABLE, COLUMN_SUBCATEGORY, row), NO_ID)};
    size_t func = look_up(&resolver, FRAME_TABLE, COLUMN_FUNC, row);
    struct gecko_frame frame = tables->tables[FRAME_TABLE].columns[COLUMN_FUNC].count
                                   ? read_processed_frame(&resolver, row, func)
                                   : read_gecko_frame(&resolver, row);
    frame.texts.line = look_up_number(&resolver, FRAME_TABLE, COLUMN_LINE, row);
    frame.texts.column = look_up_number(&resolver, FRAME_TABLE, COLUMN_COLUMN, row);
    use_originals(&resolver, row, func, &frame.texts);
    if (frame.texts.module.size || (reader->profile->keep & KEEP_SOURCE))
        frame.texts.kind = kind_of(&resolver, row, &frame, place);
    place.id = intern_frame(reader, frame);
    return place;
}
