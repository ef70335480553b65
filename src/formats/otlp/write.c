/*
 * Writes a ProfilesData message, which is also the body of an export request: a resource for each
 * process, with one scope, and in that a profile for each metric.
 */
#include "formats/otlp/write.h"

#include "base/map.h"
#include "base/number.h"
#include "formats/otlp/encoder.h"
#include "formats/otlp/keys.h"
#include "formats/otlp/revision.h"
#include "formats/otlp/rows.h"
#include "parse/json_stream.h"
#include "shapes/located/values.h"
#include "shapes/stored.h"

struct encoded_metadata {
    struct text attributes; /* packed indices */
    uint32_t link;
};

struct otlp_writer {
    const struct profile *profile;
    struct weight_rows rows;
    size_t next_row;
    struct otlp_encoder encoder;
    struct map metadata_places; /* from metadata's string to its place in `metadata` */
    ARRAY(struct encoded_metadata) metadata;
    struct arena texts;
    struct json_document document;
    /* The messages at hand, each of which goes into the one before. */
    struct buffer resource, scope, item, sample, part, value;
};

/* Moves `inner` into a field of `outer`. */
static void nest(struct buffer *outer, uint32_t number, struct buffer *inner)
{
    protobuf_add_bytes(outer, number, buffer_text(inner));
    inner->size = 0;
}

static uint32_t encode_member(struct otlp_writer *otlp, const struct json *member)
{
    buffer_set(&otlp->value, text_of(otlp_is_thread_key(member->key) ? METADATA_PREFIX : ""));
    buffer_add(&otlp->value, member->key);
    struct text key = buffer_text(&otlp->value);
    int64_t number;
    struct text unit;
    uint32_t index = member->type == JSON_STRING &&
                             located_parse_amount(otlp->profile, key, member->text, &number, &unit)
                         ? otlp_encode_number_attribute(&otlp->encoder, key, number, unit)
                         : otlp_encode_json_attribute(&otlp->encoder, key, member);
    otlp->value.size = 0;
    return index;
}

static struct encoded_metadata encode_metadata(struct otlp_writer *otlp, uint32_t string)
{
    uint32_t *place = map_at(&otlp->metadata_places, string);
    if (*place != NO_ID)
        return otlp->metadata.at[*place];
    const struct json *members = json_parse(&otlp->document, profile_text(otlp->profile, string));
    const struct json *trace = json_get(members, "trace");
    const struct json *span = json_get(members, "span");
    uint32_t link = otlp_encode_link(&otlp->encoder, json_text(trace), json_text(span));
    JSON_FOR_EACH (member, members)
        if (!link || (member != trace && member != span))
            buffer_add_varint(&otlp->part, encode_member(otlp, member));
    struct encoded_metadata encoded = {arena_copy(&otlp->texts, buffer_text(&otlp->part)), link};
    otlp->part.size = 0;
    *place = (uint32_t)otlp->metadata.count;
    ARRAY_PUSH(otlp->metadata, encoded);
    return encoded;
}

static void identify_sample(struct otlp_writer *otlp, const struct cell *cell)
{
    const struct sample_numbers *numbers = otlp_newest_revision.sample;
    const struct thread *thread = &otlp->profile->threads.at[cell->thread];
    struct otlp_encoder *encoder = &otlp->encoder;
    struct encoded_metadata metadata = encode_metadata(otlp, cell->metadata);
    protobuf_add_varint(&otlp->sample, numbers->stack, otlp_encode_stack(encoder, cell->node));
    if (thread->name)
        buffer_add_varint(&otlp->part,
                          otlp_encode_text_attribute(encoder, KEY_THREAD_NAME,
                                                     profile_text(otlp->profile, thread->name)));
    if (thread->tid != UNKNOWN_PID)
        buffer_add_varint(&otlp->part, otlp_encode_number_attribute(encoder, TEXT(KEY_THREAD_ID),
                                                                    thread->tid, TEXT("")));
    buffer_add(&otlp->part, metadata.attributes);
    if (otlp->part.size)
        nest(&otlp->sample, numbers->attributes, &otlp->part);
    protobuf_add_varint(&otlp->sample, numbers->link, metadata.link);
}

/* Takes the rows of the next cell. */
static void add_sample(struct otlp_writer *otlp)
{
    const struct sample_numbers *numbers = otlp_newest_revision.sample;
    const struct weight_row *first = &otlp->rows.list.at[otlp->next_row];
    identify_sample(otlp, &otlp->profile->cells.at[first->cell]);
    for (; otlp->next_row < otlp->rows.list.count; otlp->next_row++) {
        const struct weight_row *row = &otlp->rows.list.at[otlp->next_row];
        if (row->cell != first->cell || row->column != first->column)
            break;
        buffer_add_varint(&otlp->part, (uint64_t)row->value);
        if (row->time_ns != NO_TIME)
            protobuf_add_word(&otlp->value, (uint64_t)row->time_ns);
    }
    nest(&otlp->sample, numbers->values, &otlp->part);
    if (otlp->value.size)
        nest(&otlp->sample, numbers->timestamps, &otlp->value);
    nest(&otlp->item, PROFILE_SAMPLES, &otlp->sample);
}

static void add_type(struct otlp_writer *otlp, uint32_t number, uint32_t name, struct text unit)
{
    protobuf_add_varint(&otlp->part, VALUE_TYPE_NAME,
                        otlp_encode_string(&otlp->encoder, profile_text(otlp->profile, name)));
    protobuf_add_varint(&otlp->part, VALUE_TYPE_UNIT, otlp_encode_string(&otlp->encoder, unit));
    nest(&otlp->item, number, &otlp->part);
}

static bool has_row(const struct otlp_writer *otlp, uint32_t process)
{
    return otlp->next_row < otlp->rows.list.count &&
           otlp->rows.list.at[otlp->next_row].process == process;
}

static void add_profile(struct otlp_writer *otlp, uint32_t process, uint32_t column)
{
    const struct profile *profile = otlp->profile;
    const struct profile_numbers *numbers = otlp_newest_revision.profile;
    uint32_t metric = otlp->rows.metrics.at[column];
    add_type(otlp, PROFILE_SAMPLE_TYPES, profile->metrics.at[metric].name,
             located_unit(profile, metric));
    while (has_row(otlp, process) && otlp->rows.list.at[otlp->next_row].column == column)
        add_sample(otlp);
    if (profile->start_ns >= EARLIEST_DATE_NS)
        protobuf_add_fixed64(&otlp->item, numbers->time, (uint64_t)profile->start_ns);
    protobuf_add_varint(&otlp->item, numbers->duration,
                        (uint64_t)number_subtract_clamped(profile->end_ns, profile->start_ns));
    if (profile->pprof.is_known && profile->pprof.period) {
        add_type(otlp, numbers->period_type, profile->pprof.period_type,
                 profile_text(profile, profile->pprof.period_unit));
        protobuf_add_varint(&otlp->item, numbers->period, (uint64_t)profile->pprof.period);
    }
    nest(&otlp->scope, SCOPE_ITEMS, &otlp->item);
}

/* Adds a KeyValue to the description in `item`. Its AnyValue is in `value`. */
static void add_attribute(struct otlp_writer *otlp, uint32_t number, const char *key)
{
    protobuf_add_bytes(&otlp->part, ATTRIBUTE_KEY, text_of(key));
    nest(&otlp->part, ATTRIBUTE_VALUE, &otlp->value);
    nest(&otlp->item, number, &otlp->part);
}

static void describe_scope(struct otlp_writer *otlp, bool is_first)
{
    protobuf_add_bytes(&otlp->item, SCOPE_NAME, TEXT(OUR_SCOPE));
    if (is_first) {
        struct object signature = {0};
        object_add_integer(&signature, "version", SIGNATURE_VERSION);
        profile_format_facts(otlp->profile, object_key(&signature, TEXT("info")));
        stored_add_meanings(&signature, otlp->profile);
        protobuf_add_bytes(&otlp->value, VALUE_STRING, object_finish(&signature));
        add_attribute(otlp, SCOPE_ATTRIBUTES, KEY_SIGNATURE);
        object_release(&signature);
    }
    nest(&otlp->scope, SCOPE_DESCRIPTION, &otlp->item);
}

static void describe_resource(struct otlp_writer *otlp)
{
    const struct profile *profile = otlp->profile;
    uint32_t cell = otlp->rows.list.at[otlp->next_row].cell;
    const struct thread *thread = &profile->threads.at[profile->cells.at[cell].thread];
    if (thread->pid != UNKNOWN_PID) {
        protobuf_add_present(&otlp->value, VALUE_INTEGER, (uint64_t)thread->pid);
        add_attribute(otlp, DESCRIPTION_ATTRIBUTES, KEY_PROCESS_ID);
    }
    if (thread->process) {
        protobuf_add_bytes(&otlp->value, VALUE_STRING, profile_text(profile, thread->process));
        add_attribute(otlp, DESCRIPTION_ATTRIBUTES, KEY_PROCESS_NAME);
    }
    nest(&otlp->resource, RESOURCE_DESCRIPTION, &otlp->item);
}

/* The first lists every metric, since its first profile is the default. */
static void add_resource(struct otlp_writer *otlp, uint32_t process)
{
    if (has_row(otlp, process))
        describe_resource(otlp);
    for (uint32_t column = 0; process == 0 && column < otlp->rows.metrics.count; column++)
        add_profile(otlp, process, column);
    while (has_row(otlp, process))
        add_profile(otlp, process, otlp->rows.list.at[otlp->next_row].column);
    /* Last, so that a long signature does not hide the profiles from format detection. */
    describe_scope(otlp, process == 0);
    nest(&otlp->resource, RESOURCE_SCOPES, &otlp->scope);
}

static void write_message(struct otlp_writer *otlp, struct output *output)
{
    otlp_encoder_init(&otlp->encoder, otlp->profile);
    for (uint32_t process = 0; process == 0 || has_row(otlp, process); process++) {
        add_resource(otlp, process);
        nest(&output->pending, DATA_RESOURCES, &otlp->resource);
        output_drain(output);
    }
    otlp_encode_dictionary(&otlp->encoder, &otlp->resource);
    nest(&output->pending, DATA_DICTIONARY, &otlp->resource);
    otlp_encoder_release(&otlp->encoder);
}

int otlp_write(struct writer *writer)
{
    struct otlp_writer otlp = {.profile = writer->profile};
    int status = weight_rows_init(&otlp.rows, writer);
    if (status == 0)
        write_message(&otlp, writer->output);
    weight_rows_release(&otlp.rows);
    map_release(&otlp.metadata_places);
    ARRAY_RELEASE(otlp.metadata);
    arena_release(&otlp.texts);
    json_document_release(&otlp.document);
    struct buffer *buffers[] = {&otlp.resource, &otlp.scope, &otlp.item,
                                &otlp.sample,   &otlp.part,  &otlp.value};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    return status;
}
