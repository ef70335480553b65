/* What the parts of the Perfetto reader share. Field numbers are from protos/perfetto/trace/. */
#ifndef PROF_PERFETTO_TRACE_H
#define PROF_PERFETTO_TRACE_H

#include "base/map.h"
#include "parse/json.h"
#include "parse/protobuf.h"
#include "shapes/slices/tracks.h"

/* A message's fields by number: the last of each, and all zeros for one that is absent. */
#define MOST_FIELDS 20
struct message {
    struct field at[MOST_FIELDS];
};

enum packet_field {
    PACKET_FTRACE_EVENTS = 1,
    PACKET_PROCESS_TREE = 2,
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_HEAP_PROFILE = 37,
    PACKET_STATE_CLEARED = 41,
    PACKET_PREVIOUS_DROPPED = 42,
    PACKET_PROCESS_DESCRIPTOR = 43,
    PACKET_THREAD_DESCRIPTOR = 44,
    PACKET_SYSTEM_INFO = 45,
    PACKET_ZLIB_PACKETS = 50,
    PACKET_STREAMED_SAMPLES = 54,
    PACKET_HEAP_GRAPH = 56,
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_MODULE_SYMBOLS = 61,
    PACKET_PERF_SAMPLE = 66,
    PACKET_ZSTD_PACKETS = 133,
    PACKET_STACK_SAMPLE = 135,
};

/* What a sequence knows by number. Most are fields of InternedData. */
enum interned_table {
    TABLE_CATEGORIES = 1,
    TABLE_EVENT_NAMES = 2,
    TABLE_ANNOTATION_NAMES = 3,
    TABLE_SOURCE_LOCATIONS = 4,
    TABLE_FUNCTION_NAMES = 5,
    TABLE_FRAMES = 6,
    TABLE_CALLSTACKS = 7,
    TABLE_BUILD_IDS = 16,
    TABLE_MAPPING_PATHS = 17,
    TABLE_SOURCE_PATHS = 18,
    TABLE_MAPPINGS = 19,
    TABLE_ANNOTATION_STRINGS = 29,
    TABLE_TASKS = 48,
    TABLE_COUNTERS = 50,
    TABLE_READ_FRAMES = 1000, /* what the entries above have become, so that each is read once */
    TABLE_READ_CALLSTACKS,
    TABLE_READ_MAPPINGS,
};

struct clock {
    int64_t offset_ns; /* to the trace's clock */
    int64_t unit_ns;
    uint64_t last; /* in its own unit */
    bool is_incremental;
};

/* The measure of a sample. */
struct counter {
    uint32_t name; /* a string, or 0 for none */
    enum unit unit;
    uint64_t multiplier;
};

/* The packets of one writer, which build on those before them. */
struct sequence {
    struct map tables;
    uint64_t default_clock, default_track;
    uint32_t thread; /* a track, or NO_ID */
    uint64_t last_us;
    bool is_intact; /* no packet was lost since its state was last cleared */
    struct counter timebase, primary;
};

/* A frame as it was recorded. Its symbol may come at the end of the trace. */
struct recorded_frame {
    uint64_t pc;
    uint32_t name, module, file, line; /* strings, but for the line */
    uint32_t kind;
    uint32_t build_id; /* a string, in hex */
};

struct held_sample {
    int64_t time_ns, weight;
    uint32_t stack, track, metric;
    bool is_counted; /* it adds one to `samples` */
};

struct perfetto {
    struct reader *reader;
    struct tracks tracks;
    bool is_malformed;
    uint32_t position; /* of the packet at hand */
    int64_t time_ns;   /* likewise, or NO_TIME */

    struct map sequence_ids;
    ARRAY(struct sequence) sequences;
    struct sequence *sequence; /* of the packet at hand */
    struct pool messages;      /* the interned ones */
    struct map clock_ids;
    ARRAY(struct clock) clocks;

    struct pool addresses; /* the bytes of each struct recorded_frame */
    struct pool stacks;    /* the bytes of an array of those ids, root first */
    ARRAY(uint32_t) ids;
    struct map symbols; /* from an address of only a module and a pc, to a stack */
    ARRAY(struct held_sample) samples;
    struct pool heap_keys;
    ARRAY(size_t) heap_samples; /* by the id of a key: the first of its two samples */

    struct object metadata;
    struct buffer scratch;
    struct json_document document;
};

/* As protobuf_next, protobuf_find and protobuf_unpack, but these remember a malformed message. */
bool perfetto_next(struct perfetto *trace, struct cursor *message, struct field *field);
bool perfetto_find(struct perfetto *trace, struct cursor *message, uint32_t number,
                   struct field *field);
void perfetto_unpack(struct perfetto *trace, struct text bytes, struct message *message);

/* Where the sequence keeps an entry's id, which is NO_ID if there is none. */
uint32_t *perfetto_entry(struct perfetto *trace, enum interned_table table, uint64_t iid);

/* An interned string's id, or an interned message. Missing ones are empty, and are told. */
uint32_t perfetto_string(struct perfetto *trace, enum interned_table table, uint64_t iid);
struct text perfetto_message(struct perfetto *trace, enum interned_table table, uint64_t iid);

#endif
