#include "formats/otlp/dictionary.h"

#include "base/limits.h"
#include "symbols/spelling.h"

#include <inttypes.h>

#define MOST_FRAMES_PER_BYTE 32

void otlp_read_numbers(struct otlp *otlp, struct text message, uint32_t number, bool is_fixed,
                       struct numbers *numbers)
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
    uint64_t name = otlp_field(otlp, message, FUNCTION_NAME).value;
    if (!otlp_string(otlp, name).size)
        name = otlp_field(otlp, message, FUNCTION_SYSTEM_NAME).value;
    return (struct otlp_function){name, otlp_field(otlp, message, FUNCTION_FILE).value};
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
        ARRAY_PUSH(dictionary->mapping_files, otlp_field(otlp, message, MAPPING_FILE).value);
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
    ARRAY_RELEASE(dictionary->mapping_files);
    ARRAY_RELEASE(dictionary->functions);
    ARRAY_RELEASE(dictionary->locations);
    ARRAY_RELEASE(dictionary->stacks);
    ARRAY_RELEASE(dictionary->links);
    ARRAY_RELEASE(dictionary->attributes);
    ARRAY_RELEASE(dictionary->frames);
    ARRAY_RELEASE(dictionary->stack_locations.list);
    ARRAY_RELEASE(dictionary->location_attributes.list);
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

static uint32_t spell_name(struct dictionary *dictionary, uint64_t function, uint64_t module)
{
    struct otlp *otlp = dictionary->otlp;
    struct text symbol = otlp_string(otlp, function);
    uint32_t *name = symbol.size ? &spellings_of(dictionary, function)->demangled
                                 : &spellings_of(dictionary, module)->as_unknown_code;
    if (*name)
        return *name;
    otlp->scratch.size = 0;
    if (symbol.size)
        reader_demangle(otlp->reader, &otlp->scratch, symbol);
    else
        symbol_name_unknown(&otlp->scratch, otlp_string(otlp, module));
    *name = profile_string(otlp->reader->profile, buffer_text(&otlp->scratch));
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

static enum frame_kind find_kind(struct dictionary *dictionary, struct text location)
{
    struct numbers *indices = &dictionary->location_attributes;
    otlp_read_numbers(dictionary->otlp, location, dictionary->revision->location_attributes, false,
                      indices);
    for (size_t i = 0; i < indices->list.count; i++) {
        struct attribute attribute = dictionary_attribute(dictionary, indices->list.at[i]);
        if (text_is(attribute.key, "profile.frame.type"))
            return kind_named(otlp_value_text(dictionary->otlp, attribute.value));
    }
    return FRAME_UNKNOWN;
}

/* Code with neither a symbol nor a module goes by its address, as in pprof. */
static uint32_t spell_address(struct otlp *otlp, uint64_t address)
{
    otlp->scratch.size = 0;
    buffer_printf(&otlp->scratch, "0x%" PRIx64, address);
    return profile_string(otlp->reader->profile, buffer_text(&otlp->scratch));
}

/* What the lines of a location have in common. */
struct code {
    uint64_t module, address;
};

static void add_frame(struct dictionary *dictionary, struct code code,
                      struct otlp_function function, uint64_t line, enum frame_kind kind)
{
    struct profile *profile = dictionary->otlp->reader->profile;
    struct frame frame = {.line = line <= UINT32_MAX ? (uint32_t)line : 0, .kind = kind};
    struct function declared = {.file = spell_plain(dictionary, function.file)};
    uint32_t path = spell_plain(dictionary, code.module);
    declared.name = function.name || path || !code.address
                        ? spell_name(dictionary, function.name, code.module)
                        : spell_address(dictionary->otlp, code.address);
    frame.function = profile_intern_function(profile, declared);
    frame.module = profile_intern_module(profile, (struct module){.path = path});
    ARRAY_PUSH(dictionary->frames, profile_intern_frame(profile, frame));
}

/* Every line but the last is inlined in the next. */
static void decode_location(struct dictionary *dictionary, struct otlp_location *location)
{
    struct otlp *otlp = dictionary->otlp;
    struct field mapping = otlp_field(otlp, location->message, LOCATION_MAPPING);
    struct code code = {.address = otlp_field(otlp, location->message, LOCATION_ADDRESS).value};
    if (mapping.number &&
        has_entry(dictionary, mapping.value, dictionary->mapping_files.count, "mappings"))
        code.module = dictionary->mapping_files.at[mapping.value];
    enum frame_kind kind = find_kind(dictionary, location->message);

    location->first_frame = dictionary->frames.count;
    struct field line;
    OTLP_FOR_EACH (otlp, line, location->message, LOCATION_LINES)
        location->frame_count++;
    size_t callers = location->frame_count;
    OTLP_FOR_EACH (otlp, line, location->message, LOCATION_LINES) {
        uint64_t index = otlp_field(otlp, line.bytes, LINE_FUNCTION).value;
        struct otlp_function function = {0};
        if (has_entry(dictionary, index, dictionary->functions.count, "functions"))
            function = dictionary->functions.at[index];
        add_frame(dictionary, code, function, otlp_field(otlp, line.bytes, LINE_NUMBER).value,
                  --callers ? FRAME_INLINED : kind);
    }
    if (!location->frame_count) {
        add_frame(dictionary, code, (struct otlp_function){0}, 0, kind);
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
        struct numbers *locations = &dictionary->stack_locations;
        otlp_read_numbers(dictionary->otlp, stack->message, STACK_LOCATIONS, false, locations);
        stack->node = dictionary_locations(dictionary, locations->list.at, locations->list.count);
    }
    return stack->node;
}
