#include "formats/otlp/revision.h"

/* In the order of the structures: see revision.h. */
static const struct revision release_1_4 = {
    .name = "1.4 or 1.5",
    .own_tables = {3, 4, 6, 9, 10, 7, 0},
    .profile = {11, 12, 13, 14, 22, 5},
    .sample = {0, 4, 5, 3, 6, 1, 2},
    .location_attributes = 5,
};

static const struct revision release_1_7 = {
    .name = "1.7",
    .shared_tables = {1, 2, 3, 4, 5, 6, 0},
    .profile = {4, 5, 6, 7, 14, 3},
    .sample = {0, 4, 5, 3, 6, 1, 2},
    .location_attributes = 5,
};

static const struct revision release_1_8 = {
    .name = "1.8",
    .shared_tables = {1, 2, 3, 4, 5, 6, 7},
    .profile = {3, 4, 5, 6, 12, 0},
    .sample = {1, 3, 4, 2, 5, 0, 0},
    .location_attributes = 4,
    .has_fixed_timestamps = true,
};

static const struct revision release_1_9 = {
    .name = "1.9",
    .shared_tables = {1, 2, 3, 4, 5, 6, 7},
    .profile = {3, 4, 5, 6, 11, 0},
    .sample = {1, 3, 4, 2, 5, 0, 0},
    .location_attributes = 4,
    .has_fixed_timestamps = true,
};

static const struct revision release_1_10 = {
    .name = "1.10 or later",
    .shared_tables = {1, 2, 3, 4, 5, 6, 7},
    .profile = {3, 4, 5, 6, 11, 0},
    .sample = {1, 2, 3, 4, 5, 0, 0},
    .location_attributes = 4,
    .has_fixed_timestamps = true,
};

/* json.c gives the names these numbers. */
const struct revision otlp_json_revision = {
    .name = "",
    .shared_tables = {21, 22, 23, 24, 25, 26, 27},
    .own_tables = {21, 22, 23, 24, 25, 26, 27},
    .profile = {3, 4, 5, 6, 11, 12},
    .sample = {1, 2, 3, 4, 5, 6, 7},
    .location_attributes = 4,
};

static bool has_bytes(struct otlp *otlp, struct text message, uint32_t number)
{
    return otlp_field(otlp, message, number).type == WIRE_BYTES;
}

/*
 * 1.10 moved a sample's values from field 2 to 4, its attributes from 3 to 2, and its link from 4
 * to 3. Lists are packed and a link is not, so either of 3 and 4 tells. With field 2 alone, the
 * sample's time stamps and the size of the table of attributes may. NULL if nothing does.
 */
static const struct revision *judge_sample(struct otlp *otlp, struct text sample,
                                           uint64_t attribute_count)
{
    struct field third = otlp_field(otlp, sample, 3);
    struct field fourth = otlp_field(otlp, sample, 4);
    if (third.type == WIRE_BYTES || fourth.type == WIRE_BYTES)
        return third.type == WIRE_BYTES ? &release_1_9 : &release_1_10;
    if (third.number != 0 && fourth.number == 0)
        return &release_1_10;
    struct field second = otlp_field(otlp, sample, 2);
    if (second.number && !otlp_field(otlp, sample, 5).number)
        return &release_1_9;
    for (struct cursor values = protobuf_values(&second); values.rest.size;)
        if (cursor_varint(&values) >= attribute_count)
            return &release_1_9;
    return NULL;
}

static const struct revision *judge_profile(struct otlp *otlp, struct text profile,
                                            uint64_t attribute_count)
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
         !revision && otlp_next(otlp, &rest, PROFILE_SAMPLES, &sample);)
        revision = judge_sample(otlp, sample.bytes, attribute_count);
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
    uint64_t attribute_count = 0;
    struct field field;
    OTLP_FOR_EACH (otlp, field, dictionary.bytes, release_1_10.shared_tables.attributes)
        attribute_count++;
    struct field resource;
    struct field scope;
    OTLP_FOR_EACH (otlp, resource, data, DATA_RESOURCES) {
        OTLP_FOR_EACH (otlp, scope, resource.bytes, RESOURCE_SCOPES) {
            OTLP_FOR_EACH (otlp, field, scope.bytes, SCOPE_ITEMS) {
                const struct revision *revision = judge_profile(otlp, field.bytes, attribute_count);
                if (revision)
                    return revision;
            }
        }
    }
    return &release_1_10;
}
