/* The field numbers of profile.proto, and the comment that marks prof's own files. */
#ifndef PROF_PPROF_SCHEMA_H
#define PROF_PPROF_SCHEMA_H

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_KEEP_FRAMES,
    PROFILE_TIME_NS,
    PROFILE_DURATION_NS,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_SAMPLE_TYPE,
    PROFILE_DOC_URL,
};
enum {
    TYPE_NAME = 1,
    TYPE_UNIT
};
enum {
    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE,
    SAMPLE_LABEL
};
enum {
    LABEL_KEY = 1,
    LABEL_STRING,
    LABEL_NUMBER,
    LABEL_UNIT
};
enum {
    MAPPING_ID = 1,
    MAPPING_START,
    MAPPING_LIMIT,
    MAPPING_OFFSET,
    MAPPING_FILE,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS, /* and three more flags, in the order of enum module_flag */
};
enum {
    LOCATION_ID = 1,
    LOCATION_MAPPING,
    LOCATION_ADDRESS,
    LOCATION_LINE
};
enum {
    LINE_FUNCTION = 1,
    LINE_NUMBER,
    LINE_COLUMN
};
enum {
    FUNCTION_ID = 1,
    FUNCTION_NAME,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILE,
    FUNCTION_START_LINE
};

#define MAPPING_FLAG_COUNT 4

/*
 * Starts the comment that marks a file as prof's. pprof hides comments with a #. JSON follows:
 *
 *     {"version": 1, "info": {FACTS}, "meanings": {...}, "functions": {"7": {"group": true}},
 *      "names_crc": 1790}
 *
 * "functions" goes by id, and other tools renumber. "names_crc", the CRC-32 of all the functions'
 * names in order, shows whether one has.
 */
#define PPROF_SIGNATURE "# prof: "
#define PPROF_VERSION 1

#endif
