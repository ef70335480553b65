#include "formats/pprof/encoder.h"

#include "parse/protobuf.h"

#define PIECE_BYTES ((size_t)64 << 10)
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define MEMORY_LEVEL 8

static void compress_fields(struct encoder *encoder, int flush)
{
    z_stream *gzip = &encoder->gzip;
    struct buffer *out = &encoder->output->pending;
    gzip->next_in = (Bytef *)encoder->fields.at;
    gzip->avail_in = (uInt)encoder->fields.size;
    do {
        gzip->next_out = (Bytef *)buffer_room(out, PIECE_BYTES);
        gzip->avail_out = PIECE_BYTES;
        deflate(gzip, flush);
        out->size += PIECE_BYTES - gzip->avail_out;
        output_drain(encoder->output);
    } while (!gzip->avail_out);
    encoder->fields.size = 0;
}

static void add_field(struct encoder *encoder, uint32_t number, struct text bytes)
{
    protobuf_add_bytes(&encoder->fields, number, bytes);
    if (encoder->fields.size >= PIECE_BYTES)
        compress_fields(encoder, Z_NO_FLUSH);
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

static uint32_t mapping_id(struct encoder *encoder, uint32_t module)
{
    uint32_t *id = map_at(&encoder->mappings, module);
    if (*id == NO_ID) {
        *id = (uint32_t)encoder->mappings.entries.count;
        protobuf_add_varint(&encoder->row, MAPPING_ID, *id);
        add_string(encoder, MAPPING_FILE, encoder->profile->modules.at[module].path);
        protobuf_add_varint(&encoder->row, MAPPING_HAS_FUNCTIONS, 1);
        encoder_add(encoder, PROFILE_MAPPING, &encoder->row);
    }
    return *id;
}

/* pprof takes a name as final when the system name is another, so that one is left empty. */
static uint32_t function_id(struct encoder *encoder, const struct frame *frame)
{
    const struct function *function = &encoder->profile->functions.at[frame->function];
    uint32_t file = frame->file ? frame->file : function->file;
    uint32_t *id = map_at(&encoder->functions, pair_key(frame->function, file));
    if (*id == NO_ID) {
        *id = (uint32_t)encoder->functions.entries.count;
        protobuf_add_varint(&encoder->row, FUNCTION_ID, *id);
        add_string(encoder, FUNCTION_NAME, function->name);
        add_string(encoder, FUNCTION_FILE, file);
        protobuf_add_varint(&encoder->row, FUNCTION_START_LINE, frame->file ? 0 : function->line);
        encoder_add(encoder, PROFILE_FUNCTION, &encoder->row);
    }
    return *id;
}

static void write_location(struct encoder *encoder, uint32_t innermost)
{
    const struct frame *frames = encoder->profile->frames.at;
    struct chain *chains = encoder->chains.at;
    chains[innermost].location = ++encoder->location_count;
    protobuf_add_varint(&encoder->location, LOCATION_ID, encoder->location_count);
    protobuf_add_varint(&encoder->location, LOCATION_MAPPING,
                        mapping_id(encoder, frames[chains[innermost].frame].module));
    for (uint32_t chain = innermost; chain != NO_ID; chain = chains[chain].caller) {
        const struct frame *frame = &frames[chains[chain].frame];
        encoder->line.size = 0;
        protobuf_add_varint(&encoder->line, LINE_FUNCTION, function_id(encoder, frame));
        protobuf_add_varint(&encoder->line, LINE_NUMBER, frame->line);
        protobuf_add_bytes(&encoder->location, LOCATION_LINE, buffer_text(&encoder->line));
    }
    encoder_add(encoder, PROFILE_LOCATION, &encoder->location);
}

void encoder_stack(struct encoder *encoder, uint32_t node, struct buffer *ids)
{
    while (node != ROOT_NODE) {
        const struct chain *chain = &encoder->chains.at[encoder->chain_of_node[node]];
        if (!chain->location)
            write_location(encoder, encoder->chain_of_node[node]);
        buffer_add_varint(ids, chain->location);
        for (uint32_t i = 0; i < chain->length; i++)
            node = encoder->profile->nodes.at[node].parent;
    }
}

/* The chain that a node's frame goes on with, or NO_ID if it starts a location of its own. */
static uint32_t find_caller(const struct encoder *encoder, const struct node *node)
{
    const struct frame *frames = encoder->profile->frames.at;
    if (frames[node->frame].kind != FRAME_INLINED || node->parent == ROOT_NODE)
        return NO_ID;
    uint32_t id = encoder->chain_of_node[node->parent];
    const struct chain *caller = &encoder->chains.at[id];
    bool is_same_module = frames[caller->frame].module == frames[node->frame].module;
    return is_same_module && caller->length < PPROF_MAX_LINES ? id : NO_ID;
}

static void find_chains(struct encoder *encoder)
{
    const struct profile *profile = encoder->profile;
    encoder->chain_of_node = memory_new(profile->nodes.count, sizeof(uint32_t));
    for (size_t i = 1; i < profile->nodes.count; i++) {
        uint32_t frame = profile->nodes.at[i].frame;
        uint32_t caller = find_caller(encoder, &profile->nodes.at[i]);
        uint32_t *id = map_at(&encoder->chain_ids, pair_key(caller, frame));
        if (*id == NO_ID) {
            uint32_t length = caller == NO_ID ? 1 : encoder->chains.at[caller].length + 1;
            *id = (uint32_t)encoder->chains.count;
            ARRAY_PUSH(encoder->chains, (struct chain){caller, frame, length, 0});
        }
        encoder->chain_of_node[i] = *id;
    }
}

void encoder_init(struct encoder *encoder, const struct profile *profile, struct output *output)
{
    *encoder = (struct encoder){.profile = profile, .output = output};
    if (deflateInit2(&encoder->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    add_field(encoder, PROFILE_STRING, TEXT(""));
    find_chains(encoder);
}

void encoder_finish(struct encoder *encoder)
{
    compress_fields(encoder, Z_FINISH);
    deflateEnd(&encoder->gzip);
    buffer_release(&encoder->fields);
    pool_release(&encoder->strings);
    map_release(&encoder->mappings);
    map_release(&encoder->functions);
    map_release(&encoder->chain_ids);
    ARRAY_RELEASE(encoder->chains);
    free(encoder->chain_of_node);
    buffer_release(&encoder->location);
    buffer_release(&encoder->line);
    buffer_release(&encoder->row);
}
