/* Reads the samples of opentelemetry/proto/profiles/v1development/profiles.proto. */
#include "formats/otlp/profiles.h"

#include "base/map.h"
#include "base/number.h"
#include "formats/otlp/dictionary.h"
#include "formats/otlp/keys.h"
#include "parse/json_stream.h"
#include "shapes/located/values.h"
#include "shapes/stored.h"

#define LONGEST_NAME 255
#define MOST_METADATA_BYTES_PER_BYTE 256
#define FREE_METADATA_BYTES ((uint64_t)16 << 20)

/* One of a profile's sample types. */
struct sample_type {
    uint32_t metric;
    int64_t factor;
    int64_t period_ns;      /* if it counts ticks of a clock; otherwise 0 */
    uint32_t ticked;        /* the metric of their time */
    bool is_stamped_at_end; /* the eBPF profiler reports a wait when it is over */
};

/* What a resource, a profile and a sample each add to with their attributes. */
struct context {
    int64_t pid, tid;
    struct text thread, process;
    size_t metadata_size; /* of the members that the metadata has so far */
};

struct profiles {
    struct otlp *otlp;
    const struct revision *revision;
    struct dictionary dictionary;
    struct object metadata;
    struct text signature; /* what prof says of a message that it wrote */
    /* Of the profile at hand. */
    ARRAY(struct sample_type) columns;
    struct otlp_numbers locations;
    struct map slices; /* nodes, by their part of `locations` */
    /* Of the sample at hand. */
    struct otlp_numbers attributes, values, timestamps;
};

static bool may_add_to_metadata(struct profiles *profiles, size_t size)
{
    struct otlp *otlp = profiles->otlp;
    if (!reader_wants_metadata(otlp->reader))
        return false;
    otlp->expanded_metadata_bytes += size;
    if (otlp->expanded_metadata_bytes <=
        FREE_METADATA_BYTES + MOST_METADATA_BYTES_PER_BYTE * otlp->message_bytes)
        return true;
    reader_lose(otlp->reader, "attributes are left out once they are 256 times the input's size");
    return false;
}

static void add_to_metadata(struct profiles *profiles, struct attribute attribute)
{
    struct otlp *otlp = profiles->otlp;
    if (!attribute.key.size || !may_add_to_metadata(profiles, 0))
        return;
    size_t size_before = profiles->metadata.json.size;
    bool is_reserved =
        !otlp->is_ours && (text_is(attribute.key, "calls") || text_starts(attribute.key, "prof."));
    struct text key = attribute.key;
    if (otlp->is_ours && text_drop_prefix(&key, METADATA_PREFIX) && otlp_is_thread_key(key))
        attribute.key = key;
    buffer_set(&otlp->scratch, is_reserved ? TEXT("tag.") : TEXT(""));
    buffer_add(&otlp->scratch, attribute.key);
    key = buffer_text(&otlp->scratch);
    struct buffer *out = object_key(&profiles->metadata, key);
    int64_t number =
        attribute.unit.size ? otlp_value_integer(otlp, attribute.value, INT64_MIN) : INT64_MIN;
    if (number != INT64_MIN)
        located_format_amount(otlp->reader->profile, out, key, number, attribute.unit);
    else
        otlp_format_value(otlp, out, attribute.value);
    otlp->expanded_metadata_bytes +=
        profiles->metadata.json.size - size_before + attribute.value.size;
}

/* Each sample's thread is looked up by its names, so they must be short. */
static struct text short_name(struct otlp *otlp, struct text value)
{
    return text_head(otlp_value_text(otlp, value), LONGEST_NAME);
}

static void apply_attribute(struct profiles *profiles, struct context *context,
                            struct attribute attribute)
{
    struct otlp *otlp = profiles->otlp;
    if (text_is(attribute.key, KEY_THREAD_NAME)) {
        context->thread = short_name(otlp, attribute.value);
    } else if (text_is(attribute.key, KEY_THREAD_ID)) {
        context->tid = otlp_value_integer(otlp, attribute.value, UNKNOWN_PID);
    } else if (text_is(attribute.key, KEY_PROCESS_ID)) {
        context->pid = otlp_value_integer(otlp, attribute.value, UNKNOWN_PID);
    } else {
        if (!otlp->is_ours && (text_is(attribute.key, KEY_PROCESS_NAME) ||
                               (text_is(attribute.key, "service.name") && !context->process.size)))
            context->process = short_name(otlp, attribute.value);
        profiles->metadata.json.size = context->metadata_size;
        add_to_metadata(profiles, attribute);
        context->metadata_size = profiles->metadata.json.size;
    }
}

static void apply_indexed_attributes(struct profiles *profiles, struct context *context,
                                     struct text message, uint32_t number)
{
    otlp_read_numbers(profiles->otlp, message, number, false, &profiles->attributes);
    for (size_t i = 0; i < profiles->attributes.list.count; i++)
        apply_attribute(
            profiles, context,
            dictionary_attribute(&profiles->dictionary, profiles->attributes.list.at[i]));
}

static void add_link(struct profiles *profiles, struct field index)
{
    struct id_digits digits;
    if (!index.number || index.value >= profiles->dictionary.links.count)
        return;
    struct otlp_link link = profiles->dictionary.links.at[index.value];
    if (!may_add_to_metadata(profiles, link.trace.size + link.span.size))
        return;
    object_add_text(&profiles->metadata, "trace",
                    otlp_spell_id(link.trace, TRACE_ID_BYTES, &digits));
    object_add_text(&profiles->metadata, "span", otlp_spell_id(link.span, SPAN_ID_BYTES, &digits));
}

static uint32_t find_node(struct profiles *profiles, struct text sample)
{
    struct otlp *otlp = profiles->otlp;
    const struct sample_numbers *numbers = profiles->revision->sample;
    uint64_t count = otlp_field(otlp, sample, numbers->location_count).value;
    if (!count)
        return dictionary_stack(&profiles->dictionary,
                                otlp_field(otlp, sample, numbers->stack).value);
    uint64_t first = otlp_field(otlp, sample, numbers->first_location).value;
    size_t available = MIN(profiles->locations.list.count, UINT32_MAX);
    if (first > available || count > available - first) {
        reader_lose(otlp->reader, "a stack lies outside its profile's list of locations");
        return ROOT_NODE;
    }
    uint32_t *node = map_at(&profiles->slices, pair_key((uint32_t)first, (uint32_t)count));
    if (*node == NO_ID)
        *node = dictionary_locations(&profiles->dictionary, profiles->locations.list.at + first,
                                     (size_t)count);
    return *node;
}

static uint32_t find_cell(struct profiles *profiles, struct context context, struct text sample)
{
    struct otlp *otlp = profiles->otlp;
    struct reader *reader = otlp->reader;
    const struct sample_numbers *numbers = profiles->revision->sample;
    if (reader->profile->keep & (KEEP_THREADS | KEEP_METADATA))
        apply_indexed_attributes(profiles, &context, sample, numbers->attributes);
    profiles->metadata.json.size =
        may_add_to_metadata(profiles, context.metadata_size) ? context.metadata_size : 0;
    if (reader_wants_metadata(reader))
        add_link(profiles, otlp_field(otlp, sample, numbers->link));
    uint32_t thread =
        profile_thread(reader->profile, context.pid, context.tid, context.thread, context.process);
    uint32_t node = find_node(profiles, sample);
    return reader_cell(reader, node, thread, object_finish(&profiles->metadata),
                       ++otlp->sample_count);
}

static void add_value(struct profiles *profiles, uint32_t cell, const struct sample_type *column,
                      int64_t value, uint64_t timestamp)
{
    struct reader *reader = profiles->otlp->reader;
    int64_t weight;
    int64_t ticked_ns;
    if (__builtin_mul_overflow(value, column->factor, &weight) ||
        __builtin_mul_overflow(value, column->period_ns, &ticked_ns)) {
        reader_fail(reader, "a sample's value is past 64 bits");
        return;
    }
    int64_t time_ns = timestamp && timestamp <= INT64_MAX ? (int64_t)timestamp : NO_TIME;
    if (time_ns != NO_TIME && column->is_stamped_at_end && weight > 0)
        time_ns -= weight;
    profile_add(reader->profile, cell, column->metric, weight, time_ns);
    if (column->period_ns)
        profile_add(reader->profile, cell, column->ticked, ticked_ns, time_ns);
}

/* Values go to the sample types in turn. A time stamp without a value counts as one. */
static void read_sample(struct profiles *profiles, const struct context *context,
                        struct text sample)
{
    const struct revision *revision = profiles->revision;
    otlp_read_numbers(profiles->otlp, sample, revision->sample->values, false, &profiles->values);
    otlp_read_numbers(profiles->otlp, sample, revision->sample->timestamps,
                      revision->sample->has_fixed_timestamps, &profiles->timestamps);
    const uint64_t *stamps = profiles->timestamps.list.at;
    size_t stamp_count = profiles->timestamps.list.count;
    size_t width = profiles->columns.count;
    if (!profiles->values.list.count && !stamp_count)
        return;
    uint32_t cell = find_cell(profiles, *context, sample);
    for (size_t i = 0; i < profiles->values.list.count; i++)
        add_value(profiles, cell, &profiles->columns.at[i % width],
                  (int64_t)profiles->values.list.at[i],
                  stamp_count ? stamps[MIN(i / width, stamp_count - 1)] : 0);
    for (size_t i = 0; i < stamp_count && !profiles->values.list.count; i++)
        add_value(profiles, cell, &profiles->columns.at[0], 1, stamps[i]);
}

struct value_type {
    struct text name, unit_text;
    struct scaled_unit unit;
    bool is_known_unit;
};

/* A unit that prof does not know counts things. */
static struct value_type read_value_type(struct otlp *otlp, struct text message)
{
    struct value_type type = {
        .name = otlp_string(otlp, otlp_field(otlp, message, VALUE_TYPE_NAME).value),
        .unit_text = otlp_string(otlp, otlp_field(otlp, message, VALUE_TYPE_UNIT).value),
    };
    type.name = text_head(type.name, LONGEST_NAME);
    type.unit_text = text_head(type.unit_text, LONGEST_NAME);
    type.is_known_unit = unit_parse(type.unit_text, &type.unit);
    if (!type.is_known_unit)
        type.unit =
            (struct scaled_unit){otlp->is_ours && !type.unit_text.size ? UNIT_NONE : UNIT_COUNT, 1};
    return type;
}

static uint32_t find_metric(struct otlp *otlp, const struct value_type *type)
{
    struct profile *profile = otlp->reader->profile;
    enum unit unit = type->unit.base;
    struct text name = buffer_set(&otlp->scratch, type->name.size ? type->name : TEXT("samples"));
    uint32_t namesake = profile_find_metric(profile, name);
    if (namesake != NO_ID ? profile->metrics.at[namesake].unit != unit
                          : text_is(name, "time") && unit != UNIT_NANOSECONDS && !otlp->is_ours)
        buffer_printf(&otlp->scratch, "_%s", unit_name(unit));
    uint32_t metric = profile_metric(profile, buffer_text(&otlp->scratch), unit);
    if (!type->is_known_unit && metric < profile->metrics.count)
        profile->metrics.at[metric].unit_word = profile_string(profile, type->unit_text);
    return metric;
}

/* Other producers say what a type means only by its name. prof's signature says it outright. */
static struct sample_type make_column(struct otlp *otlp, struct text message, int64_t period,
                                      int64_t period_ns)
{
    struct profile *profile = otlp->reader->profile;
    struct value_type type = read_value_type(otlp, message);
    struct sample_type column = {.metric = find_metric(otlp, &type), .factor = type.unit.factor};
    if (otlp->is_ours || profile->fault.failed) {
        if (profile->metric == NO_ID)
            profile->metric = column.metric;
        return column;
    }
    struct metric *metric = &profile->metrics.at[column.metric];
    metric->is_sampled |= period > 0;
    if (text_is(type.name, "off_cpu") && type.unit.base == UNIT_NANOSECONDS) {
        column.is_stamped_at_end = true;
        metric->waiting = column.metric;
    }
    if ((type.name.size && !text_is(type.name, "samples")) || type.unit.base != UNIT_COUNT)
        return column;
    metric->role = ROLE_SAMPLES;
    profile_mark_sampled(profile, column.metric, column.metric);
    column.period_ns = period_ns;
    if (period_ns) {
        column.ticked = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
        profile_mark_sampled(profile, column.ticked, column.metric);
    }
    return column;
}

static void read_columns(struct profiles *profiles, struct text message)
{
    struct otlp *otlp = profiles->otlp;
    struct profile *profile = otlp->reader->profile;
    const struct profile_numbers *numbers = profiles->revision->profile;
    struct value_type type = read_value_type(otlp, otlp_bytes(otlp, message, numbers->period_type));
    int64_t period = (int64_t)otlp_field(otlp, message, numbers->period).value;
    int64_t period_ns;
    if (type.unit.base != UNIT_NANOSECONDS || period < 0 ||
        __builtin_mul_overflow(period, type.unit.factor, &period_ns))
        period_ns = 0;
    if (period > 0 && !profile->pprof.is_known) {
        profile->pprof = (struct pprof_header){.is_known = true, .period = period};
        profile->pprof.period_type = profile_string(profile, type.name);
        profile->pprof.period_unit = profile_string(profile, type.unit_text);
    }
    profiles->columns.count = 0;
    struct field field;
    OTLP_FOR_EACH (otlp, field, message, PROFILE_SAMPLE_TYPES)
        ARRAY_PUSH(profiles->columns, make_column(otlp, field.bytes, period, period_ns));
    if (!profiles->columns.count)
        ARRAY_PUSH(profiles->columns, make_column(otlp, TEXT(""), period, period_ns));
}

static void cover_duration(struct profiles *profiles, struct text message)
{
    struct otlp *otlp = profiles->otlp;
    int64_t start_ns = (int64_t)otlp_field(otlp, message, profiles->revision->profile->time).value;
    int64_t duration_ns =
        (int64_t)otlp_field(otlp, message, profiles->revision->profile->duration).value;
    if ((start_ns > 0 && duration_ns >= 0) || (otlp->is_ours && duration_ns > 0)) {
        profile_cover(otlp->reader->profile, start_ns);
        profile_cover(otlp->reader->profile, number_add_clamped(start_ns, duration_ns));
    }
}

static void read_profile(struct profiles *profiles, struct context context, struct text message)
{
    struct otlp *otlp = profiles->otlp;
    const struct revision *revision = profiles->revision;
    if (otlp_field(otlp, message, revision->own_tables->strings).number) {
        dictionary_release(&profiles->dictionary);
        dictionary_init(&profiles->dictionary, otlp, revision, message, revision->own_tables);
    }
    if (!otlp->strings.count) {
        reader_fail(otlp->reader, "a profile has no table of strings: it is cut short, or follows "
                                  "OTLP 1.3 or 1.6, which prof does not read");
        return;
    }
    otlp->has_profiles = true;
    read_columns(profiles, message);
    cover_duration(profiles, message);
    apply_indexed_attributes(profiles, &context, message, revision->profile->attributes);
    otlp_read_numbers(otlp, message, revision->profile->locations, false, &profiles->locations);
    map_release(&profiles->slices);
    struct field sample;
    OTLP_FOR_EACH (otlp, sample, message, PROFILE_SAMPLES)
        read_sample(profiles, &context, sample.bytes);
}

static bool is_our_scope(struct otlp *otlp, struct text scope)
{
    return text_is(otlp_bytes(otlp, otlp_bytes(otlp, scope, SCOPE_DESCRIPTION), SCOPE_NAME),
                   OUR_SCOPE);
}

static void describe_scope(struct profiles *profiles, struct text about)
{
    struct otlp *otlp = profiles->otlp;
    struct profile *profile = otlp->reader->profile;
    if (!otlp->is_ours) {
        profile_add_fact(profile, TEXT("OTLP release"), text_of(profiles->revision->name));
        profile_add_fact(profile, TEXT("profiler"), otlp_bytes(otlp, about, SCOPE_NAME));
        profile_add_fact(profile, TEXT("version"), otlp_bytes(otlp, about, SCOPE_VERSION));
        return;
    }
    struct field field;
    OTLP_FOR_EACH (otlp, field, about, SCOPE_ATTRIBUTES) {
        struct attribute attribute = otlp_attribute(otlp, field.bytes);
        if (text_is(attribute.key, KEY_SIGNATURE))
            profiles->signature = otlp_value_text(otlp, attribute.value);
    }
}

static void read_resource(struct profiles *profiles, struct text resource)
{
    struct otlp *otlp = profiles->otlp;
    struct context context = {.pid = UNKNOWN_PID, .tid = UNKNOWN_PID};
    otlp->is_ours = is_our_scope(otlp, otlp_bytes(otlp, resource, RESOURCE_SCOPES));
    struct field field;
    OTLP_FOR_EACH (otlp, field, otlp_bytes(otlp, resource, RESOURCE_DESCRIPTION),
                   DESCRIPTION_ATTRIBUTES) {
        struct attribute attribute = otlp_attribute(otlp, field.bytes);
        if (otlp->is_ours && text_is(attribute.key, KEY_PROCESS_NAME))
            context.process = short_name(otlp, attribute.value);
        else
            apply_attribute(profiles, &context, attribute);
    }
    struct field scope;
    OTLP_FOR_EACH (otlp, scope, resource, RESOURCE_SCOPES) {
        otlp->is_ours = is_our_scope(otlp, scope.bytes);
        describe_scope(profiles, otlp_bytes(otlp, scope.bytes, SCOPE_DESCRIPTION));
        OTLP_FOR_EACH (otlp, field, scope.bytes, SCOPE_ITEMS)
            read_profile(profiles, context, field.bytes);
    }
}

static void read_signature(struct reader *reader, struct text json)
{
    struct json_document document = {0};
    const struct json *signature = json_parse(&document, json);
    reader_check_version(reader, "prof's OTLP", json_integer(json_get(signature, "version"), 0),
                         SIGNATURE_VERSION);
    JSON_FOR_EACH (fact, json_get(signature, "info"))
        profile_add_fact(reader->profile, fact->key, json_text(fact));
    stored_read_meanings(reader->profile, json_get(signature, "meanings"));
    json_document_release(&document);
}

int otlp_read_profiles(struct otlp *otlp, struct text data, const struct revision *revision)
{
    struct field field;
    size_t dictionaries = 0;
    OTLP_FOR_EACH (otlp, field, data, DATA_DICTIONARY)
        dictionaries++;
    if (dictionaries > 1)
        return reader_fail(otlp->reader, "there are several dictionaries, as when files are "
                                         "joined with cat; give prof the files one by one");
    struct profiles profiles = {.otlp = otlp, .revision = revision};
    otlp->message_bytes += data.size;
    dictionary_init(&profiles.dictionary, otlp, revision, otlp_bytes(otlp, data, DATA_DICTIONARY),
                    revision->shared_tables);
    OTLP_FOR_EACH (otlp, field, data, DATA_RESOURCES)
        read_resource(&profiles, field.bytes);
    if (profiles.signature.size)
        read_signature(otlp->reader, profiles.signature);
    otlp->strings.count = 0;

    dictionary_release(&profiles.dictionary);
    object_release(&profiles.metadata);
    ARRAY_RELEASE(profiles.columns);
    map_release(&profiles.slices);
    ARRAY_RELEASE(profiles.locations.list);
    ARRAY_RELEASE(profiles.attributes.list);
    ARRAY_RELEASE(profiles.values.list);
    ARRAY_RELEASE(profiles.timestamps.list);
    return otlp->reader->error->failed ? -1 : 0;
}
