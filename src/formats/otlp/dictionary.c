#include "formats/otlp/dictionary.h"

#include "base/limits.h"
#include "formats/otlp/keys.h"
#include "parse/json_stream.h"
#include "shapes/located/functions.h"

#define MOST_FRAMES_PER_BYTE 32

void otlp_read_numbers(struct otlp *otlp, struct text message, uint32_t number, bool is_fixed,
                       struct otlp_numbers *numbers)
{
    struct field field;
    numbers->list.count = 0;
    OTLP_FOR_EACH (otlp, field, message, number) {
        struct cursor values = protobuf_values(&field);
        while (values.rest.size) {
            uint64_t value = is_fixed ? cursor_u64(&values) : cursor_varint(&values);
            ARRAY_PUSH(numbers->list, value);
        }
        otlp->is_malformed |= values.failed;
    }
}

static struct otlp_function read_function(struct otlp *otlp, struct text message)
{
    uint64_t values[FUNCTION_START_LINE + 1];
    otlp->is_malformed |= !protobuf_unpack_values(message, values, COUNT_OF(values));
    bool has_name = otlp_string(otlp, values[FUNCTION_NAME]).size;
    return (struct otlp_function){values[has_name ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME],
                                  values[FUNCTION_SYSTEM_NAME], values[FUNCTION_FILE],
                                  frame_position((int64_t)values[FUNCTION_START_LINE])};
}

static void add_entry(struct dictionary *dictionary, const struct table_numbers *numbers,
                      const struct field *entry)
{
    struct otlp *otlp = dictionary->otlp;
    struct text message = entry->bytes;
    if (entry->number == numbers->locations)
        ARRAY_PUSH(dictionary->locations, (struct otlp_location){.message = message});
    else if (entry->number == numbers->stacks)
        ARRAY_PUSH(dictionary->stacks, (struct otlp_stack){message, NO_ID});
    else if (entry->number == numbers->functions)
        ARRAY_PUSH(dictionary->functions, read_function(otlp, message));
    else if (entry->number == numbers->attributes)
        ARRAY_PUSH(dictionary->attributes, otlp_attribute(otlp, message));
    else if (entry->number == numbers->mappings)
        ARRAY_PUSH(dictionary->mappings, (struct otlp_mapping){message, NO_ID});
    else if (entry->number == numbers->links)
        ARRAY_PUSH(dictionary->links, (struct otlp_link){otlp_bytes(otlp, message, LINK_TRACE_ID),
                                                         otlp_bytes(otlp, message, LINK_SPAN_ID)});
}

void dictionary_init(struct dictionary *dictionary, struct otlp *otlp,
                     const struct revision *revision, struct text message,
                     const struct table_numbers *numbers)
{
    *dictionary = (struct dictionary){.otlp = otlp, .revision = revision};
    struct field entry;
    otlp->strings.count = 0;
    OTLP_FOR_EACH (otlp, entry, message, numbers->strings)
        ARRAY_PUSH(otlp->strings, entry.bytes);
    ARRAY_EXTEND(dictionary->spellings, otlp->strings.count + 1);
    for (struct cursor rest = cursor_over(message); protobuf_next(&rest, &entry);)
        add_entry(dictionary, numbers, &entry);
}

void dictionary_release(struct dictionary *dictionary)
{
    ARRAY_RELEASE(dictionary->spellings);
    ARRAY_RELEASE(dictionary->mappings);
    ARRAY_RELEASE(dictionary->functions);
    ARRAY_RELEASE(dictionary->locations);
    ARRAY_RELEASE(dictionary->stacks);
    ARRAY_RELEASE(dictionary->links);
    ARRAY_RELEASE(dictionary->attributes);
    ARRAY_RELEASE(dictionary->frames);
    ARRAY_RELEASE(dictionary->stack_locations.list);
    ARRAY_RELEASE(dictionary->attribute_indices.list);
    json_document_release(&dictionary->extras);
}

/* Index 0 may stand for nothing even where the table is left out. */
static bool has_entry(struct dictionary *dictionary, uint64_t index, size_t count,
                      const char *table)
{
    if (index && index >= count)
        reader_lose(dictionary->otlp->reader, "an index lies outside the table of %s", table);
    return index < count;
}

struct attribute dictionary_attribute(struct dictionary *dictionary, uint64_t index)
{
    return has_entry(dictionary, index, dictionary->attributes.count, "attributes")
               ? dictionary->attributes.at[index]
               : (struct attribute){0};
}

/* All the indices that are out of range share the spellings of the empty text. */
static struct spellings *spellings_of(struct dictionary *dictionary, uint64_t string)
{
    return &dictionary->spellings.at[MIN(string, dictionary->spellings.count - 1)];
}

static uint32_t spell_plain(struct dictionary *dictionary, uint64_t string)
{
    struct spellings *spellings = spellings_of(dictionary, string);
    if (!spellings->plain)
        spellings->plain = profile_string(dictionary->otlp->reader->profile,
                                          otlp_string(dictionary->otlp, string));
    return spellings->plain;
}

static uint32_t spell_name(struct dictionary *dictionary, uint64_t string)
{
    struct otlp *otlp = dictionary->otlp;
    uint32_t *name = &spellings_of(dictionary, string)->demangled;
    if (otlp->is_ours)
        return spell_plain(dictionary, string);
    if (!*name) {
        otlp->scratch.size = 0;
        reader_demangle(otlp->reader, &otlp->scratch, otlp_string(otlp, string));
        *name = profile_string(otlp->reader->profile, buffer_text(&otlp->scratch));
    }
    return *name;
}

/* The values are those of profile.frame.type in OpenTelemetry's semantic conventions. */
static enum frame_kind kind_named(struct text type)
{
    static const char *const native[] = {"native", "go", "rust", NULL};
    static const char *const compiled[] = {"jvm", "dotnet", "v8js", "beam", "luajit", NULL};
    static const char *const interpreted[] = {"cpython", "php", "ruby", "perl", NULL};
    if (text_is(type, "kernel"))
        return FRAME_KERNEL;
    if (text_is_any(type, native))
        return FRAME_NATIVE;
    if (text_is_any(type, compiled))
        return FRAME_JIT;
    return text_is_any(type, interpreted) ? FRAME_INTERPRETED : FRAME_UNKNOWN;
}

/* The string of an attribute of a mapping or a location, whose attributes are in field `number`. */
static struct text find_attribute(struct dictionary *dictionary, struct text message,
                                  uint32_t number, const char *key)
{
    struct otlp_numbers *indices = &dictionary->attribute_indices;
    otlp_read_numbers(dictionary->otlp, message, number, false, indices);
    for (size_t i = 0; i < indices->list.count; i++) {
        struct attribute attribute = dictionary_attribute(dictionary, indices->list.at[i]);
        if (text_is(attribute.key, key))
            return otlp_value_text(dictionary->otlp, attribute.value);
    }
    return TEXT("");
}

static void decode_mapping(struct dictionary *dictionary, struct otlp_mapping *mapping)
{
    enum {
        LONGEST_BUILD_ID = 256
    };
    struct profile *profile = dictionary->otlp->reader->profile;
    uint64_t values[MAPPING_FILE + 1];
    dictionary->otlp->is_malformed |=
        !protobuf_unpack_values(mapping->message, values, COUNT_OF(values));
    struct text build_id =
        find_attribute(dictionary, mapping->message, MAPPING_ATTRIBUTES, KEY_BUILD_ID);
    struct module module = {
        .path = spell_plain(dictionary, values[MAPPING_FILE]),
        .build_id = profile_string(profile, text_head(build_id, LONGEST_BUILD_ID)),
        .mapping = {values[MAPPING_START], values[MAPPING_LIMIT], values[MAPPING_OFFSET]},
    };
    mapping->module = profile_intern_module(profile, module);
    mapping->file = values[MAPPING_FILE];
    mapping->start = mapping->module ? values[MAPPING_START] : 0;
}

/* What the lines of a location have in common. */
struct location_code {
    struct otlp_mapping mapping;
    uint64_t address;
    enum frame_kind kind;
    const struct json *extras; /* a list, by line; or NULL */
};

static struct location_code decode_code(struct dictionary *dictionary, struct text location)
{
    struct otlp *otlp = dictionary->otlp;
    uint32_t attributes = dictionary->revision->location_attributes;
    struct location_code code = {
        .address = otlp_field(otlp, location, LOCATION_ADDRESS).value,
        .kind = kind_named(find_attribute(dictionary, location, attributes, KEY_FRAME_TYPE)),
    };
    struct field index = otlp_field(otlp, location, LOCATION_MAPPING);
    if (index.number &&
        has_entry(dictionary, index.value, dictionary->mappings.count, "mappings")) {
        struct otlp_mapping *mapping = &dictionary->mappings.at[index.value];
        if (mapping->module == NO_ID)
            decode_mapping(dictionary, mapping);
        code.mapping = *mapping;
    }
    if (!otlp->is_ours)
        return code;
    if (code.kind == FRAME_UNKNOWN)
        code.kind = frame_kind_named(find_attribute(dictionary, location, attributes, KEY_KIND));
    struct text extras = find_attribute(dictionary, location, attributes, KEY_EXTRAS);
    /* Every location may name one long text, so parsing it counts as expanding frames does. */
    otlp->expanded_frames += extras.size / MOST_FRAMES_PER_BYTE;
    code.extras = extras.size ? json_parse(&dictionary->extras, extras) : NULL;
    return code;
}

static uint32_t spell_unnamed(struct dictionary *dictionary, const struct location_code *code)
{
    struct otlp *otlp = dictionary->otlp;
    struct text path = otlp_string(otlp, code->mapping.file);
    uint32_t *name = &spellings_of(dictionary, code->mapping.file)->as_unknown_code;
    if (!*name || !path.size) {
        otlp->scratch.size = 0;
        located_name_bare(&otlp->scratch, path, code->address);
        *name = profile_string(otlp->reader->profile, buffer_text(&otlp->scratch));
    }
    return *name;
}

/* `line` is a Line message, and all zeros for a location that has none. */
static void add_frame(struct dictionary *dictionary, const struct location_code *code,
                      struct text line, const struct json *extras, enum frame_kind kind)
{
    struct otlp *otlp = dictionary->otlp;
    struct profile *profile = otlp->reader->profile;
    uint64_t values[LINE_COLUMN + 1];
    otlp->is_malformed |= !protobuf_unpack_values(line, values, COUNT_OF(values));
    struct otlp_function listed = {0};
    if (line.at &&
        has_entry(dictionary, values[LINE_FUNCTION], dictionary->functions.count, "functions"))
        listed = dictionary->functions.at[values[LINE_FUNCTION]];
    struct located_function row = {{
        .name = spell_name(dictionary, listed.name),
        .file = spell_plain(dictionary, listed.file),
        .line = listed.line,
    }};
    if (!listed.symbol && !otlp->is_ours && located_symbol_traits(otlp_string(otlp, listed.name)))
        listed.symbol = listed.name;
    row.function.symbol = spell_plain(dictionary, listed.symbol);
    row.function.traits = located_symbol_traits(otlp_string(otlp, listed.symbol));
    if (!row.function.name && !(otlp->is_ours && line.at)) {
        row.function.name = spell_unnamed(dictionary, code);
        row.function.traits = FUNCTION_IS_UNNAMED;
    }
    located_read_extras(profile, &row, extras);
    struct frame frame = {
        .function = profile_intern_function(profile, row.function),
        .module = code->mapping.module,
        .file = row.line_file,
        .line = frame_position((int64_t)values[LINE_NUMBER]),
        .column = frame_position((int64_t)values[LINE_COLUMN]),
        .kind = kind,
        .address =
            profile_rebase(profile, code->mapping.module, code->mapping.start, code->address),
    };
    ARRAY_PUSH(dictionary->frames, profile_intern_frame(profile, frame));
}

/* Every line but the last is inlined in the next. */
static void decode_location(struct dictionary *dictionary, struct otlp_location *location)
{
    struct otlp *otlp = dictionary->otlp;
    struct location_code code = decode_code(dictionary, location->message);
    location->first_frame = dictionary->frames.count;
    struct field line;
    OTLP_FOR_EACH (otlp, line, location->message, LOCATION_LINES)
        location->frame_count++;
    size_t callers = location->frame_count;
    bool has_extras = code.extras && code.extras->count == callers;
    const struct json *extras = has_extras ? json_first(code.extras) : NULL;
    OTLP_FOR_EACH (otlp, line, location->message, LOCATION_LINES) {
        add_frame(dictionary, &code, line.bytes, extras, --callers ? FRAME_INLINED : code.kind);
        extras = json_end(extras);
    }
    if (!location->frame_count) {
        add_frame(dictionary, &code, (struct text){0}, NULL, code.kind);
        location->frame_count = 1;
    }
}

uint32_t dictionary_locations(struct dictionary *dictionary, const uint64_t *leaf_first,
                              size_t count)
{
    struct otlp *otlp = dictionary->otlp;
    struct profile *profile = otlp->reader->profile;
    struct otlp_location missing = {0};
    uint32_t node = ROOT_NODE;
    while (count > 0 && !otlp->reader->error->failed) {
        uint64_t index = leaf_first[--count];
        struct otlp_location *location = &missing;
        if (has_entry(dictionary, index, dictionary->locations.count, "locations"))
            location = &dictionary->locations.at[index];
        if (!location->frame_count)
            decode_location(dictionary, location);
        otlp->expanded_frames += location->frame_count;
        if (otlp->expanded_frames > MAX_DEPTH + MOST_FRAMES_PER_BYTE * otlp->message_bytes)
            reader_fail(otlp->reader, "the stacks expand past the limit of 32 frames a byte");
        node = profile_reversed_stack(profile, node, dictionary->frames.at + location->first_frame,
                                      location->frame_count);
    }
    return node;
}

uint32_t dictionary_stack(struct dictionary *dictionary, uint64_t index)
{
    if (!has_entry(dictionary, index, dictionary->stacks.count, "stacks"))
        return ROOT_NODE;
    struct otlp_stack *stack = &dictionary->stacks.at[index];
    if (stack->node == NO_ID) {
        struct otlp_numbers *locations = &dictionary->stack_locations;
        otlp_read_numbers(dictionary->otlp, stack->message, STACK_LOCATIONS, false, locations);
        stack->node = dictionary_locations(dictionary, locations->list.at, locations->list.count);
    }
    return stack->node;
}
