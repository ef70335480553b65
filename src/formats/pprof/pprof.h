/* The field numbers of profile.proto, and what prof's reader and writer agree on besides. */
#ifndef PROF_PPROF_H
#define PROF_PPROF_H

#include "formats/format.h"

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
    MAPPING_HAS_FUNCTIONS,
};
enum {
    LOCATION_ID = 1,
    LOCATION_MAPPING,
    LOCATION_ADDRESS,
    LOCATION_LINE
};
enum {
    LINE_FUNCTION = 1,
    LINE_NUMBER
};
enum {
    FUNCTION_ID = 1,
    FUNCTION_NAME,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILE,
    FUNCTION_START_LINE
};

/* A sample names a location in a byte or two, so this bounds how far a small file can unfold. */
#define PPROF_MAX_LINES 1024

/* Starts the comment that marks a file as prof's; JSON follows. pprof hides comments with a #. */
#define PPROF_SIGNATURE "# prof: "
#define PPROF_VERSION 1

enum thread_label {
    THREAD_NAME,
    THREAD_PROCESS,
    THREAD_TID,
    THREAD_PID,
    NOT_A_THREAD_LABEL
};

/* prof writes this before a key of metadata that would be taken for a thread's label. */
#define PPROF_METADATA_PREFIX "note."

/* Knows the keys that prof writes, and those of other producers. */
enum thread_label pprof_thread_label(struct text key);
const char *pprof_thread_key(enum thread_label label);

int pprof_read(struct reader *reader);
int pprof_write(struct writer *writer);

#endif
