/* Reads in two passes, since a sample means nothing until the tables that follow it are known. */
#include "formats/pprof/read.h"

#include "base/limits.h"
#include "base/number.h"
#include "formats/pprof/labels.h"
#include "formats/pprof/locations.h"
#include "parse/json_stream.h"
#include "parse/protobuf.h"
#include "shapes/stored.h"

#include <inttypes.h>

/* A location of a stack, and the node that it leads to. */
struct step {
    uint32_t row, node;
};

struct pprof {
    struct reader *reader;
    struct tables tables;
    struct locations locations;
    struct labels labels;
    ARRAY(int64_t) factors;  /* by metric: from the file's unit to the base unit */
    ARRAY(uint32_t) stack;   /* rows of locations, leaf first */
    ARRAY(struct step) path; /* the last stack, root first, as the next often starts like it */
    struct json_document document;
    const struct json *signature; /* or NULL */
    ARRAY(int64_t) values;
    struct buffer scratch;
};

static int read_signature(struct pprof *pprof, struct text json)
{
    const struct json *signature = pprof->signature = json_parse(&pprof->document, json);
    int64_t version = json_integer(json_get(signature, "version"), 0);
    JSON_FOR_EACH (fact, json_get(signature, "info"))
        profile_add_fact(pprof->reader->profile, fact->key, json_text(fact));
    stored_read_meanings(pprof->reader->profile, json_get(signature, "meanings"));
    pprof->tables.is_ours = true;
    if (version <= PPROF_VERSION)
        return 0;
    return reader_fail(pprof->reader,
                       "prof's comment has version %" PRId64
                       ", and this prof reads up to %d; use a newer prof",
                       version, PPROF_VERSION);
}

static int read_comments(struct pprof *pprof)
{
    size_t others = 0;
    for (size_t i = 0; i < pprof->tables.comments.count; i++) {
        struct text comment = tables_string(&pprof->tables, pprof->tables.comments.at[i]);
        if (!text_drop_prefix(&comment, PPROF_SIGNATURE)) {
            pprof->scratch.size = 0;
            buffer_printf(&pprof->scratch, others ? "comment %zu" : "comment", others + 1);
            profile_add_fact(pprof->reader->profile, buffer_text(&pprof->scratch), comment);
            others++;
        } else if (!pprof->tables.is_ours && read_signature(pprof, comment) != 0) {
            return -1;
        }
    }
    return 0;
}

static void add_facts(struct pprof *pprof)
{
    struct tables *tables = &pprof->tables;
    struct profile *profile = pprof->reader->profile;
    const uint64_t *scalars = tables->scalars.at;
    if (scalars[PROFILE_PERIOD]) {
        struct varint_fields type = tables_record(tables, tables->period_type);
        pprof->scratch.size = 0;
        buffer_printf(&pprof->scratch, "%" PRId64 " ", (int64_t)scalars[PROFILE_PERIOD]);
        buffer_add(&pprof->scratch, tables_string(tables, type.at[TYPE_UNIT]));
        profile_add_fact(profile, TEXT("period"), text_trim(buffer_text(&pprof->scratch)));
    }
    if (tables->mappings.rows.count && !tables->is_ours) {
        struct varint_fields program = tables_record(tables, tables->mappings.rows.at[0]);
        profile_add_fact(profile, TEXT("program"), tables_string(tables, program.at[MAPPING_FILE]));
        profile_add_fact(profile, TEXT("build id"),
                         tables_string(tables, program.at[MAPPING_BUILD_ID]));
    }
    profile_add_fact(profile, TEXT("drop_frames"),
                     tables_string(tables, scalars[PROFILE_DROP_FRAMES]));
    profile_add_fact(profile, TEXT("keep_frames"),
                     tables_string(tables, scalars[PROFILE_KEEP_FRAMES]));
    profile_add_fact(profile, TEXT("doc_url"), tables_string(tables, scalars[PROFILE_DOC_URL]));

    int64_t start = (int64_t)scalars[PROFILE_TIME_NS];
    int64_t duration = (int64_t)scalars[PROFILE_DURATION_NS];
    if (start > 0 || duration > 0) {
        profile_cover(profile, start);
        profile_cover(profile, number_add_clamped(start, duration));
    }
}

static void keep_header(struct pprof *pprof)
{
    struct tables *tables = &pprof->tables;
    struct profile *profile = pprof->reader->profile;
    const uint64_t *scalars = tables->scalars.at;
    struct varint_fields type = tables_record(tables, tables->period_type);
    struct pprof_header *header = &profile->pprof;
    *header = (struct pprof_header){.is_known = true, .period = (int64_t)scalars[PROFILE_PERIOD]};
    header->period_type = profile_string(profile, tables_string(tables, type.at[TYPE_NAME]));
    header->period_unit = profile_string(profile, tables_string(tables, type.at[TYPE_UNIT]));
    header->drop_frames =
        profile_string(profile, tables_string(tables, scalars[PROFILE_DROP_FRAMES]));
    header->keep_frames =
        profile_string(profile, tables_string(tables, scalars[PROFILE_KEEP_FRAMES]));
}

static void add_metric(struct pprof *pprof, struct text name, struct text unit_text)
{
    struct profile *profile = pprof->reader->profile;
    struct scaled_unit unit;
    if (!unit_text.size)
        unit_text = text_of(pprof->reader->options->unit);
    bool is_known = unit_parse(unit_text, &unit);
    if (!is_known) /* "objects", "cycles" */
        unit = (struct scaled_unit){unit_text.size ? UNIT_COUNT : UNIT_NONE, 1};
    buffer_set(&pprof->scratch, name.size ? name : TEXT("weight"));
    /* Two sample types may have one name, and are not to be summed. */
    size_t place = profile->metrics.count;
    while (profile_metric(profile, buffer_text(&pprof->scratch), unit.base) != place &&
           !profile->fault.failed)
        buffer_printf(&pprof->scratch, "#%zu", place + 1);
    if (!is_known && place < profile->metrics.count)
        profile->metrics.at[place].unit_word = profile_string(profile, unit_text);
    ARRAY_PUSH(pprof->factors, unit.factor);
}

static int add_metrics(struct pprof *pprof)
{
    struct tables *tables = &pprof->tables;
    struct profile *profile = pprof->reader->profile;
    struct text chosen = tables_string(tables, tables->scalars.at[PROFILE_DEFAULT_SAMPLE_TYPE]);
    if (!tables->sample_types.count)
        return tables_refuse(tables, "it has no sample type");
    for (uint32_t i = 0; i < tables->sample_types.count && !profile->fault.failed; i++) {
        struct varint_fields type = tables_record(tables, tables->sample_types.at[i]);
        struct text name = tables_string(tables, type.at[TYPE_NAME]);
        add_metric(pprof, name, tables_string(tables, type.at[TYPE_UNIT]));
        if (profile->metric == NO_ID && chosen.size && text_equal(name, chosen))
            profile->metric = i;
    }
    if (profile->metric == NO_ID)
        profile->metric = (uint32_t)profile->metrics.count - 1;
    stored_assume_meanings(profile);
    return pprof->reader->error->failed || profile->fault.failed ? -1 : 0;
}

static int push_locations(struct pprof *pprof, const struct field *field)
{
    struct cursor ids = protobuf_values(field);
    while (ids.rest.size && pprof->stack.count <= MAX_DEPTH) {
        uint32_t row = table_find(&pprof->tables.locations, cursor_varint(&ids));
        if (row == NO_ID)
            return tables_refuse(&pprof->tables, "a sample names a location that is not listed");
        ARRAY_PUSH(pprof->stack, row);
    }
    return 0;
}

static uint32_t find_node(struct pprof *pprof)
{
    struct profile *profile = pprof->reader->profile;
    const struct locations *locations = &pprof->locations;
    const uint32_t *rows = pprof->stack.at;
    size_t left = pprof->stack.count;
    if (!profile_check_depth(profile, left))
        return ROOT_NODE;
    size_t pruned = locations_count_pruned(locations, rows, left);
    size_t shared = 0;
    for (; left > pruned && shared < pprof->path.count &&
           pprof->path.at[shared].row == rows[left - 1];
         left--)
        shared++;
    pprof->path.count = shared;
    uint32_t node = shared ? pprof->path.at[shared - 1].node : ROOT_NODE;
    while (left > pruned && !profile->fault.failed) {
        const struct listed_location *location = &locations->list[rows[--left]];
        node = profile_reversed_stack(profile, node, locations->frames.at + location->first_frame,
                                      location->frame_count);
        ARRAY_PUSH(pprof->path, (struct step){rows[left], node});
    }
    return node;
}

static bool push_values(struct pprof *pprof, const struct field *field)
{
    struct cursor values = protobuf_values(field);
    while (values.rest.size) {
        int64_t value = (int64_t)cursor_varint(&values);
        ARRAY_PUSH(pprof->values, value);
    }
    return !values.failed;
}

static int add_weights(struct pprof *pprof, struct label_set labels, uint64_t position)
{
    struct profile *profile = pprof->reader->profile;
    if (pprof->values.count != pprof->factors.count)
        return tables_refuse(&pprof->tables, "a sample does not have one value for each type");
    uint32_t node = find_node(pprof);
    uint32_t cell = reader_cell(pprof->reader, node, labels.thread, labels.metadata, position);
    for (uint32_t metric = 0; metric < pprof->values.count; metric++) {
        int64_t weight;
        if (__builtin_mul_overflow(pprof->values.at[metric], pprof->factors.at[metric], &weight))
            return reader_fail(pprof->reader, "a value of sample %" PRIu64 " overflows 64 bits",
                               position);
        profile_add(profile, cell, metric, weight, NO_TIME);
    }
    return profile->fault.failed || pprof->reader->error->failed ? -1 : 0;
}

static int add_sample(struct pprof *pprof, struct text bytes, uint64_t position)
{
    struct cursor message = cursor_over(bytes);
    struct text labels = {0};
    bool is_sound = true;
    pprof->stack.count = pprof->values.count = 0;
    const char *start = bytes.at;
    for (struct field field; protobuf_next(&message, &field); start = message.rest.at) {
        if (field.number == SAMPLE_LOCATION && push_locations(pprof, &field) != 0)
            return -1;
        if (field.number == SAMPLE_VALUE)
            is_sound &= push_values(pprof, &field);
        if (field.number == SAMPLE_LABEL)
            labels = text_between(labels.size ? labels.at : start, message.rest.at);
    }
    if (message.failed || !is_sound)
        return tables_refuse(&pprof->tables, "a sample is malformed");
    struct label_set set = {NO_THREAD, {0}};
    if (labels.size && pprof->reader->profile->keep & (KEEP_THREADS | KEEP_METADATA))
        set = labels_find(&pprof->labels, labels);
    return add_weights(pprof, set, position);
}

static int read_file(struct pprof *pprof, struct text file)
{
    if (tables_read(&pprof->tables, pprof->reader, file) != 0 || add_metrics(pprof) != 0 ||
        read_comments(pprof) != 0 ||
        locations_init(&pprof->locations, &pprof->tables, pprof->signature) != 0)
        return -1;
    add_facts(pprof);
    keep_header(pprof);
    struct cursor message = cursor_over(file);
    uint64_t samples = 0;
    for (struct field field; protobuf_next(&message, &field);)
        if (field.number == PROFILE_SAMPLE && add_sample(pprof, field.bytes, ++samples) != 0)
            return -1;
    pprof->reader->profile->is_order_lost = true;
    return 0;
}

int pprof_read(struct reader *reader, struct text message)
{
    struct pprof pprof = {.reader = reader, .labels = {.tables = &pprof.tables}};
    int status = read_file(&pprof, message);
    tables_release(&pprof.tables);
    locations_release(&pprof.locations);
    labels_release(&pprof.labels);
    ARRAY_RELEASE(pprof.factors);
    ARRAY_RELEASE(pprof.stack);
    ARRAY_RELEASE(pprof.path);
    json_document_release(&pprof.document);
    ARRAY_RELEASE(pprof.values);
    buffer_release(&pprof.scratch);
    return status;
}
