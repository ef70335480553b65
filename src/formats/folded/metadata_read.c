#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/metadata.h"
#include "parse/json_stream.h"
#include "shapes/stored.h"

/* key=value words as the object that they stand for. A value is a number if JSON would say so. */
static const struct json *parse_words(struct metadata_reader *state, struct text words)
{
    for (struct text value; (value = text_take_word(&words)).size;) {
        struct buffer *out = object_key(&state->metadata, text_take_until(&value, '='));
        if (json_is(json_parse(&state->document, value), JSON_NUMBER))
            buffer_add(out, value);
        else
            escape_json(out, value);
    }
    return json_parse(&state->document, object_finish(&state->metadata));
}

/* The same stack, with each frame's file, line, module and kind. */
static uint32_t with_details(struct metadata_reader *state, struct reader *reader, uint32_t node,
                             const struct json *details)
{
    struct profile *profile = reader->profile;
    if (!json_is(details, JSON_ARRAY) || !(profile->keep & KEEP_SOURCE))
        return node;
    if (details->count != profile->nodes.at[node].depth) {
        reader_lose(reader, "skipped prof.frames, which does not have one item for each frame");
        return node;
    }
    profile->may_mix_siblings = true;
    state->frames.count = 0;
    for (; node != ROOT_NODE; node = profile->nodes.at[node].parent)
        ARRAY_PUSH(state->frames, profile->nodes.at[node].frame);
    JSON_FOR_EACH (detail, details) {
        struct frame_texts frame = {
            .name = profile_frame_name(profile, state->frames.at[--state->frames.count])};
        stored_read_frame(&frame, detail, STORED_PLAIN);
        node = profile_child(profile, node, profile_frame(profile, &frame));
    }
    return node;
}

static bool is_count(const struct json *value, int64_t *count)
{
    return json_is(value, JSON_NUMBER) && number_parse_integer(value->text, count);
}

static void add_count(struct profile *profile, uint32_t cell, const char *name,
                      const struct json *value)
{
    int64_t count;
    if (!is_count(value, &count))
        return;
    uint32_t metric = profile_metric(profile, text_of(name), UNIT_COUNT);
    if (metric != profile->metric)
        profile_add(profile, cell, metric, count, NO_TIME);
}

/* The members that are the user's own. */
static struct text own_members(struct object *metadata, const struct json *object)
{
    int64_t count;
    JSON_FOR_EACH (member, object)
        if (!text_starts(member->key, "prof.") &&
            !(text_is(member->key, "calls") && is_count(member, &count)))
            json_format(object_key(metadata, member->key), member);
    return object_finish(metadata);
}

/* One line's weight, as it is shared out among its entries. */
struct share {
    struct reader *reader;
    uint32_t node;
    int64_t rest;
};

static void add_origin(struct share *share, uint32_t metadata, const struct json *origin)
{
    struct profile *profile = share->reader->profile;
    struct cell cell = {
        .node = share->node,
        .metadata = metadata,
        .origin = profile_string(profile, json_text(json_get(origin, "input"))),
        .position = (uint64_t)MAX(json_integer(json_get(origin, "at"), 0), 0),
        .count = (uint64_t)MAX(json_integer(json_get(origin, "count"), 1), 1),
    };
    int64_t weight = share->rest;
    bool overflows = false;
    const struct json *given = json_get(origin, "weight");
    if (json_is(given, JSON_NUMBER)) {
        /* Halves may add up to a whole, so an origin can need more decimals than its line. */
        int decimals = profile->metrics.at[profile->metric].decimals;
        if (folded_parse_weight(share->reader, profile->metric, given->text, &weight) != 0)
            return;
        int64_t finer =
            number_power_of_ten(profile->metrics.at[profile->metric].decimals - decimals);
        overflows = __builtin_mul_overflow(share->rest, finer, &share->rest);
    }
    if (overflows || __builtin_sub_overflow(share->rest, weight, &share->rest))
        reader_fail(share->reader, "the weights of this line's origins overflow 64 bits");
    profile_add(profile, profile_intern_cell(profile, cell), profile->metric, weight, NO_TIME);
}

static void add_entries(struct metadata_reader *state, struct share *share,
                        const struct json *object)
{
    struct reader *reader = share->reader;
    struct profile *profile = reader->profile;
    JSON_FOR_EACH (entry, json_get(object, "prof.entries")) {
        const struct json *data = json_get(entry, "data");
        if (!json_is(data, JSON_OBJECT) || !data->count)
            continue;
        JSON_FOR_EACH (member, data)
            json_format(object_key(&state->metadata, member->key), member);
        uint32_t metadata = profile_string(profile, object_finish(&state->metadata));
        JSON_FOR_EACH (origin, json_get(entry, "origins"))
            add_origin(share, metadata, origin);
    }
    int64_t left_out = json_integer(json_get(object, "prof.left_out"), 0);
    if (left_out > 0) {
        struct cell cell = {.node = share->node, .count = (uint64_t)left_out};
        cell.metadata = profile_string(profile, TEXT(LEFT_OUT_METADATA));
        profile_intern_cell(profile, cell);
    }
    struct text own = own_members(&state->metadata, object);
    const struct json *origin = json_get(object, "prof.origin");
    if (own.size && origin) {
        add_origin(share, profile_string(profile, own), origin);
    } else if (own.size) {
        uint32_t cell = reader_cell(reader, share->node, NO_THREAD, own, reader->input->line);
        profile_add(profile, cell, profile->metric, share->rest, NO_TIME);
        share->rest = 0;
    }
}

uint32_t metadata_read(struct metadata_reader *state, struct reader *reader, uint32_t node,
                       const struct folded_line *line)
{
    struct profile *profile = reader->profile;
    const struct json *object = line->object ? line->object : parse_words(state, line->words);
    struct share share = {reader,
                          with_details(state, reader, node, json_get(object, "prof.frames")), 0};
    if (folded_parse_weight(reader, profile->metric, line->weight, &share.rest) != 0)
        return share.node;
    if (reader_wants_metadata(reader))
        add_entries(state, &share, object);
    uint32_t cell = profile_cell(profile, share.node, NO_THREAD);
    profile_add(profile, cell, profile->metric, share.rest, NO_TIME);
    add_count(profile, cell, "calls", json_get(object, "calls"));
    add_count(profile, cell, "samples", json_get(object, "prof.samples"));
    return share.node;
}

void metadata_reader_release(struct metadata_reader *state)
{
    object_release(&state->metadata);
    json_document_release(&state->document);
    ARRAY_RELEASE(state->frames);
}
