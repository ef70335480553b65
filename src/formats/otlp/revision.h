/*
 * The schema of profiles has renumbered its fields with most releases, and a message does not say
 * which release it follows. A revision says where each field is, with 0 for one that it lacks.
 */
#ifndef PROF_OTLP_REVISION_H
#define PROF_OTLP_REVISION_H

#include "formats/otlp/message.h"

/* The numbers that have never moved. */
enum {
    DATA_DICTIONARY = 2,
    PROFILE_SAMPLE_TYPES = 1,
    PROFILE_SAMPLES = 2,
    VALUE_TYPE_NAME = 1,
    VALUE_TYPE_UNIT = 2,
    MAPPING_START = 1,
    MAPPING_LIMIT = 2,
    MAPPING_OFFSET = 3,
    MAPPING_FILE = 4,
    MAPPING_ATTRIBUTES = 5,
    LOCATION_MAPPING = 1,
    LOCATION_ADDRESS = 2,
    LOCATION_LINES = 3,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    LINE_COLUMN = 3,
    FUNCTION_NAME = 1,
    FUNCTION_SYSTEM_NAME = 2,
    FUNCTION_FILE = 3,
    FUNCTION_START_LINE = 4,
    LINK_TRACE_ID = 1,
    LINK_SPAN_ID = 2,
    STACK_LOCATIONS = 1,
};

struct table_numbers {
    uint32_t mappings, locations, functions, links, strings, attributes, stacks;
};

struct profile_numbers {
    uint32_t time, duration, period_type, period, attributes;
    uint32_t locations; /* before 1.8: all stacks, end to end */
};

struct sample_numbers {
    uint32_t stack, attributes, link, values, timestamps;
    uint32_t first_location, location_count; /* before 1.8 */
    bool has_fixed_timestamps;               /* not varints */
};

struct revision {
    const char *name;
    const struct table_numbers *shared_tables; /* in the dictionary */
    const struct table_numbers *own_tables;    /* in each profile */
    const struct profile_numbers *profile;
    const struct sample_numbers *sample;
    uint32_t location_attributes;
};

/* JSON has names, so one numbering with room for the fields of every release serves it. */
extern const struct revision otlp_json_revision;

/* The one that prof writes. */
extern const struct revision otlp_newest_revision;

/* Of a ProfilesData message. NULL if it follows a release that prof does not read. */
const struct revision *otlp_find_revision(struct otlp *otlp, struct text data);

#endif
