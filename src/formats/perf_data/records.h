/* The kernel's records, and the events whose attributes lay them out: see perf_event_open(2). */
#ifndef PROF_PERF_DATA_RECORDS_H
#define PROF_PERF_DATA_RECORDS_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/pool.h"

#define WORD_BYTES 8
#define RECORD_HEADER_BYTES 8
#define BRANCH_BYTES 24

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_EXIT = 4,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_KSYMBOL = 17,
    RECORD_CALLCHAIN_DEFERRED = 22,
    RECORD_NEWEST_OF_KERNEL = 22,
    /* From here on they are perf's own. */
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
    RECORD_NEWEST_OF_PERF = 86,
    /* And from here simpleperf's, whose sizes have 32 bits. */
    RECORD_FIRST_OF_SIMPLEPERF = 32768,
    RECORD_KERNEL_SYMBOLS = 32769,
    RECORD_SPLIT = 32772,
    RECORD_SPLIT_END = 32773,
    RECORD_EVENT_IDS = 32774,
    RECORD_SIMPLEPERF_TRACING_DATA = 32777,
    RECORD_NEWEST_OF_SIMPLEPERF = 32778,
};

/* The upper bits mean different things in different records. */
enum record_misc {
    MISC_MODE = 7,
    MISC_MMAP_DATA = 1 << 13,
    MISC_FORK_EXEC = 1 << 13,
    MISC_SWITCH_OUT = 1 << 13,
    MISC_SWITCH_PREEMPTED = 1 << 14,
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_BUILD_ID_SIZE = 1 << 15,
    MISC_LOST_TO_FILTER = 1 << 15,
};

/* The others are a hypervisor's and its guests'. */
enum cpu_mode {
    MODE_OTHER = 0,
    MODE_KERNEL = 1,
    MODE_USER = 2,
};

enum sample_field {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
    SAMPLE_ALL_KNOWN = (1 << 25) - 1,
};

struct record {
    uint32_t type;
    uint16_t misc;
    bool is_lasting; /* the body stays where it is until the reading ends */
    struct text body;
};

struct recorded_event {
    uint32_t name; /* in the list's names; 0 until the recording gives one */
    uint32_t type;
    uint64_t config;
    uint64_t period;      /* of a sample that does not give its own */
    uint64_t fields;      /* a set of enum sample_field */
    uint64_t read_format; /* of the counters in SAMPLE_READ */
    uint64_t branch_format;
    uint64_t registers; /* which of them SAMPLE_REGS_USER has */
    bool is_user_only, is_inherited;
    bool stamps_all; /* records other than samples end with a thread and a time too */
};

/* All zeros is an empty list. */
struct event_list {
    ARRAY(struct recorded_event) list;
    struct map by_id; /* an event has an id for each CPU or thread */
    struct pool names;
};

/* Whose a record is. */
struct stamp {
    uint32_t event;        /* NO_ID if the recording does not describe it */
    int32_t pid, tid, cpu; /* -1 if it has none */
    uint64_t time_ns;      /* 0 if it has none; above INT64_MAX it only says "last" */
};

/* The texts lie in the record. */
struct perf_sample {
    struct stamp stamp;
    enum cpu_mode mode;
    uint64_t ip, period;
    struct text counters; /* for record_take_counter */
    struct text chain;    /* addresses of 64 bits, leaf first, among marks of their mode */
    struct text raw;
    struct text calls; /* of --call-graph lbr, newest first: a source, a target and flags each */
    struct text registers, stack; /* the user's */
    uint64_t register_set;        /* a bit for each that is there, in the order of their numbers */
    bool is_32_bit, is_lasting;
};

/* From a struct perf_event_attr of any version, and its ids. */
void event_list_add(struct event_list *events, struct text attributes, struct text ids);
void event_list_release(struct event_list *events);

bool event_is_tracepoint(const struct recorded_event *event);

/* Whether its samples list the last branches, other than as a call stack. */
bool event_has_branches(const struct recorded_event *event);

/* Whether its samples have fields that are newer than this reader. */
bool event_is_newer(const struct recorded_event *event);

/* Appends the name that the recording gives, or else the one that perf makes up. */
void event_list_name(const struct event_list *events, uint32_t event, struct buffer *out);

/* Of any of the kernel's records. */
struct stamp record_stamp(struct event_list *events, const struct record *record);

/* False if the record is of no known event, or too short for its layout. */
bool record_parse_sample(const struct event_list *events, const struct record *record,
                         struct stamp stamp, struct perf_sample *sample);

/* Takes the next of a sample's counters. False at the end. */
bool record_take_counter(const struct recorded_event *event, struct text *counters, uint64_t *id,
                         uint64_t *value);

#endif
