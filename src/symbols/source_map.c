/*
 * Bundlers and compilers write source maps, which ECMA-426 specifies:
 *
 *   {"version":3,"sources":["../src/cart.ts"],"names":["priceCart"],"mappings":"AAAO,SAASA;AACA"}
 *
 * In `mappings`, ";" ends a generated line and "," a segment. A segment is 1, 4 or 5 numbers in
 * base64, each relative to the segment before; only the first starts anew on each line. Segments
 * need not be in order. An index map has `sections` instead, each a map with an offset.
 */
#include "symbols/source_map.h"

#include "base/base64.h"
#include "base/search.h"
#include "base/utf8.h"
#include "parse/json_stream.h"

enum field {
    FIELD_COLUMN,
    FIELD_SOURCE,
    FIELD_SOURCE_LINE,
    FIELD_SOURCE_COLUMN,
    FIELD_NAME,
    FIELD_COUNT,
};

/* A map, and where its code starts in the generated file. */
struct section {
    const struct json *map;
    int64_t line, column;
};

struct decoder {
    struct source_map *map;
    const char *name;
    struct error *error;
    ARRAY(struct section) sections;
    ARRAY(uint32_t) names; /* of the section at hand */
    size_t first_source;   /* likewise */
};

static int refuse(struct decoder *decoder, const char *fault)
{
    return error_set(decoder->error, "%s: not a valid source map: %s", decoder->name, fault);
}

static bool is_position(int64_t number)
{
    return number >= 0 && number <= INT32_MAX;
}

/* Five bits a digit, lowest first; the sixth says that more follow. Bit 0 is the sign. */
static bool take_number(struct text *rest, int64_t *number)
{
    uint64_t bits = 0;
    for (unsigned shift = 0; rest->size; shift = MIN(shift + 5, 35)) {
        int digit = base64_digit(text_first(*rest));
        *rest = text_after(*rest, 1);
        if (digit < 0)
            return false;
        bits |= (uint64_t)(digit & 31) << shift;
        if (digit < 32) {
            *number = bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
            return bits <= UINT32_MAX;
        }
    }
    return false;
}

/* `fields` holds the previous segment's numbers, and gets this one's. */
static int add_segment(struct decoder *decoder, struct text digits, int64_t line, int64_t *fields)
{
    size_t count = 0;
    for (int64_t step; digits.size; count++) {
        if (count == FIELD_COUNT || !take_number(&digits, &step))
            return refuse(decoder, "\"mappings\" is damaged");
        fields[count] += step;
        if (!is_position(fields[count]) || !is_position(line))
            return refuse(decoder, "\"mappings\" has a position out of range");
    }
    struct map_segment segment = {(uint32_t)line, (uint32_t)fields[FIELD_COLUMN], .source = NO_ID};
    if (count > FIELD_SOURCE) {
        uint64_t source = decoder->first_source + (uint64_t)fields[FIELD_SOURCE];
        if (count <= FIELD_SOURCE_COLUMN || source >= decoder->map->sources.count)
            return refuse(decoder, "\"mappings\" refers to a source that is not listed");
        segment.source = decoder->map->sources.at[source].path.size ? (uint32_t)source : NO_ID;
        segment.source_line = (uint32_t)fields[FIELD_SOURCE_LINE];
        segment.source_column = (uint32_t)fields[FIELD_SOURCE_COLUMN];
    }
    /* Some tools strip the names and leave the references to them. */
    if (count > FIELD_NAME && (uint64_t)fields[FIELD_NAME] < decoder->names.count)
        segment.name = decoder->names.at[fields[FIELD_NAME]];
    ARRAY_PUSH(decoder->map->segments, segment);
    return 0;
}

static int add_segments(struct decoder *decoder, struct text mappings, struct section section)
{
    int64_t fields[FIELD_COUNT] = {[FIELD_COLUMN] = section.column};
    for (int64_t line = section.line; mappings.size; line++, fields[FIELD_COLUMN] = 0) {
        for (struct text group = text_take_until(&mappings, ';'); group.size;) {
            struct text digits = text_take_until(&group, ',');
            if (digits.size && add_segment(decoder, digits, line, fields))
                return -1;
        }
    }
    return 0;
}

static void add_sources(struct source_map *map, const struct json *json)
{
    struct text root = json_text(json_get(json, "sourceRoot"));
    const struct json *contents = json_get(json, "sourcesContent");
    contents = json_is(contents, JSON_ARRAY) ? contents : NULL;
    const struct json *content = json_first(contents);
    struct buffer path = {0};
    JSON_FOR_EACH (item, json_get(json, "sources")) {
        struct map_source source = {0};
        buffer_set(&path, root);
        if (root.size && text_last(root) != '/')
            buffer_add_byte(&path, '/');
        buffer_add(&path, item->text);
        if (item->text.size)
            source.path = arena_copy(&map->texts, buffer_text(&path));
        if (content != json_end(contents)) {
            source.has_content = json_is(content, JSON_STRING);
            source.content = arena_copy(&map->texts, json_text(content));
            text_drop_prefix(&source.content, "\xef\xbb\xbf");
            content = json_end(content);
        }
        ARRAY_PUSH(map->sources, source);
    }
    buffer_release(&path);
}

static int add_sections(struct decoder *decoder, const struct json *list, struct section outer)
{
    JSON_FOR_EACH (item, list) {
        const struct json *offset = json_get(item, "offset");
        struct section inner = {json_get(item, "map"), json_integer(json_get(offset, "line"), -1),
                                json_integer(json_get(offset, "column"), -1)};
        if (!inner.map)
            return refuse(decoder, "a section does not hold its \"map\"");
        if (!is_position(inner.line) || !is_position(inner.column))
            return refuse(decoder, "a section has no \"offset\"");
        inner.column += inner.line ? 0 : outer.column;
        inner.line += outer.line;
        if (!is_position(inner.line) || !is_position(inner.column))
            return refuse(decoder, "a section's \"offset\" is out of range");
        ARRAY_PUSH(decoder->sections, inner);
        /* The section before ends here, even if this one starts with code that has no original. */
        ARRAY_PUSH(
            decoder->map->segments,
            (struct map_segment){(uint32_t)inner.line, (uint32_t)inner.column, .source = NO_ID});
    }
    return 0;
}

static int add_section(struct decoder *decoder, struct section section)
{
    const struct json *sections = json_get(section.map, "sections");
    const struct json *mappings = json_get(section.map, "mappings");
    if (json_integer(json_get(section.map, "version"), 3) != 3)
        return refuse(decoder, "its \"version\" is not 3");
    if (json_is(sections, JSON_ARRAY))
        return add_sections(decoder, sections, section);
    if (!json_is(mappings, JSON_STRING) || !json_is(json_get(section.map, "sources"), JSON_ARRAY))
        return refuse(decoder, "it lacks \"mappings\" or \"sources\"");
    decoder->first_source = decoder->map->sources.count;
    add_sources(decoder->map, section.map);
    decoder->names.count = 0;
    JSON_FOR_EACH (name, json_get(section.map, "names"))
        ARRAY_PUSH(decoder->names, pool_intern(&decoder->map->names, name->text));
    return add_segments(decoder, mappings->text, section);
}

static int by_position(const void *a, const void *b, void *context)
{
    (void)context;
    const struct map_segment *first = a;
    const struct map_segment *second = b;
    return first->line != second->line ? COMPARE(first->line, second->line)
                                       : COMPARE(first->column, second->column);
}

int source_map_parse(struct source_map *map, struct text json, const char *name,
                     struct error *error)
{
    struct decoder decoder = {.map = map, .name = name, .error = error};
    struct json_document document = {0};
    /* A server may put this line first, so that the map cannot be run as a script. */
    if (text_starts(json, ")]}'"))
        text_take_line(&json);
    const struct json *root = json_parse(&document, json);
    int status = root ? 0 : refuse(&decoder, "its JSON is damaged or cut short");
    ARRAY_PUSH(decoder.sections, (struct section){.map = root});
    for (size_t i = 0; i < decoder.sections.count && !status; i++)
        status = add_section(&decoder, decoder.sections.at[i]);
    map->file = arena_copy(&map->texts, json_text(json_get(root, "file")));
    ARRAY_SORT(map->segments, by_position, NULL);
    ARRAY_RELEASE(decoder.sections);
    ARRAY_RELEASE(decoder.names);
    json_document_release(&document);
    return status;
}

void source_map_release(struct source_map *map)
{
    for (size_t i = 0; i < map->sources.count; i++)
        ARRAY_RELEASE(map->sources.at[i].line_starts);
    ARRAY_RELEASE(map->sources);
    ARRAY_RELEASE(map->segments);
    pool_release(&map->names);
    arena_release(&map->texts);
}

static size_t count_up_to(const struct source_map *map, uint32_t line, uint32_t column)
{
    struct map_segment wanted = {.line = line, .column = column};
    return ARRAY_COUNT_UP_TO(map->segments, by_position, &wanted);
}

const struct map_segment *source_map_find(const struct source_map *map, uint32_t line,
                                          uint32_t column)
{
    size_t count = count_up_to(map, line, column);
    const struct map_segment *segment = count ? &map->segments.at[count - 1] : NULL;
    return segment && segment->line == line && segment->source != NO_ID ? segment : NULL;
}

const struct map_segment *source_map_find_line(const struct source_map *map, uint32_t line)
{
    const struct map_segment *first = NULL;
    for (size_t i = count_up_to(map, line, UINT32_MAX); i-- && map->segments.at[i].line == line;) {
        const struct map_segment *segment = &map->segments.at[i];
        if (segment->source == NO_ID)
            continue;
        if (first &&
            (first->source != segment->source || first->source_line != segment->source_line))
            return NULL;
        first = segment;
    }
    return first;
}

/* JavaScript also ends lines at U+2028 and U+2029. */
static void find_lines(struct map_source *source)
{
    source->is_ascii = true;
    ARRAY_PUSH(source->line_starts, 0);
    for (struct text rest = source->content; rest.size;) {
        uint32_t c = utf8_take(&rest);
        source->is_ascii &= c < 0x80;
        if (c == '\n' || (c == '\r' && text_first(rest) != '\n') || c == 0x2028 || c == 0x2029)
            ARRAY_PUSH(source->line_starts, source->content.size - rest.size);
    }
}

size_t source_map_offset(struct source_map *map, const struct map_segment *segment)
{
    struct map_source *source = &map->sources.at[segment->source];
    if (!source->line_starts.count)
        find_lines(source);
    if (segment->source_line >= source->line_starts.count)
        return NOT_FOUND;
    struct text rest = text_after(source->content, source->line_starts.at[segment->source_line]);
    if (source->is_ascii)
        rest = text_after(rest, segment->source_column);
    for (uint32_t units = 0; !source->is_ascii && units < segment->source_column && rest.size;)
        units += utf8_take(&rest) > 0xffff ? 2 : 1;
    return rest.size ? source->content.size - rest.size : NOT_FOUND;
}
