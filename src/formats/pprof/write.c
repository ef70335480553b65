#include "base/number.h"
#include "formats/pprof/encoder.h"
#include "parse/json_stream.h"
#include "parse/protobuf.h"
#include "shapes/stored.h"

/* September 2001. A clock that reads less has not been counting since 1970. */
#define EARLIEST_DATE_NS INT64_C(1000000000000000000)

struct pprof_writer {
    struct writer *writer;
    const struct profile *profile;
    struct encoder encoder;
    ARRAY(uint32_t) metrics; /* those that are written; in a diff, only the new side */
    struct text *thread_labels;
    struct map metadata_numbers; /* from metadata's string to its place in `metadata_labels` */
    ARRAY(struct text) add_labels;
    struct arena texts;
    struct json_document document;
    struct buffer message, part, key;
    bool has_nested_metadata;
};

static bool has_fractions(const struct metric *metric)
{
    int64_t one = number_power_of_ten(metric->decimals);
    for (size_t i = 0; metric->decimals && i < metric->weights.values.count; i++)
        if (metric->weights.values.at[i] % one)
            return true;
    return false;
}

static int choose_metrics(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        const char *name = profile_text(profile, profile->metrics.at[i].name).at;
        bool is_needed = i == profile->metric || i == profile->baseline;
        bool is_whole = !has_fractions(&profile->metrics.at[i]);
        if (is_needed && !is_whole)
            return error_set(pprof->writer->error,
                             "'%s' has fractions, and pprof holds only whole numbers; "
                             "--to speedscope, folded and svg keep them",
                             name);
        if (profile->baseline != NO_ID && i != profile->metric)
            continue;
        if (is_whole)
            ARRAY_PUSH(pprof->metrics, i);
        else
            warnings_add(pprof->writer->warnings, false,
                         "left out the metric '%s', as pprof cannot hold its fractions", name);
    }
    return 0;
}

static uint32_t write_type(struct pprof_writer *pprof, uint32_t number, uint32_t id)
{
    const struct metric *metric = &pprof->profile->metrics.at[id];
    bool is_diff = pprof->profile->baseline != NO_ID;
    uint32_t name = encoder_string(
        &pprof->encoder, is_diff ? TEXT("change") : profile_text(pprof->profile, metric->name));
    protobuf_add_varint(&pprof->message, TYPE_NAME, name);
    if (metric->unit != UNIT_NONE)
        protobuf_add_varint(&pprof->message, TYPE_UNIT,
                            encoder_string(&pprof->encoder, text_of(unit_name(metric->unit))));
    encoder_add(&pprof->encoder, number, &pprof->message);
    return name;
}

static void write_signature(struct pprof_writer *pprof)
{
    struct object signature = {0};
    object_add_integer(&signature, "version", PPROF_VERSION);
    profile_format_facts(pprof->profile, object_key(&signature, TEXT("info")));
    if (pprof->profile->baseline == NO_ID)
        stored_add_meanings(&signature, pprof->profile);
    buffer_set(&pprof->part, TEXT(PPROF_SIGNATURE));
    buffer_add(&pprof->part, object_finish(&signature));
    object_release(&signature);
    uint32_t comment = encoder_string(&pprof->encoder, buffer_text(&pprof->part));
    protobuf_add_varint(&pprof->encoder.fields, PROFILE_COMMENT, comment);
}

static void write_header(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    struct buffer *fields = &pprof->encoder.fields;
    for (size_t i = 0; i < pprof->metrics.count; i++)
        write_type(pprof, PROFILE_SAMPLE_TYPE, pprof->metrics.at[i]);
    /* pprof compares two profiles only if their period types agree. */
    uint32_t chosen = write_type(pprof, PROFILE_PERIOD_TYPE, profile->metric);
    protobuf_add_varint(fields, PROFILE_DEFAULT_SAMPLE_TYPE, chosen);
    if (profile->start_ns >= EARLIEST_DATE_NS)
        protobuf_add_varint(fields, PROFILE_TIME_NS, (uint64_t)profile->start_ns);
    protobuf_add_varint(fields, PROFILE_DURATION_NS,
                        (uint64_t)number_subtract_clamped(profile->end_ns, profile->start_ns));
    write_signature(pprof);
}

/* Adds a label to `message`: the string if there is one, and otherwise the number. */
static void add_label(struct pprof_writer *pprof, struct text key, struct text string,
                      int64_t number)
{
    uint32_t key_index = encoder_string(&pprof->encoder, key);
    pprof->part.size = 0;
    protobuf_add_varint(&pprof->part, LABEL_KEY, key_index);
    protobuf_add_varint(&pprof->part, LABEL_STRING, encoder_string(&pprof->encoder, string));
    protobuf_add_varint(&pprof->part, LABEL_NUMBER, (uint64_t)number);
    /* pprof drops a zero that has no unit, and takes the key for the unit of any other number. */
    if (!string.size && !number)
        protobuf_add_varint(&pprof->part, LABEL_UNIT, key_index);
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
        add_label(pprof, text_of(pprof_thread_key(THREAD_NAME)),
                  profile_text(profile, thread->name), 0);
    if (thread->process)
        add_label(pprof, text_of(pprof_thread_key(THREAD_PROCESS)),
                  profile_text(profile, thread->process), 0);
    if (thread->tid != UNKNOWN_PID)
        add_label(pprof, text_of(pprof_thread_key(THREAD_TID)), TEXT(""), thread->tid);
    if (thread->pid != UNKNOWN_PID)
        add_label(pprof, text_of(pprof_thread_key(THREAD_PID)), TEXT(""), thread->pid);
    return pprof->thread_labels[id] = keep_labels(pprof);
}

static void add_scalar(struct pprof_writer *pprof, struct text key, const struct json *value)
{
    int64_t number;
    if (value->type == JSON_NUMBER && number_parse_integer(value->text, &number))
        add_label(pprof, key, TEXT(""), number);
    else if (value->text.size)
        add_label(pprof, key, value->text, 0);
    pprof->has_nested_metadata |= value->count > 0;
}

static struct text labels_of_metadata(struct pprof_writer *pprof, uint32_t metadata)
{
    uint32_t *number = map_at(&pprof->metadata_numbers, metadata);
    if (*number != NO_ID)
        return pprof->add_labels.at[*number];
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
    *number = (uint32_t)pprof->add_labels.count;
    ARRAY_PUSH(pprof->add_labels, labels);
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
        add_label(pprof, TEXT("pprof::base"), TEXT("true"), 0);
    encoder_add(&pprof->encoder, PROFILE_SAMPLE, &pprof->message);
}

static void write_profile(struct pprof_writer *pprof)
{
    const struct profile *profile = pprof->profile;
    struct output *output = pprof->writer->output;
    pprof->thread_labels = memory_new(profile->threads.count, sizeof *pprof->thread_labels);
    encoder_init(&pprof->encoder, profile, output);
    write_header(pprof);
    for (uint32_t cell = 0; cell < profile->cells.count && !output->fault; cell++) {
        write_sample(pprof, cell, false);
        if (profile->baseline != NO_ID)
            write_sample(pprof, cell, true);
    }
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
    ARRAY_RELEASE(pprof.add_labels);
    arena_release(&pprof.texts);
    json_document_release(&pprof.document);
    buffer_release(&pprof.message);
    buffer_release(&pprof.part);
    buffer_release(&pprof.key);
    return status;
}
