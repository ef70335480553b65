#include "formats/pprof/write.h"

#include "base/number.h"
#include "formats/pprof/mappings.h"
#include "formats/pprof/thread_labels.h"
#include "parse/json_stream.h"
#include "parse/protobuf.h"
#include "shapes/located/values.h"
#include "shapes/stored.h"

struct pprof_writer {
    struct writer *writer;
    const struct profile *profile;
    struct encoder encoder;
    ARRAY(uint32_t) metrics; /* those that are written; in a diff, only the new side */
    struct text *thread_labels;
    struct map metadata_numbers; /* from metadata's string to its place in `metadata_labels` */
    ARRAY(struct text) metadata_labels;
    struct arena texts;
    struct json_document document;
    struct buffer message, part, key;
    bool has_nested_metadata;
};

static int choose_metrics(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    struct writer *writer = pprof->writer;
    for (uint32_t i = 0; i < profile->metrics.count && !writer->error->failed; i++) {
        if (profile->baseline != NO_ID && i != profile->metric && i != profile->baseline)
            continue;
        if (located_check_whole(profile, i, "pprof", writer->warnings, writer->error) &&
            i != profile->baseline)
            ARRAY_PUSH(pprof->metrics, i);
    }
    return writer->error->failed ? -1 : 0;
}

static void write_type(struct pprof_writer *pprof, uint32_t number, struct text name,
                       struct text unit)
{
    protobuf_add_varint(&pprof->message, TYPE_NAME, encoder_string(&pprof->encoder, name));
    protobuf_add_varint(&pprof->message, TYPE_UNIT, encoder_string(&pprof->encoder, unit));
    encoder_add(&pprof->encoder, number, &pprof->message);
}

static struct text type_name(const struct profile *profile, uint32_t metric)
{
    return profile->baseline != NO_ID ? TEXT("change")
                                      : profile_text(profile, profile->metrics.at[metric].name);
}

/* Adds a field of the Profile message that is a string. */
static void write_text(struct pprof_writer *pprof, uint32_t number, struct text text)
{
    uint32_t index = encoder_string(&pprof->encoder, text);
    protobuf_add_varint(&pprof->encoder.fields, number, index);
}

static void write_signature(struct pprof_writer *pprof)
{
    struct object signature = {0};
    object_add_integer(&signature, "version", PPROF_VERSION);
    profile_format_facts(pprof->profile, object_key(&signature, TEXT("info")));
    if (pprof->profile->baseline == NO_ID)
        stored_add_meanings(&signature, pprof->profile);
    encoder_describe_functions(&pprof->encoder, &signature);
    buffer_set(&pprof->part, TEXT(PPROF_SIGNATURE));
    buffer_add(&pprof->part, object_finish(&signature));
    object_release(&signature);
    write_text(pprof, PROFILE_COMMENT, buffer_text(&pprof->part));
}

/* pprof compares two profiles only if their period types agree, so there always is one. */
static void write_period(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    const struct pprof_header *header = &profile->pprof;
    if (!header->is_known || profile->baseline != NO_ID) {
        write_type(pprof, PROFILE_PERIOD_TYPE, type_name(profile, profile->metric),
                   located_unit(profile, profile->metric));
        return;
    }
    write_type(pprof, PROFILE_PERIOD_TYPE, profile_text(profile, header->period_type),
               profile_text(profile, header->period_unit));
    protobuf_add_varint(&pprof->encoder.fields, PROFILE_PERIOD, (uint64_t)header->period);
}

static void write_header(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    struct buffer *fields = &pprof->encoder.fields;
    for (size_t i = 0; i < pprof->metrics.count; i++)
        write_type(pprof, PROFILE_SAMPLE_TYPE, type_name(profile, pprof->metrics.at[i]),
                   located_unit(profile, pprof->metrics.at[i]));
    write_period(pprof);
    write_text(pprof, PROFILE_DEFAULT_SAMPLE_TYPE, type_name(profile, profile->metric));
    if (profile->start_ns >= EARLIEST_DATE_NS)
        protobuf_add_varint(fields, PROFILE_TIME_NS, (uint64_t)profile->start_ns);
    protobuf_add_varint(fields, PROFILE_DURATION_NS,
                        (uint64_t)number_subtract_clamped(profile->end_ns, profile->start_ns));
    /* The frames that had names are dropped already; the expressions are for those still to come.
     */
    if (mappings_write(&pprof->encoder)) {
        write_text(pprof, PROFILE_DROP_FRAMES, profile_text(profile, profile->pprof.drop_frames));
        write_text(pprof, PROFILE_KEEP_FRAMES, profile_text(profile, profile->pprof.keep_frames));
    }
}

/* These two add a label to `message`. */
static void add_string_label(struct pprof_writer *pprof, struct text key, struct text string)
{
    pprof->part.size = 0;
    protobuf_add_varint(&pprof->part, LABEL_KEY, encoder_string(&pprof->encoder, key));
    protobuf_add_varint(&pprof->part, LABEL_STRING, encoder_string(&pprof->encoder, string));
    protobuf_add_bytes(&pprof->message, SAMPLE_LABEL, buffer_text(&pprof->part));
}

static void add_number_label(struct pprof_writer *pprof, struct text key, int64_t number,
                             struct text unit)
{
    /* pprof drops a zero that has no unit, and takes the key for the unit of any other number. */
    if (!number && !unit.size)
        unit = key;
    pprof->part.size = 0;
    protobuf_add_varint(&pprof->part, LABEL_KEY, encoder_string(&pprof->encoder, key));
    protobuf_add_varint(&pprof->part, LABEL_NUMBER, (uint64_t)number);
    protobuf_add_varint(&pprof->part, LABEL_UNIT, encoder_string(&pprof->encoder, unit));
    protobuf_add_bytes(&pprof->message, SAMPLE_LABEL, buffer_text(&pprof->part));
}

static struct text keep_labels(struct pprof_writer *pprof)
{
    struct text labels = arena_copy(&pprof->texts, buffer_text(&pprof->message));
    pprof->message.size = 0;
    return labels;
}

static struct text labels_of_thread(struct pprof_writer *pprof, uint32_t id)
{
    const struct profile *profile = pprof->profile;
    const struct thread *thread = &profile->threads.at[id];
    if (id == NO_THREAD || pprof->thread_labels[id].at)
        return pprof->thread_labels[id];
    if (thread->name)
        add_string_label(pprof, text_of(pprof_thread_key(THREAD_NAME)),
                         profile_text(profile, thread->name));
    if (thread->process)
        add_string_label(pprof, text_of(pprof_thread_key(THREAD_PROCESS)),
                         profile_text(profile, thread->process));
    if (thread->tid != UNKNOWN_PID)
        add_number_label(pprof, text_of(pprof_thread_key(THREAD_TID)), thread->tid, TEXT(""));
    if (thread->pid != UNKNOWN_PID)
        add_number_label(pprof, text_of(pprof_thread_key(THREAD_PID)), thread->pid, TEXT(""));
    return pprof->thread_labels[id] = keep_labels(pprof);
}

static void add_scalar(struct pprof_writer *pprof, struct text key, const struct json *value)
{
    int64_t number;
    struct text unit = {0};
    if (value->type == JSON_NUMBER
            ? number_parse_integer(value->text, &number)
            : located_parse_amount(pprof->profile, key, value->text, &number, &unit))
        add_number_label(pprof, key, number, unit);
    else if (value->text.size)
        add_string_label(pprof, key, value->text);
    pprof->has_nested_metadata |= value->count > 0;
}

static struct text labels_of_metadata(struct pprof_writer *pprof, uint32_t metadata)
{
    uint32_t *number = map_at(&pprof->metadata_numbers, metadata);
    if (*number != NO_ID)
        return pprof->metadata_labels.at[*number];
    JSON_FOR_EACH (member, json_parse(&pprof->document, profile_text(pprof->profile, metadata))) {
        bool is_taken = pprof_thread_label(member->key) != NOT_A_THREAD_LABEL;
        buffer_set(&pprof->key, text_of(is_taken ? PPROF_METADATA_PREFIX : ""));
        buffer_add(&pprof->key, member->key);
        if (member->type != JSON_ARRAY) {
            add_scalar(pprof, buffer_text(&pprof->key), member);
            continue;
        }
        JSON_FOR_EACH (item, member)
            add_scalar(pprof, buffer_text(&pprof->key), item);
    }
    struct text labels = keep_labels(pprof);
    *number = (uint32_t)pprof->metadata_labels.count;
    ARRAY_PUSH(pprof->metadata_labels, labels);
    return labels;
}

/* Puts the cell's values in `part`, and says whether any is not zero. */
static bool pack_values(struct pprof_writer *pprof, uint32_t cell, bool is_old_side)
{
    const struct profile *profile = pprof->profile;
    bool has_weight = false;
    pprof->part.size = 0;
    for (size_t i = 0; i < pprof->metrics.count; i++) {
        const struct metric *metric =
            &profile->metrics.at[is_old_side ? profile->baseline : pprof->metrics.at[i]];
        int64_t value = metric_weight(metric, cell) / number_power_of_ten(metric->decimals);
        buffer_add_varint(&pprof->part, (uint64_t)(is_old_side ? -value : value));
        has_weight |= value != 0;
    }
    return has_weight;
}

static void write_sample(struct pprof_writer *pprof, uint32_t id, bool is_old_side)
{
    const struct cell *cell = &pprof->profile->cells.at[id];
    struct text thread = labels_of_thread(pprof, cell->thread);
    struct text metadata = labels_of_metadata(pprof, cell->metadata);
    /* Metadata is worth a sample of zeros, and so is a profile that would otherwise have none. */
    if (!pack_values(pprof, id, is_old_side) && (is_old_side || (id && !metadata.size)))
        return;
    protobuf_add_bytes(&pprof->message, SAMPLE_VALUE, buffer_text(&pprof->part));
    pprof->part.size = 0;
    encoder_stack(&pprof->encoder, cell->node, &pprof->part);
    protobuf_add_bytes(&pprof->message, SAMPLE_LOCATION, buffer_text(&pprof->part));
    buffer_add(&pprof->message, thread);
    buffer_add(&pprof->message, metadata);
    if (is_old_side)
        add_string_label(pprof, TEXT("pprof::base"), TEXT("true"));
    encoder_add(&pprof->encoder, PROFILE_SAMPLE, &pprof->message);
}

static void write_profile(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    struct output *output = pprof->writer->output;
    pprof->thread_labels = memory_new(profile->threads.count, sizeof *pprof->thread_labels);
    encoder_init(&pprof->encoder, profile, output, pprof->writer->jobs);
    write_header(pprof);
    for (uint32_t cell = 0; cell < profile->cells.count && !output->fault; cell++) {
        write_sample(pprof, cell, false);
        if (profile->baseline != NO_ID)
            write_sample(pprof, cell, true);
    }
    write_signature(pprof);
    encoder_finish(&pprof->encoder);
    if (pprof->has_nested_metadata)
        warnings_add(pprof->writer->warnings, false,
                     "left out nested metadata, as pprof's labels are flat; "
                     "--to speedscope keeps it");
}

int pprof_write(struct writer *writer)
{
    struct pprof_writer pprof = {.writer = writer, .profile = writer->profile};
    int status = choose_metrics(&pprof);
    if (status == 0)
        write_profile(&pprof);
    ARRAY_RELEASE(pprof.metrics);
    free(pprof.thread_labels);
    map_release(&pprof.metadata_numbers);
    ARRAY_RELEASE(pprof.metadata_labels);
    arena_release(&pprof.texts);
    json_document_release(&pprof.document);
    buffer_release(&pprof.message);
    buffer_release(&pprof.part);
    buffer_release(&pprof.key);
    return status;
}
