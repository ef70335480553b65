/*
 * Perfetto's protobuf traces, from its SDK, Android, Chrome and many tracing libraries:
 * https://perfetto.dev/docs/reference/trace-packet-proto
 *
 *     packet { track_descriptor { uuid: 5 thread { pid: 7 tid: 7 thread_name: "main" } } }
 *     packet { timestamp: 100 track_event { type: TYPE_SLICE_BEGIN track_uuid: 5 name: "load" } }
 *     packet { timestamp: 250 track_event { type: TYPE_SLICE_END track_uuid: 5 } }
 *
 * There is no magic number. Interned data, defaults and some clocks belong to a packet's sequence.
 * Packets are in time order only within a sequence, and descriptors and symbols may come last.
 */
#include "formats/format.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/packets.h"
#include "formats/perfetto/samples.h"
#include "input/file.h"
#include "input/unpack.h"

#define TRACE_PACKET 1
#define PACKETS_PROBED 16

/* Other protobuf formats also start with field 1, but have no such fields inside it. */
static bool is_packet_field(const struct field *field)
{
    switch (field->number) {
    case PACKET_TIMESTAMP:
    case PACKET_SEQUENCE_ID:
        return field->type == WIRE_VARINT;
    case PACKET_TRACK_EVENT:
    case PACKET_TRACK_DESCRIPTOR:
    case PACKET_CLOCK_SNAPSHOT:
    case PACKET_ZLIB_PACKETS:
    case PACKET_ZSTD_PACKETS:
    case PACKET_STACK_SAMPLE:
        return field->type == WIRE_BYTES;
    default:
        return false;
    }
}

static bool is_control_byte(char byte)
{
    return (unsigned char)byte < ' ' && !is_blank(byte);
}

static enum bid bid_perfetto(const struct probe *probe)
{
    bool has_field = false;
    bool is_binary = false; /* text that starts with a line break can pass for a packet */
    struct cursor file = cursor_over(probe->head);
    struct field packet;
    for (int i = 0; i < PACKETS_PROBED && file.rest.size; i++) {
        if (text_first(file.rest) != (TRACE_PACKET << 3 | WIRE_BYTES))
            return BID_NONE;
        if (!protobuf_next(&file, &packet))
            break;
        struct cursor fields = cursor_over(packet.bytes);
        for (struct field field; protobuf_next(&fields, &field);)
            has_field |= is_packet_field(&field);
        if (fields.failed)
            return BID_NONE;
        for (size_t j = 0; j < packet.bytes.size && !is_binary; j++)
            is_binary = is_control_byte(packet.bytes.at[j]);
    }
    return has_field && is_binary ? BID_STRONG : BID_NONE;
}

static void read_packets(struct perfetto *trace, struct input *input, bool is_packed);

// NOLINTNEXTLINE(misc-no-recursion): packed packets hold no packed packets
static void read_packed(struct perfetto *trace, const struct field *packed)
{
    struct input inner;
    input_open_memory(&inner, trace->reader->name, packed->bytes, SIZE_MAX,
                      trace->reader->input->context);
    if (packed->number == PACKET_ZLIB_PACKETS)
        input_inflate(&inner);
    if (packed->number == PACKET_ZLIB_PACKETS || input_unpack(&inner) == 0)
        read_packets(trace, &inner, true);
    input_release(&inner);
}

// NOLINTNEXTLINE(misc-no-recursion): see read_packed
static void read_packets(struct perfetto *trace, struct input *input, bool is_packed)
{
    struct field field;
    enum protobuf_step step = PROTOBUF_END;
    while (!trace->reader->error->failed &&
           (step = protobuf_read(input, &field)) == PROTOBUF_FIELD) {
        if (field.number != TRACE_PACKET || field.type != WIRE_BYTES) {
            step = PROTOBUF_MALFORMED;
            break;
        }
        struct field packed = perfetto_add_packet(trace, field.bytes);
        if (trace->is_malformed || (packed.number && is_packed))
            reader_lose(trace->reader, "packet %u is damaged, and was read only in part",
                        trace->position);
        else if (packed.number)
            read_packed(trace, &packed);
        trace->is_malformed = false;
    }
    if (step == PROTOBUF_CUT_SHORT)
        reader_lose(trace->reader, "the trace is cut short; the packets before this were read");
    else if (step == PROTOBUF_MALFORMED)
        reader_fail(trace->reader,
                    "the trace is damaged: this is no packet; `head -c OFFSET` keeps "
                    "those before it");
}

static void finish(struct perfetto *trace)
{
    struct profile *profile = trace->reader->profile;
    struct nest_options options = {0};
    bool has_threads = tracks_have_slices(&trace->tracks, false);
    bool has_async = tracks_have_slices(&trace->tracks, true);
    perfetto_finish_tracks(trace);
    perfetto_finish_samples(trace);
    if (!has_threads && !has_async && profile->metrics.count)
        return;
    options.metric = options.async_metric = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    if (has_threads && has_async)
        options.async_metric = profile_metric(profile, TEXT("async"), UNIT_NANOSECONDS);
    options.calls_metric = profile_calls_metric(profile);
    if (trace->samples.count && !trace->reader->options->metric)
        reader_warn(trace->reader,
                    "the trace has stack samples as well as slices; `--metric %s` "
                    "shows them",
                    profile_text(profile, profile->metrics.at[0].name).at);
    tracks_nest(&trace->tracks, &options);
}

static void release(struct perfetto *trace)
{
    for (size_t i = 0; i < trace->sequences.count; i++)
        map_release(&trace->sequences.at[i].tables);
    tracks_release(&trace->tracks);
    map_release(&trace->sequence_ids);
    ARRAY_RELEASE(trace->sequences);
    pool_release(&trace->messages);
    map_release(&trace->clock_ids);
    ARRAY_RELEASE(trace->clocks);
    pool_release(&trace->addresses);
    pool_release(&trace->stacks);
    ARRAY_RELEASE(trace->ids);
    map_release(&trace->symbols);
    ARRAY_RELEASE(trace->samples);
    pool_release(&trace->heap_keys);
    ARRAY_RELEASE(trace->heap_samples);
    object_release(&trace->metadata);
    buffer_release(&trace->scratch);
    json_document_release(&trace->document);
}

static int read_perfetto(struct reader *reader)
{
    struct perfetto trace = {.reader = reader, .tracks.reader = reader};
    read_packets(&trace, reader->input, false);
    reader->input = NULL; /* what is told from here on names a packet, not an offset */
    if (!reader->error->failed)
        finish(&trace);
    release(&trace);
    return reader->error->failed ? -1 : 0;
}

const struct format perfetto_format = {
    .name = "perfetto",
    .summary = "Perfetto traces: track events, stack samples and heap profiles",
    .bid = bid_perfetto,
    .read = read_perfetto,
};
