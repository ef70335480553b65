/*
 * A source map knows tokens, not functions. Engines place a function at its parameters, where the
 * map has no name, or the name of a parameter. So the name is read from the source's text where the
 * map has that, and otherwise taken from the token that the bundled name must have been.
 */
#include "symbols/source_map_functions.h"

#include "symbols/script_syntax.h"

#define MAX_SEGMENTS_TO_CLASS 4096
#define MAX_MINIFIED_NAME 2

static bool is_script(struct text path)
{
    static const char *const endings[] = {".js",  ".mjs", ".cjs", ".jsx", ".ts",
                                          ".mts", ".cts", ".tsx", NULL};
    return text_is_any(text_after(path, text_find_last(path, ".")), endings);
}

/* The segment before this one on its line, or NULL. */
static const struct map_segment *previous(const struct source_map *map,
                                          const struct map_segment *segment)
{
    return segment->column ? source_map_find(map, segment->line, segment->column - 1) : NULL;
}

/*
 * The token of a name that is `size` long, for parameters at `column`. Between them may stand
 * " = " or less, and the word "function".
 */
static const struct map_segment *find_name_token(const struct source_map *map,
                                                 const struct map_segment *segment, uint32_t column,
                                                 size_t size)
{
    if (segment->column == column)
        segment = previous(map, segment);
    if (!segment)
        return NULL;
    size_t distance = column - segment->column;
    bool may_be_keyword = !segment->name || text_is(pool_text(&map->names, segment->name), "async");
    if (distance != size && may_be_keyword && distance >= strlen("function") &&
        distance <= strlen("async function* ")) {
        column = segment->column;
        segment = previous(map, segment);
        distance = segment ? column - segment->column : 0;
    }
    return distance >= size && distance <= size + strlen(" = ") ? segment : NULL;
}

/* Engines name a constructor after its class, which is the last one that began before it. */
static struct text find_class(struct source_map *map, const struct map_segment *segment)
{
    struct text content = map->sources.at[segment->source].content;
    size_t count = MIN((size_t)(segment - map->segments.at) + 1, MAX_SEGMENTS_TO_CLASS);
    for (size_t i = 0; i < count && segment[-(ptrdiff_t)i].source == segment->source; i++) {
        size_t offset = source_map_offset(map, segment - i);
        struct text name = offset == NOT_FOUND ? TEXT("") : script_read_class(content, offset);
        if (name.size)
            return name;
    }
    return TEXT("");
}

static struct function_head read_head(struct source_map *map, const struct map_segment *segment,
                                      struct original_function *original)
{
    struct text content = map->sources.at[segment->source].content;
    size_t offset = source_map_offset(map, segment);
    if (offset == NOT_FOUND)
        return (struct function_head){0};
    struct function_head head = script_read_head(content, offset);
    struct text class_name = script_read_class(content, offset);
    if (!head.is_function)
        return (struct function_head){.is_function = class_name.size, .name = class_name};
    if (text_is(head.name, "constructor"))
        head.name = find_class(map, segment);
    struct text between =
        text_between(content.at + MIN(offset, head.offset), content.at + MAX(offset, head.offset));
    if (text_find_byte(between, '\n') == NOT_FOUND)
        original->column += (uint32_t)(head.offset - offset);
    return head;
}

/* As V8 spells it: "Cart.add" for "Cart.prototype.add", and "get total" for a getter. */
static void set_name(struct buffer *out, struct text name, struct text bundled)
{
    bool is_accessor = text_starts(bundled, "get ") || text_starts(bundled, "set ");
    buffer_set(out, text_head(bundled, is_accessor ? strlen("get ") : 0));
    text_drop_prefix(&name, "this.");
    size_t prototype = text_find(name, ".prototype.");
    buffer_add(out, text_head(name, prototype));
    if (prototype != NOT_FOUND)
        buffer_add(out, text_after(name, prototype + strlen(".prototype")));
}

/* Without the source's text, all that can be seen is whether tokens start where they should. */
static enum map_evidence judge_by_tokens(const struct source_map *map,
                                         const struct map_segment *segment, uint32_t column,
                                         struct text name, const struct map_segment *token)
{
    size_t distance = column - segment->column;
    const struct map_segment *next = source_map_find(map, segment->line, column + 1);
    bool is_marked = !distance || next != segment || distance == name.size ||
                     (distance >= strlen("function") && distance <= strlen("function "));
    if (!is_marked)
        return EVIDENCE_AGAINST;
    /* A minifier records the name that it replaces. */
    bool is_minified = name.size && name.size <= MAX_MINIFIED_NAME && pool_size(&map->names) > 1;
    return is_minified && !(token && token->name) ? EVIDENCE_AGAINST : EVIDENCE_FOR;
}

static struct original_function find_at_column(struct source_map *map,
                                               const struct map_segment *segment,
                                               struct bundled_function function,
                                               struct buffer *name)
{
    struct original_function original = {segment->source, segment->source_line + 1,
                                         segment->source_column + 1, EVIDENCE_NONE};
    const struct map_source *source = &map->sources.at[segment->source];
    uint32_t column = function.column - 1;
    struct function_head head = {0};
    if (source->has_content && is_script(source->path)) {
        head = read_head(map, segment, &original);
        original.evidence = head.is_function ? EVIDENCE_FOR : EVIDENCE_AGAINST;
    }
    /* V8 makes up functions such as <instance_members_initializer>. */
    if (text_starts(function.name, "<") && text_ends(function.name, ">")) {
        original.evidence = EVIDENCE_NONE;
        return original;
    }
    struct text word = script_last_word(function.name);
    const struct map_segment *token =
        word.size ? find_name_token(map, segment, column, word.size) : NULL;
    if (head.is_function && (head.name.size || head.is_anonymous)) {
        set_name(name, head.name, function.name);
    } else if (token && token->name) {
        name->size -= word.size;
        buffer_add(name, pool_text(&map->names, token->name));
    }
    if (original.evidence == EVIDENCE_NONE)
        original.evidence = judge_by_tokens(map, segment, column, function.name, token);
    /* A cheap map has one segment a line, and so knows nothing of columns. */
    if (original.evidence == EVIDENCE_AGAINST && !previous(map, segment) &&
        source_map_find(map, segment->line, UINT32_MAX) == segment)
        original.evidence = EVIDENCE_NONE;
    return original;
}

struct original_function source_map_find_function(struct source_map *map,
                                                  struct bundled_function function,
                                                  struct buffer *name)
{
    struct original_function none = {.source = NO_ID};
    buffer_set(name, function.name);
    if (!function.line)
        return none;
    /* The script itself is at its very start, where the map has whatever comes first in it. */
    if (function.line == 1 && function.column == 1)
        return map->sources.count == 1 && map->sources.at[0].path.size
                   ? (struct original_function){0, 1, 1, EVIDENCE_NONE}
                   : none;
    uint32_t line = function.line - 1;
    const struct map_segment *segment = function.column
                                            ? source_map_find(map, line, function.column - 1)
                                            : source_map_find_line(map, line);
    if (!segment) {
        if (!map->segments.count || line > ARRAY_LAST(map->segments).line)
            none.evidence = EVIDENCE_AGAINST;
        return none;
    }
    if (function.column)
        return find_at_column(map, segment, function, name);
    return (struct original_function){segment->source, segment->source_line + 1, 0, EVIDENCE_NONE};
}
