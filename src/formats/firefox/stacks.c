/* From the stack, frame and function tables to the profile's nodes. */
#include "base/number.h"
#include "formats/firefox/process.h"
#include "parse/position.h"
#include "shapes/native.h"
#include "symbols/spelling.h"

#define LIBRARY_RESOURCE 1

struct resolver {
    struct reader *reader;
    const struct firefox_process *process;
    const struct firefox_tables *tables;
    const struct firefox_tables *string_owner;
    const struct firefox_libraries *libraries;
    struct buffer name;
};

/* What either spelling says of a frame. */
struct gecko_function {
    struct frame_texts texts;
    bool is_script;
    int64_t first_line;
};

static size_t look_up(const struct resolver *resolver, enum firefox_table table,
                      enum table_column column, size_t row)
{
    return table_index(&resolver->tables->tables[table], column, row);
}

static struct text string_at(const struct resolver *resolver, size_t index)
{
    const struct firefox_tables *owner = resolver->string_owner;
    return index < owner->strings.count ? owner->strings.at[index] : TEXT("");
}

static int64_t line_of(size_t index)
{
    return index == NOT_FOUND ? 0 : (int64_t)index;
}

/* "resource://loader.js -> resource://events.js" is the second, loaded by the first. */
static struct text innermost_url(struct text url)
{
    for (size_t arrow; (arrow = text_find(url, " -> ")) != NOT_FOUND;)
        url = text_after(url, arrow + strlen(" -> "));
    return url;
}

/* "draw (https://example.com/a.js:12:5)[3]", or the bare URL and line for a script's top level. */
static bool parse_script_location(struct text location, struct gecko_function *function)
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
    int64_t line;
    if (!position_take(&location, &line))
        return false;
    *function =
        (struct gecko_function){{.name = name, .file = innermost_url(location)}, true, line};
    return true;
}

static struct gecko_function read_gecko_frame(const struct resolver *resolver, size_t row)
{
    struct text location =
        string_at(resolver, look_up(resolver, FRAME_TABLE, COLUMN_LOCATION, row));
    struct gecko_function function = {.texts.name = location};
    uint64_t address;
    size_t library = text_find(location, " (in ");
    if (text_starts(location, "0x") && number_parse_hex(location, &address)) {
        function.texts.module = firefox_library_at(resolver->libraries, address);
    } else if (library != NOT_FOUND) { /* "Paint(int) (in libxul.so) + 24" */
        struct text rest = text_after(location, library + strlen(" (in "));
        function.texts.name = text_head(location, library);
        function.texts.module = text_take_until(&rest, ')');
    } else {
        parse_script_location(location, &function);
    }
    return function;
}

static struct text find_library(const struct resolver *resolver, size_t frame, size_t func)
{
    size_t resource = look_up(resolver, FUNC_TABLE, COLUMN_RESOURCE, func);
    size_t library = look_up(resolver, FRAME_TABLE, COLUMN_LIB, frame); /* from version 70 */
    if (library < resolver->libraries->list.count)
        return resolver->libraries->list.at[library].name;
    if (look_up(resolver, RESOURCE_TABLE, COLUMN_TYPE, resource) != LIBRARY_RESOURCE)
        return TEXT("");
    return string_at(resolver, look_up(resolver, RESOURCE_TABLE, COLUMN_NAME, resource));
}

static struct gecko_function read_processed_frame(const struct resolver *resolver, size_t row)
{
    size_t func = look_up(resolver, FRAME_TABLE, COLUMN_FUNC, row);
    size_t file = look_up(resolver, FUNC_TABLE, COLUMN_FILE_NAME, func);
    if (file == NOT_FOUND) /* from version 58 */
        file = table_index(&resolver->process->shared.tables[SOURCE_TABLE], COLUMN_SOURCE_FILE,
                           look_up(resolver, FUNC_TABLE, COLUMN_SOURCE, func));
    struct gecko_function function = {
        .texts.name = string_at(resolver, look_up(resolver, FUNC_TABLE, COLUMN_NAME, func)),
        .texts.file = innermost_url(string_at(resolver, file)),
        .texts.module = find_library(resolver, row, func),
        .is_script = look_up(resolver, FUNC_TABLE, COLUMN_IS_JS, func) == 1,
        .first_line = line_of(look_up(resolver, FUNC_TABLE, COLUMN_LINE_NUMBER, func)),
    };
    if (function.is_script && file == NOT_FOUND) /* before version 4, the name holds the place */
        parse_script_location(function.texts.name, &function);
    return function;
}

/* How a script ran was once a column, and is now a subcategory, or with samply a category. */
static enum frame_kind kind_of(const struct resolver *resolver, size_t row,
                               const struct gecko_function *function, struct firefox_place place)
{
    static const char *const compilers[] = {"JIT",       "Baseline", "Ion", "Maglev", "Turbofan",
                                            "Sparkplug", "DFG",      "FTL", NULL};
    struct text category = firefox_category_name(resolver->process, place);
    struct text subcategory = firefox_subcategory_name(resolver->process, place);
    struct text tier =
        string_at(resolver, look_up(resolver, FRAME_TABLE, COLUMN_IMPLEMENTATION, row));
    if (table_millionths(&resolver->tables->tables[FRAME_TABLE], COLUMN_INLINE_DEPTH, row) > 0)
        return FRAME_INLINED;
    if (text_is(category, "Kernel"))
        return FRAME_KERNEL;
    if (text_contains(tier, "interp") || text_contains(category, "Interpreter") ||
        text_contains(subcategory, "Interpreter") || text_contains(subcategory, "interpreter"))
        return FRAME_INTERPRETED;
    if (tier.size || text_starts(subcategory, "JIT") || text_is_any(category, compilers))
        return FRAME_JIT;
    return function->texts.module.size && !function->is_script ? FRAME_NATIVE : FRAME_UNKNOWN;
}

static struct firefox_place make_frame(struct resolver *resolver, size_t row)
{
    bool is_processed = resolver->tables->tables[FRAME_TABLE].columns[COLUMN_FUNC].count;
    struct gecko_function function =
        is_processed ? read_processed_frame(resolver, row) : read_gecko_frame(resolver, row);
    struct frame_texts *texts = &function.texts;
    struct firefox_place place = {
        .category = (uint32_t)MIN(look_up(resolver, FRAME_TABLE, COLUMN_CATEGORY, row), NO_ID),
        .subcategory =
            (uint32_t)MIN(look_up(resolver, FRAME_TABLE, COLUMN_SUBCATEGORY, row), NO_ID)};
    bool is_in_library =
        !function.is_script && texts->module.size && !text_starts(texts->name, "0x");
    if (is_in_library || resolver->reader->profile->keep & KEEP_SOURCE)
        texts->kind = kind_of(resolver, row, &function, place);
    texts->line = line_of(look_up(resolver, FRAME_TABLE, COLUMN_LINE, row));
    texts->line = texts->line ? texts->line : function.first_line;

    if (function.is_script) {
        resolver->name.size = 0;
        symbol_name_function(&resolver->name, texts->name, texts->file, function.first_line);
        texts->name = buffer_text(&resolver->name);
    }
    /* A label, or a name that a JIT gave, may end in parentheses that are no argument list. */
    bool is_symbol = is_in_library && texts->kind != FRAME_JIT && texts->kind != FRAME_INTERPRETED;
    place.id = is_symbol || !texts->name.size ? native_frame(resolver->reader, *texts)
                                              : profile_frame(resolver->reader->profile, texts);
    return place;
}

static size_t find_parent(const struct gecko_table *stacks, size_t row)
{
    size_t offset = table_index(stacks, COLUMN_PREFIX_OFFSET, row); /* from version 66 */
    if (offset == NOT_FOUND)
        return table_index(stacks, COLUMN_PREFIX, row);
    return !offset ? NOT_FOUND : offset <= row ? row - offset : row;
}

int firefox_resolve_stacks(struct reader *reader, const struct firefox_process *process,
                           struct firefox_tables *tables)
{
    const struct gecko_table *stacks = &tables->tables[STACK_TABLE];
    const struct numbers *columns = tables->tables[FRAME_TABLE].columns;
    if (tables->stacks.count || !stacks->columns[COLUMN_FRAME].count)
        return 0;
    struct resolver resolver = {
        .reader = reader,
        .process = process,
        .tables = tables,
        .string_owner = tables->strings.count ? tables : &process->shared,
        .libraries = tables->libraries.list.count ? &tables->libraries : &process->shared.libraries,
    };
    size_t frame_count = MAX(columns[COLUMN_FUNC].count, columns[COLUMN_LOCATION].count);
    struct firefox_place *frames = memory_new(frame_count, sizeof *frames);
    for (size_t i = 0; i < frame_count; i++)
        frames[i].id = NO_ID;

    int status = 0;
    for (size_t row = 0; row < stacks->columns[COLUMN_FRAME].count && status == 0; row++) {
        size_t frame = table_index(stacks, COLUMN_FRAME, row);
        size_t parent = find_parent(stacks, row);
        if (frame >= frame_count) {
            status = reader_fail(reader, "stack %zu names a frame that is not in the table", row);
        } else if (parent != NOT_FOUND && parent >= row) {
            status =
                reader_fail(reader, "stack %zu has a prefix that does not come before it", row);
        } else {
            if (frames[frame].id == NO_ID)
                frames[frame] = make_frame(&resolver, frame);
            struct firefox_place above = {ROOT_NODE, NO_ID, NO_ID};
            if (parent != NOT_FOUND)
                above = tables->stacks.at[parent];
            /* A frame without a category is in its caller's. */
            struct firefox_place place = frames[frame].category == NO_ID ? above : frames[frame];
            place.id = profile_child(reader->profile, above.id, frames[frame].id);
            ARRAY_PUSH(tables->stacks, place);
        }
    }
    free(frames);
    buffer_release(&resolver.name);
    return status;
}
