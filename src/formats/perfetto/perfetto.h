/* What the parts of the Perfetto reader share. Field numbers are from protos/perfetto/trace/. */
#ifndef PROF_PERFETTO_H
#define PROF_PERFETTO_H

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
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_MODULE_SYMBOLS = 61,
    PACKET_PERF_SAMPLE = 66,
    PACKET_ZSTD_PACKETS = 133,
    PACKET_STACK_SAMPLE = 135,
};

/* What a sequence knows by number. Most are fields of InternedData. */
enum table {
    TABLE_CATEGORIES = 1,
    TABLE_EVENT_NAMES = 2,
    TABLE_ANNOTATION_NAMES = 3,
    TABLE_SOURCE_LOCATIONS = 4,
    TABLE_FUNCTION_NAMES = 5,
    TABLE_FRAMES = 6,
    TABLE_CALLSTACKS = 7,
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
struct address {
    uint64_t pc;
    uint32_t name, module, file, line; /* strings, but for the line */
    uint32_t kind, unused;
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

    struct pool addresses; /* the bytes of each struct address */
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

/* packets.c */

/* As protobuf_next, and remembers a malformed message. */
bool perfetto_next(struct perfetto *trace, struct cursor *message, struct field *field);
void perfetto_unpack(struct perfetto *trace, struct text bytes, struct message *message);

/* Where the sequence keeps an entry's id, which is NO_ID if there is none. */
uint32_t *perfetto_entry(struct perfetto *trace, enum table table, uint64_t iid);

/* An interned string's id, or an interned message. Missing ones are empty, and are told. */
uint32_t perfetto_string(struct perfetto *trace, enum table table, uint64_t iid);
struct text perfetto_message(struct perfetto *trace, enum table table, uint64_t iid);

/* Returns the packet's compressed packets, if it has any. */
struct field perfetto_add_packet(struct perfetto *trace, struct text packet);

/* clocks.c */

void perfetto_add_clocks(struct perfetto *trace, struct text snapshot);
int64_t perfetto_time(struct perfetto *trace, uint64_t clock, uint64_t timestamp);

/* For the older events, which count microseconds along their sequence. */
int64_t perfetto_legacy_time(uint64_t microseconds);

/* descriptors.c */

uint32_t perfetto_track(struct perfetto *trace, uint64_t uuid);
uint32_t perfetto_thread(struct perfetto *trace, int64_t pid, int64_t tid);

/* The track of events that name none. */
uint32_t perfetto_default_track(struct perfetto *trace);

void perfetto_describe_track(struct perfetto *trace, struct text descriptor);
void perfetto_describe_sequence(struct perfetto *trace, struct text thread_descriptor);
uint32_t perfetto_describe_process(struct perfetto *trace, struct text descriptor);
void perfetto_describe_processes(struct perfetto *trace, struct text process_tree);

/* Gives each track the ids and names of its thread and process. */
void perfetto_finish_tracks(struct perfetto *trace);

/* events.c and annotations.c */

void perfetto_add_event(struct perfetto *trace, struct text event);
void perfetto_annotate(struct perfetto *trace, struct text annotation);

/* stacks.c */

/* A stack's id, from an interned Callstack or from an InlineCallstack. */
uint32_t perfetto_stack(struct perfetto *trace, uint64_t iid);
uint32_t perfetto_inline_stack(struct perfetto *trace, struct text callstack);
void perfetto_add_symbols(struct perfetto *trace, struct text module_symbols);

/* The node of each stack, by its id. The caller frees the array. */
uint32_t *perfetto_stack_nodes(struct perfetto *trace);

/* samples.c */

struct counter perfetto_read_timebase(struct perfetto *trace, struct text timebase);
struct counter perfetto_read_counter(struct perfetto *trace, struct text descriptor);
void perfetto_add_perf_sample(struct perfetto *trace, struct text sample);
void perfetto_add_stack_sample(struct perfetto *trace, struct text sample);
void perfetto_add_streamed_samples(struct perfetto *trace, struct text samples);
void perfetto_add_heap_dumps(struct perfetto *trace, struct text profile);
void perfetto_finish_samples(struct perfetto *trace);

#endif
