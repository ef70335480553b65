#include "formats/pprof/encoder.h"

#include "base/number.h"
#include "parse/protobuf.h"
#include "shapes/located/functions.h"

#include <zlib.h>

#define PIECE_BYTES ((size_t)64 << 10)
#define DEFLATE_LEVEL 6

static void compress_fields(struct encoder *encoder)
{
    deflater_add(encoder->gzip, buffer_text(&encoder->fields));
    output_drain(encoder->output);
    encoder->fields.size = 0;
}

static void add_field(struct encoder *encoder, uint32_t number, struct text bytes)
{
    protobuf_add_bytes(&encoder->fields, number, bytes);
    if (encoder->fields.size >= PIECE_BYTES)
        compress_fields(encoder);
}

void encoder_add(struct encoder *encoder, uint32_t number, struct buffer *message)
{
    add_field(encoder, number, buffer_text(message));
    message->size = 0;
}

uint32_t encoder_string(struct encoder *encoder, struct text text)
{
    size_t known = pool_size(&encoder->strings);
    uint32_t index = pool_intern(&encoder->strings, text);
    if (index == known)
        add_field(encoder, PROFILE_STRING, text);
    return index;
}

static void add_string(struct encoder *encoder, uint32_t number, uint32_t string)
{
    protobuf_add_varint(&encoder->row, number,
                        encoder_string(encoder, profile_text(encoder->profile, string)));
}

void encoder_mapping(struct encoder *encoder, uint32_t module, uint32_t id, uint64_t flags)
{
    const struct module *described = &encoder->profile->modules.at[module];
    encoder->mapping_ids[module] = id;
    protobuf_add_varint(&encoder->row, MAPPING_ID, id);
    protobuf_add_varint(&encoder->row, MAPPING_START, described->mapping.start);
    protobuf_add_varint(&encoder->row, MAPPING_LIMIT, described->mapping.limit);
    protobuf_add_varint(&encoder->row, MAPPING_OFFSET, described->mapping.offset);
    add_string(encoder, MAPPING_FILE, described->path);
    add_string(encoder, MAPPING_BUILD_ID, described->build_id);
    for (unsigned flag = 0; flag < MAPPING_FLAG_COUNT; flag++)
        protobuf_add_varint(&encoder->row, MAPPING_HAS_FUNCTIONS + flag, flags >> flag & 1);
    encoder_add(encoder, PROFILE_MAPPING, &encoder->row);
}

static void keep_extras(struct encoder *encoder, uint32_t id, uint32_t frame)
{
    struct text name = profile_frame_name(encoder->profile, frame);
    encoder->names_crc = crc32(encoder->names_crc, (const Bytef *)name.at, (uInt)name.size);
    located_add_extras(&encoder->extras, encoder->profile, frame);
    struct text extras = object_finish(&encoder->extras);
    if (!extras.size)
        return;
    number_format(&encoder->row, id, 0);
    buffer_add(object_key(&encoder->function_extras, buffer_text(&encoder->row)), extras);
    encoder->row.size = 0;
}

/* pprof takes a name as final when the system name is another, so that one may stay empty. */
static uint32_t function_id(struct encoder *encoder, uint32_t frame)
{
    const struct profile *profile = encoder->profile;
    const struct function *function = profile_function_of(profile, frame);
    uint32_t file = profile_line_file(profile, frame);
    uint32_t *id = map_at(&encoder->functions, pair_key(profile->frames.at[frame].function, file));
    if (*id == NO_ID) {
        *id = (uint32_t)encoder->functions.entries.count;
        protobuf_add_varint(&encoder->row, FUNCTION_ID, *id);
        add_string(encoder, FUNCTION_NAME, function->name);
        add_string(encoder, FUNCTION_SYSTEM_NAME, function->symbol);
        add_string(encoder, FUNCTION_FILE, file);
        protobuf_add_varint(&encoder->row, FUNCTION_START_LINE, located_start_line(profile, frame));
        encoder_add(encoder, PROFILE_FUNCTION, &encoder->row);
        keep_extras(encoder, *id, frame);
    }
    return *id;
}

static void write_location(struct encoder *encoder, struct chain *innermost)
{
    const struct frame *frames = encoder->profile->frames.at;
    innermost->location = ++encoder->location_count;
    protobuf_add_varint(&encoder->location, LOCATION_ID, innermost->location);
    protobuf_add_varint(&encoder->location, LOCATION_MAPPING,
                        encoder->mapping_ids[frames[innermost->frame].module]);
    protobuf_add_varint(&encoder->location, LOCATION_ADDRESS, innermost->address);
    const struct chain *chain = chains_is_bare(&encoder->chains, innermost) ? NULL : innermost;
    for (; chain; chain = chains_caller(&encoder->chains, chain)) {
        encoder->line.size = 0;
        protobuf_add_varint(&encoder->line, LINE_FUNCTION, function_id(encoder, chain->frame));
        protobuf_add_varint(&encoder->line, LINE_NUMBER, frames[chain->frame].line);
        protobuf_add_varint(&encoder->line, LINE_COLUMN, frames[chain->frame].column);
        protobuf_add_bytes(&encoder->location, LOCATION_LINE, buffer_text(&encoder->line));
    }
    encoder_add(encoder, PROFILE_LOCATION, &encoder->location);
}

void encoder_stack(struct encoder *encoder, uint32_t node, struct buffer *ids)
{
    while (node != ROOT_NODE) {
        struct chain *chain = chains_take(&encoder->chains, &node);
        if (!chain->location)
            write_location(encoder, chain);
        buffer_add_varint(ids, chain->location);
    }
}

void encoder_describe_functions(struct encoder *encoder, struct object *signature)
{
    struct text extras = object_finish(&encoder->function_extras);
    if (!extras.size)
        return;
    buffer_add(object_key(signature, TEXT("functions")), extras);
    object_add_integer(signature, "names_crc", (int64_t)encoder->names_crc);
}

void encoder_init(struct encoder *encoder, const struct profile *profile, struct output *output,
                  int64_t jobs)
{
    *encoder = (struct encoder){.profile = profile, .output = output};
    encoder->gzip = deflater_new(&output->pending, DEFLATER_GZIP, DEFLATE_LEVEL, jobs);
    add_field(encoder, PROFILE_STRING, TEXT(""));
    encoder->mapping_ids = memory_new(profile->modules.count, sizeof(uint32_t));
    chains_init(&encoder->chains, profile);
}

void encoder_finish(struct encoder *encoder)
{
    compress_fields(encoder);
    deflater_finish(encoder->gzip);
    buffer_release(&encoder->fields);
    pool_release(&encoder->strings);
    chains_release(&encoder->chains);
    map_release(&encoder->functions);
    free(encoder->mapping_ids);
    object_release(&encoder->function_extras);
    object_release(&encoder->extras);
    buffer_release(&encoder->location);
    buffer_release(&encoder->line);
    buffer_release(&encoder->row);
}
