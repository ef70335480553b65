#include "formats/otlp/revision.h"

static const struct table_numbers no_tables = {0};
static const struct table_numbers tables_1_4 = {
    .mappings = 3, .locations = 4, .functions = 6, .links = 9, .strings = 10, .attributes = 7};
static const struct table_numbers tables_1_7 = {
    .mappings = 1, .locations = 2, .functions = 3, .links = 4, .strings = 5, .attributes = 6};
static const struct table_numbers tables_1_8 = {.mappings = 1,
                                                .locations = 2,
                                                .functions = 3,
                                                .links = 4,
                                                .strings = 5,
                                                .attributes = 6,
                                                .stacks = 7};

static const struct profile_numbers profile_1_4 = {
    .time = 11, .duration = 12, .period_type = 13, .period = 14, .attributes = 22, .locations = 5};
static const struct profile_numbers profile_1_7 = {
    .time = 4, .duration = 5, .period_type = 6, .period = 7, .attributes = 14, .locations = 3};
static const struct profile_numbers profile_1_8 = {
    .time = 3, .duration = 4, .period_type = 5, .period = 6, .attributes = 12};
static const struct profile_numbers profile_1_9 = {
    .time = 3, .duration = 4, .period_type = 5, .period = 6, .attributes = 11};

static const struct sample_numbers sample_1_4 = {.attributes = 4,
                                                 .link = 5,
                                                 .values = 3,
                                                 .timestamps = 6,
                                                 .first_location = 1,
                                                 .location_count = 2};
static const struct sample_numbers sample_1_8 = {.stack = 1,
                                                 .attributes = 3,
                                                 .link = 4,
                                                 .values = 2,
                                                 .timestamps = 5,
                                                 .has_fixed_timestamps = true};
static const struct sample_numbers sample_1_10 = {.stack = 1,
                                                  .attributes = 2,
                                                  .link = 3,
                                                  .values = 4,
                                                  .timestamps = 5,
                                                  .has_fixed_timestamps = true};

static const struct revision release_1_4 = {"1.4 or 1.5", &no_tables,  &tables_1_4,
                                            &profile_1_4, &sample_1_4, .location_attributes = 5};
static const struct revision release_1_7 = {"1.7",        &tables_1_7, &no_tables,
                                            &profile_1_7, &sample_1_4, .location_attributes = 5};
static const struct revision release_1_8 = {"1.8",        &tables_1_8, &no_tables,
                                            &profile_1_8, &sample_1_8, .location_attributes = 4};
static const struct revision release_1_9 = {"1.9",        &tables_1_8, &no_tables,
                                            &profile_1_9, &sample_1_8, .location_attributes = 4};
const struct revision otlp_newest_revision = {
    "1.10 or later", &tables_1_8, &no_tables, &profile_1_9, &sample_1_10, .location_attributes = 4};

/* json.c gives the names these numbers. */
static const struct table_numbers json_tables = {.mappings = 21,
                                                 .locations = 22,
                                                 .functions = 23,
                                                 .links = 24,
                                                 .strings = 25,
                                                 .attributes = 26,
                                                 .stacks = 27};
static const struct profile_numbers json_profile = {
    .time = 3, .duration = 4, .period_type = 5, .period = 6, .attributes = 11, .locations = 12};
static const struct sample_numbers json_sample = {.stack = 1,
                                                  .attributes = 2,
                                                  .link = 3,
                                                  .values = 4,
                                                  .timestamps = 5,
                                                  .first_location = 6,
                                                  .location_count = 7};
const struct revision otlp_json_revision = {
    "", &json_tables, &json_tables, &json_profile, &json_sample, .location_attributes = 4};

static bool has_bytes(struct otlp *otlp, struct text message, uint32_t number)
{
    return otlp_field(otlp, message, number).type == WIRE_BYTES;
}

/* How many entries the tables have. An index of 0 stands for none, so it always fits. */
struct table_sizes {
    uint64_t attributes, links;
};

/* Whether a sample makes sense with these numbers for its fields. */
static bool fits(struct text sample, const struct sample_numbers *numbers, struct table_sizes sizes)
{
    bool has_weight = false;
    size_t links = 0;
    struct cursor rest = cursor_over(sample);
    for (struct field field; protobuf_next(&rest, &field);) {
        has_weight |= field.number == numbers->values || field.number == numbers->timestamps;
        if (field.number == numbers->link && (links++ || field.value >= MAX(sizes.links, 1)))
            return false;
        if (field.number != numbers->attributes)
            continue;
        for (struct cursor indices = protobuf_values(&field); indices.rest.size;)
            if (cursor_varint(&indices) >= MAX(sizes.attributes, 1))
                return false;
    }
    return has_weight;
}

/*
 * 1.10 moved a sample's values from field 2 to 4, its attributes from 3 to 2, and its link from 4
 * to 3. A link is never packed. Lists need not be either, as async-profiler's are not, and then the
 * sizes of the tables may tell. NULL if nothing does.
 */
static const struct revision *judge_sample(struct otlp *otlp, struct text sample,
                                           struct table_sizes sizes)
{
    if (has_bytes(otlp, sample, sample_1_10.link))
        return &release_1_9;
    if (has_bytes(otlp, sample, sample_1_8.link))
        return &otlp_newest_revision;
    bool fits_older = fits(sample, &sample_1_8, sizes);
    if (fits_older == fits(sample, &sample_1_10, sizes))
        return NULL;
    return fits_older ? &release_1_9 : &otlp_newest_revision;
}

/* A message does not name its release, so only a field that none has had shows a later one. */
static void check_fields(struct otlp *otlp, struct text message, uint32_t last_known)
{
    struct cursor rest = cursor_over(message);
    for (struct field field; protobuf_next(&rest, &field);)
        if (field.number > last_known)
            reader_warn(otlp->reader, "there are fields of a later OTLP release than this prof "
                                      "knows; the results may be wrong");
}

static const struct revision *judge_profile(struct otlp *otlp, struct text profile,
                                            struct table_sizes sizes)
{
    struct field third = otlp_field(otlp, profile, 3);
    if (third.number && third.type != WIRE_FIXED64)
        return &release_1_7;
    /* 1.9 dropped the comments, so the id left field 8 and the attributes left field 12. */
    if (has_bytes(otlp, profile, 8) || otlp_field(otlp, profile, 12).number)
        return &release_1_8;
    const struct revision *revision = NULL;
    struct field sample;
    for (struct cursor rest = cursor_over(profile);
         !revision && otlp_next(otlp, &rest, PROFILE_SAMPLES, &sample);) {
        check_fields(otlp, sample.bytes, sample_1_10.timestamps);
        revision = judge_sample(otlp, sample.bytes, sizes);
    }
    return revision;
}

const struct revision *otlp_find_revision(struct otlp *otlp, struct text data)
{
    /* 1.6 has its tables beside the resources, from field 2 to field 8. */
    if (otlp_field(otlp, data, 6).number)
        return NULL;
    struct field dictionary = otlp_field(otlp, data, DATA_DICTIONARY);
    if (!dictionary.number)
        return &release_1_4;
    check_fields(otlp, dictionary.bytes, tables_1_8.stacks);
    struct table_sizes sizes = {0};
    struct field field;
    for (struct cursor rest = cursor_over(dictionary.bytes); protobuf_next(&rest, &field);) {
        sizes.attributes += field.number == tables_1_8.attributes;
        sizes.links += field.number == tables_1_8.links;
    }
    struct field resource;
    struct field scope;
    OTLP_FOR_EACH (otlp, resource, data, DATA_RESOURCES) {
        OTLP_FOR_EACH (otlp, scope, resource.bytes, RESOURCE_SCOPES) {
            OTLP_FOR_EACH (otlp, field, scope.bytes, SCOPE_ITEMS) {
                const struct revision *revision = judge_profile(otlp, field.bytes, sizes);
                if (revision)
                    return revision;
            }
        }
    }
    return &otlp_newest_revision;
}
