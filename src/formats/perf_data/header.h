/* What a recording says of itself. A file has it in sections, and a pipe in records. */
#ifndef PROF_PERF_DATA_HEADER_H
#define PROF_PERF_DATA_HEADER_H

#include "formats/perf_data/carried.h"
#include "formats/perf_data/records.h"
#include "formats/perf_data/tracepoints.h"
#include "reader/reader.h"

#define KERNEL_NAME "[kernel.kallsyms]"

enum feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OS_RELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCH = 6,
    FEATURE_CPU_DESCRIPTION = 8,
    FEATURE_COMMAND_LINE = 11,
    FEATURE_EVENT_DESCRIPTIONS = 12,
    FEATURE_STAT = 19,
    FEATURE_FOLDER = 24,
    /* simpleperf's */
    FEATURE_FILES = 128,
    FEATURE_META_INFO = 129,
    FEATURE_FILES_AS_PROTOBUF = 132,
    FEATURE_FIRST_RECORDS = 134,
    FEATURE_COUNT = 256,
};

/* All zeros, but for the reader, is one that has said nothing yet. */
struct header {
    struct reader *reader;
    struct event_list events;
    struct tracepoints tracepoints;
    struct pool strings;
    struct map build_ids;         /* from a path to its id in hex, both among the strings */
    struct text arch, os_release; /* empty if not known */
    bool is_folder;               /* most records are in files beside this one */
    bool is_of_simpleperf;
    struct carried_files carried;
    struct buffer kallsyms; /* where the recording brings them */
};

void header_release(struct header *header);

void header_add_event(struct header *header, struct text attributes, struct text ids);

/* These fail if they show the recording to be of a kind that prof does not read. */
int header_add_feature(struct header *header, uint64_t feature, struct text bytes);
int header_add_record(struct header *header, const struct record *record);

/* Warns of a record that is newer than this reader. */
void header_tell_unknown(struct header *header, uint32_t type);

/* In hex. Empty if there is none, or if several builds were mapped under that path. */
struct text header_build_id(struct header *header, struct text path);

/* Fails, saying that prof cannot do `what`, and how perf script does it with `options`. */
int header_refuse(const struct header *header, const char *what, const char *options);

#endif
