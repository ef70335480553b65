#include "formats/perfetto/packets.h"

#include "formats/perfetto/clocks.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/events.h"
#include "formats/perfetto/samples.h"
#include "formats/perfetto/stacks.h"

enum {
    FLAG_STATE_CLEARED = 1,
    FLAG_NEEDS_STATE = 2,
    ENTRY_IID = 1,
    ENTRY_STRING = 2,
    DEFAULTS_TRACK_EVENT = 11,
    DEFAULTS_PERF_SAMPLE = 12,
    DEFAULTS_CLOCK_ID = 58,
    DEFAULTS_STACK_SAMPLE = 100,
    EVENT_DEFAULTS_TRACK = 11,
    PERF_DEFAULTS_TIMEBASE = 1,
    STACK_DEFAULTS_PRIMARY = 2,
    SYSTEM_UTSNAME = 1,
    SYSTEM_ANDROID_BUILD = 2,
    UTSNAME_SYSTEM = 1,
    UTSNAME_RELEASE = 3,
    UTSNAME_MACHINE = 4,
};

static void intern(struct perfetto *trace, const struct field *field)
{
    struct message entry;
    uint32_t id;
    switch (field->number) {
    case TABLE_CATEGORIES:
    case TABLE_EVENT_NAMES:
    case TABLE_ANNOTATION_NAMES:
    case TABLE_ANNOTATION_STRINGS:
    case TABLE_FUNCTION_NAMES:
    case TABLE_MAPPING_PATHS:
    case TABLE_SOURCE_PATHS:
        perfetto_unpack(trace, field->bytes, &entry);
        id = profile_string(trace->reader->profile, entry.at[ENTRY_STRING].bytes);
        break;
    case TABLE_SOURCE_LOCATIONS:
    case TABLE_BUILD_IDS:
    case TABLE_FRAMES:
    case TABLE_CALLSTACKS:
    case TABLE_MAPPINGS:
    case TABLE_TASKS:
    case TABLE_COUNTERS:
        perfetto_unpack(trace, field->bytes, &entry);
        id = pool_intern(&trace->messages, field->bytes);
        break;
    default:
        return;
    }
    *perfetto_entry(trace, field->number, entry.at[ENTRY_IID].value) = id;
}

static void intern_all(struct perfetto *trace, struct text packet)
{
    struct field field;
    struct field entry;
    for (struct cursor fields = cursor_over(packet);
         perfetto_find(trace, &fields, PACKET_INTERNED_DATA, &field);)
        for (struct cursor entries = cursor_over(field.bytes);
             perfetto_next(trace, &entries, &entry);)
            intern(trace, &entry);
}

static void set_defaults(struct perfetto *trace, struct text defaults)
{
    struct sequence *sequence = trace->sequence;
    struct field field;
    struct message inner;
    for (struct cursor fields = cursor_over(defaults); perfetto_next(trace, &fields, &field);) {
        if (field.number == DEFAULTS_CLOCK_ID) {
            sequence->default_clock = field.value;
        } else if (field.number == DEFAULTS_TRACK_EVENT) {
            perfetto_unpack(trace, field.bytes, &inner);
            sequence->default_track = inner.at[EVENT_DEFAULTS_TRACK].value;
        } else if (field.number == DEFAULTS_PERF_SAMPLE) {
            perfetto_unpack(trace, field.bytes, &inner);
            sequence->timebase =
                perfetto_read_timebase(trace, inner.at[PERF_DEFAULTS_TIMEBASE].bytes);
        } else if (field.number == DEFAULTS_STACK_SAMPLE) {
            perfetto_unpack(trace, field.bytes, &inner);
            sequence->primary =
                perfetto_read_counter(trace, inner.at[STACK_DEFAULTS_PRIMARY].bytes);
        }
    }
}

static void add_facts(struct perfetto *trace, struct text system_info)
{
    struct profile *profile = trace->reader->profile;
    struct message info;
    perfetto_unpack(trace, system_info, &info);
    profile_add_fact(profile, TEXT("android build"), info.at[SYSTEM_ANDROID_BUILD].bytes);
    perfetto_unpack(trace, info.at[SYSTEM_UTSNAME].bytes, &info);
    profile_add_fact(profile, TEXT("os"), info.at[UTSNAME_SYSTEM].bytes);
    profile_add_fact(profile, TEXT("os release"), info.at[UTSNAME_RELEASE].bytes);
    profile_add_fact(profile, TEXT("arch"), info.at[UTSNAME_MACHINE].bytes);
}

static void skip_ftrace(struct perfetto *trace, struct text bundle)
{
    (void)bundle;
    reader_warn(trace->reader, "left out a packet of ftrace or atrace events");
}

static void skip_heap_graph(struct perfetto *trace, struct text graph)
{
    (void)graph;
    reader_warn(trace->reader, "left out a packet of a heap graph, which has no call stacks");
}

typedef void payload_reader(struct perfetto *trace, struct text payload);

static void describe_process(struct perfetto *trace, struct text descriptor)
{
    perfetto_describe_process(trace, descriptor);
}

static payload_reader *const payload_readers[] = {
    [PACKET_FTRACE_EVENTS] = skip_ftrace,
    [PACKET_PROCESS_TREE] = perfetto_describe_processes,
    [PACKET_TRACK_EVENT] = perfetto_add_event,
    [PACKET_HEAP_PROFILE] = perfetto_add_heap_dumps,
    [PACKET_PROCESS_DESCRIPTOR] = describe_process,
    [PACKET_THREAD_DESCRIPTOR] = perfetto_describe_sequence,
    [PACKET_SYSTEM_INFO] = add_facts,
    [PACKET_STREAMED_SAMPLES] = perfetto_add_streamed_samples,
    [PACKET_HEAP_GRAPH] = skip_heap_graph,
    [PACKET_TRACK_DESCRIPTOR] = perfetto_describe_track,
    [PACKET_MODULE_SYMBOLS] = perfetto_add_symbols,
    [PACKET_PERF_SAMPLE] = perfetto_add_perf_sample,
    [PACKET_STACK_SAMPLE] = perfetto_add_stack_sample,
};

struct packet {
    struct field timestamp, payload, packed;
    struct text defaults, clocks;
    uint64_t sequence, clock, flags;
    bool has_interned_data, follows_loss;
};

static struct packet unpack_packet(struct perfetto *trace, struct text bytes)
{
    struct packet packet = {0};
    struct field field;
    for (struct cursor fields = cursor_over(bytes); perfetto_next(trace, &fields, &field);) {
        if (field.number < COUNT_OF(payload_readers) && payload_readers[field.number])
            packet.payload = field;
        else if (field.number == PACKET_TIMESTAMP)
            packet.timestamp = field;
        else if (field.number == PACKET_SEQUENCE_ID)
            packet.sequence = field.value;
        else if (field.number == PACKET_CLOCK_ID)
            packet.clock = field.value;
        else if (field.number == PACKET_SEQUENCE_FLAGS)
            packet.flags |= field.value;
        else if (field.number == PACKET_STATE_CLEARED && field.value)
            packet.flags |= FLAG_STATE_CLEARED;
        else if (field.number == PACKET_INTERNED_DATA)
            packet.has_interned_data = true;
        else if (field.number == PACKET_PREVIOUS_DROPPED)
            packet.follows_loss = field.value;
        else if (field.number == PACKET_DEFAULTS)
            packet.defaults = field.bytes;
        else if (field.number == PACKET_CLOCK_SNAPSHOT)
            packet.clocks = field.bytes;
        else if (field.number == PACKET_ZLIB_PACKETS || field.number == PACKET_ZSTD_PACKETS)
            packet.packed = field;
    }
    return packet;
}

static void enter_sequence(struct perfetto *trace, const struct packet *packet)
{
    uint32_t *index = map_at(&trace->sequence_ids, packet->sequence);
    if (*index == NO_ID) {
        *index = (uint32_t)trace->sequences.count;
        tracks_hold(&trace->tracks, sizeof(struct sequence));
        ARRAY_PUSH(trace->sequences, (struct sequence){.thread = NO_ID});
    } else if (packet->follows_loss) { /* every sequence's first packet claims to */
        reader_lose(trace->reader, "packets were dropped while recording; use a bigger buffer");
        trace->sequences.at[*index].is_intact = false;
    }
    trace->sequence = &trace->sequences.at[*index];
    if (packet->flags & FLAG_STATE_CLEARED) {
        map_release(&trace->sequence->tables);
        *trace->sequence = (struct sequence){.thread = trace->sequence->thread, .is_intact = true};
    }
}

struct field perfetto_add_packet(struct perfetto *trace, struct text bytes)
{
    struct packet packet = unpack_packet(trace, bytes);
    trace->position += trace->position < UINT32_MAX;
    enter_sequence(trace, &packet);
    if ((packet.flags & FLAG_NEEDS_STATE) && !trace->sequence->is_intact) {
        reader_lose(trace->reader,
                    "skipped a packet that builds on lost ones; record with a bigger buffer");
        return packet.packed;
    }
    set_defaults(trace, packet.defaults);
    if (packet.has_interned_data)
        intern_all(trace, bytes);
    trace->time_ns = NO_TIME;
    if (packet.clocks.size)
        perfetto_add_clocks(trace, packet.clocks);
    else if (packet.timestamp.number)
        trace->time_ns =
            perfetto_time(trace, packet.clock ? packet.clock : trace->sequence->default_clock,
                          packet.timestamp.value);
    if (packet.payload.number)
        payload_readers[packet.payload.number](trace, packet.payload.bytes);
    return packet.packed;
}
