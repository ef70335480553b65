#include "formats/otlp/encoder.h"

#include "base/number.h"
#include "formats/otlp/keys.h"
#include "formats/otlp/revision.h"
#include "shapes/located/functions.h"

void otlp_encoder_init(struct otlp_encoder *encoder, const struct profile *profile)
{
    *encoder = (struct otlp_encoder){
        profile, .stack_of_node = memory_new(profile->nodes.count, sizeof(uint32_t))};
    chains_init(&encoder->chains, profile);
}

void otlp_encoder_release(struct otlp_encoder *encoder)
{
    struct pool *tables[] = {&encoder->mappings, &encoder->locations,  &encoder->functions,
                             &encoder->links,    &encoder->attributes, &encoder->strings,
                             &encoder->stacks};
    struct buffer *buffers[] = {&encoder->entry, &encoder->value, &encoder->location,
                                &encoder->stack, &encoder->extras_list};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        pool_release(tables[i]);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    chains_release(&encoder->chains);
    free(encoder->stack_of_node);
    object_release(&encoder->extras);
}

/* Empties `entry`. */
static uint32_t add_entry(struct pool *table, struct buffer *entry)
{
    uint32_t index = pool_intern(table, buffer_text(entry));
    entry->size = 0;
    return index;
}

uint32_t otlp_encode_string(struct otlp_encoder *encoder, struct text text)
{
    return pool_intern(&encoder->strings, text);
}

static void add_string(struct otlp_encoder *encoder, uint32_t number, uint32_t string)
{
    protobuf_add_varint(&encoder->entry, number,
                        otlp_encode_string(encoder, profile_text(encoder->profile, string)));
}

/* The attribute's AnyValue is in `value`. */
static uint32_t add_attribute(struct otlp_encoder *encoder, struct text key, struct text unit)
{
    protobuf_add_varint(&encoder->entry, ATTRIBUTE_KEY, otlp_encode_string(encoder, key));
    protobuf_add_bytes(&encoder->entry, ATTRIBUTE_VALUE, buffer_text(&encoder->value));
    protobuf_add_varint(&encoder->entry, ATTRIBUTE_UNIT, otlp_encode_string(encoder, unit));
    encoder->value.size = 0;
    return add_entry(&encoder->attributes, &encoder->entry);
}

uint32_t otlp_encode_text_attribute(struct otlp_encoder *encoder, const char *key,
                                    struct text value)
{
    protobuf_add_bytes(&encoder->value, VALUE_STRING, value);
    return add_attribute(encoder, text_of(key), TEXT(""));
}

uint32_t otlp_encode_number_attribute(struct otlp_encoder *encoder, struct text key, int64_t value,
                                      struct text unit)
{
    protobuf_add_present(&encoder->value, VALUE_INTEGER, (uint64_t)value);
    return add_attribute(encoder, key, unit);
}

static void add_scalar(struct buffer *out, const struct json *value)
{
    int64_t integer;
    if (value->type == JSON_STRING)
        protobuf_add_bytes(out, VALUE_STRING, value->text);
    else if (value->type == JSON_BOOLEAN)
        protobuf_add_present(out, VALUE_BOOLEAN, json_is_true(value));
    else if (value->type == JSON_NUMBER && number_parse_integer(value->text, &integer))
        protobuf_add_present(out, VALUE_INTEGER, (uint64_t)integer);
    else if (value->type == JSON_NUMBER)
        protobuf_add_fixed64(out, VALUE_DOUBLE, otlp_double_bits(value->text));
}

/* What is nested deeper than prof reads becomes a string of JSON. */
// NOLINTNEXTLINE(misc-no-recursion): down to MAX_VALUE_DEPTH
static void add_value(struct buffer *out, const struct json *value, int depth)
{
    bool is_map = value->type == JSON_OBJECT;
    if (!is_map && value->type != JSON_ARRAY) {
        add_scalar(out, value);
        return;
    }
    struct buffer items = {0};
    if (depth == MAX_VALUE_DEPTH) {
        json_format(&items, value);
        protobuf_add_bytes(out, VALUE_STRING, buffer_text(&items));
        buffer_release(&items);
        return;
    }
    struct buffer inner = {0};
    struct buffer pair = {0};
    JSON_FOR_EACH (item, value) {
        inner.size = pair.size = 0;
        add_value(&inner, item, depth + 1);
        if (is_map) {
            protobuf_add_bytes(&pair, ATTRIBUTE_KEY, item->key);
            protobuf_add_bytes(&pair, ATTRIBUTE_VALUE, buffer_text(&inner));
        }
        protobuf_add_bytes(&items, VALUE_ITEMS, buffer_text(is_map ? &pair : &inner));
    }
    protobuf_add_bytes(out, is_map ? VALUE_MAP : VALUE_LIST, buffer_text(&items));
    buffer_release(&items);
    buffer_release(&inner);
    buffer_release(&pair);
}

uint32_t otlp_encode_json_attribute(struct otlp_encoder *encoder, struct text key,
                                    const struct json *value)
{
    add_value(&encoder->value, value, 0);
    return add_attribute(encoder, key, TEXT(""));
}

static bool is_id(struct text digits, enum id_size size)
{
    return digits.size == 2 * (size_t)size && text_all(digits, is_hex_digit);
}

static void add_id(struct otlp_encoder *encoder, uint32_t number, struct text digits)
{
    for (uint64_t byte; number_parse_hex(text_head(digits, 2), &byte);
         digits = text_after(digits, 2))
        buffer_add_byte(&encoder->value, (char)byte);
    protobuf_add_bytes(&encoder->entry, number, buffer_text(&encoder->value));
    encoder->value.size = 0;
}

uint32_t otlp_encode_link(struct otlp_encoder *encoder, struct text trace, struct text span)
{
    if (!is_id(trace, TRACE_ID_BYTES) || !is_id(span, SPAN_ID_BYTES))
        return 0;
    add_id(encoder, LINK_TRACE_ID, trace);
    add_id(encoder, LINK_SPAN_ID, span);
    return add_entry(&encoder->links, &encoder->entry);
}

static uint32_t encode_mapping(struct otlp_encoder *encoder, uint32_t id)
{
    const struct module *module = &encoder->profile->modules.at[id];
    struct text build_id = profile_text(encoder->profile, module->build_id);
    uint32_t attribute =
        build_id.size ? otlp_encode_text_attribute(encoder, KEY_BUILD_ID, build_id) : 0;
    protobuf_add_varint(&encoder->entry, MAPPING_START, module->mapping.start);
    protobuf_add_varint(&encoder->entry, MAPPING_LIMIT, module->mapping.limit);
    protobuf_add_varint(&encoder->entry, MAPPING_OFFSET, module->mapping.offset);
    add_string(encoder, MAPPING_FILE, module->path);
    protobuf_add_varint(&encoder->entry, MAPPING_ATTRIBUTES, attribute);
    return add_entry(&encoder->mappings, &encoder->entry);
}

/* Adds the frame to `location`, and its extras to their list. Says whether it has any. */
static bool add_line(struct otlp_encoder *encoder, uint32_t frame)
{
    const struct profile *profile = encoder->profile;
    const struct function *function = profile_function_of(profile, frame);
    add_string(encoder, FUNCTION_NAME, function->name);
    add_string(encoder, FUNCTION_SYSTEM_NAME, function->symbol);
    add_string(encoder, FUNCTION_FILE, profile_line_file(profile, frame));
    protobuf_add_varint(&encoder->entry, FUNCTION_START_LINE, located_start_line(profile, frame));
    uint32_t index = add_entry(&encoder->functions, &encoder->entry);

    protobuf_add_varint(&encoder->entry, LINE_FUNCTION, index);
    protobuf_add_varint(&encoder->entry, LINE_NUMBER, profile->frames.at[frame].line);
    protobuf_add_varint(&encoder->entry, LINE_COLUMN, profile->frames.at[frame].column);
    protobuf_add_bytes(&encoder->location, LOCATION_LINES, buffer_text(&encoder->entry));
    encoder->entry.size = 0;

    located_add_extras(&encoder->extras, profile, frame);
    struct text extras = object_finish(&encoder->extras);
    buffer_add_byte(&encoder->extras_list, encoder->extras_list.size ? ',' : '[');
    buffer_add(&encoder->extras_list, extras.size ? extras : TEXT("{}"));
    return extras.size;
}

static void add_location_attribute(struct otlp_encoder *encoder, const char *key, struct text value)
{
    if (value.size)
        protobuf_add_varint(&encoder->location, otlp_newest_revision.location_attributes,
                            otlp_encode_text_attribute(encoder, key, value));
}

static uint32_t encode_location(struct otlp_encoder *encoder, const struct chain *innermost)
{
    const struct frame *frame = &encoder->profile->frames.at[innermost->frame];
    protobuf_add_varint(&encoder->location, LOCATION_MAPPING,
                        encode_mapping(encoder, frame->module));
    protobuf_add_varint(&encoder->location, LOCATION_ADDRESS, innermost->address);
    bool has_extras = false;
    encoder->extras_list.size = 0;
    const struct chain *chain = chains_is_bare(&encoder->chains, innermost) ? NULL : innermost;
    for (; chain; chain = chains_caller(&encoder->chains, chain)) {
        has_extras |= add_line(encoder, chain->frame);
        frame = &encoder->profile->frames.at[chain->frame];
    }
    buffer_add_byte(&encoder->extras_list, ']');
    /* The other frame types name a language, which the profile does not know. */
    bool has_type = frame->kind == FRAME_NATIVE || frame->kind == FRAME_KERNEL;
    add_location_attribute(encoder, has_type ? KEY_FRAME_TYPE : KEY_KIND,
                           text_of(frame_kind_name(frame->kind)));
    if (has_extras)
        add_location_attribute(encoder, KEY_EXTRAS, buffer_text(&encoder->extras_list));
    return add_entry(&encoder->locations, &encoder->location);
}

uint32_t otlp_encode_stack(struct otlp_encoder *encoder, uint32_t node)
{
    uint32_t *index = &encoder->stack_of_node[node];
    if (*index)
        return *index;
    encoder->stack.size = 0;
    while (node != ROOT_NODE) {
        struct chain *chain = chains_take(&encoder->chains, &node);
        if (!chain->location)
            chain->location = encode_location(encoder, chain);
        buffer_add_varint(&encoder->stack, chain->location);
    }
    protobuf_add_bytes(&encoder->entry, STACK_LOCATIONS, buffer_text(&encoder->stack));
    *index = add_entry(&encoder->stacks, &encoder->entry);
    return *index;
}

static void add_table(struct buffer *out, uint32_t number, const struct pool *table,
                      struct text first)
{
    for (uint32_t i = 0; i < pool_size(table); i++)
        protobuf_add_bytes(out, number, i ? pool_text(table, i) : first);
}

void otlp_encode_dictionary(const struct otlp_encoder *encoder, struct buffer *out)
{
    static const char zeros[TRACE_ID_BYTES] = {0};
    const struct table_numbers *numbers = otlp_newest_revision.shared_tables;
    /* Some decoders insist on ids of full size, also in the link that stands for none. */
    struct buffer no_link = {0};
    protobuf_add_bytes(&no_link, LINK_TRACE_ID, (struct text){zeros, TRACE_ID_BYTES});
    protobuf_add_bytes(&no_link, LINK_SPAN_ID, (struct text){zeros, SPAN_ID_BYTES});
    add_table(out, numbers->mappings, &encoder->mappings, TEXT(""));
    add_table(out, numbers->locations, &encoder->locations, TEXT(""));
    add_table(out, numbers->functions, &encoder->functions, TEXT(""));
    add_table(out, numbers->links, &encoder->links, buffer_text(&no_link));
    add_table(out, numbers->strings, &encoder->strings, TEXT(""));
    add_table(out, numbers->attributes, &encoder->attributes, TEXT(""));
    add_table(out, numbers->stacks, &encoder->stacks, TEXT(""));
    buffer_release(&no_link);
}
