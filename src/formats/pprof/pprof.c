/*
 * pprof's protocol buffer, usually gzipped: Go's runtime/pprof, pprof-rs, tcmalloc, Pyroscope.
 * https://github.com/google/pprof/blob/main/proto/profile.proto
 *
 *     sample_type {type: 1, unit: 2}           numbers other than ids index the string table
 *     sample      {location_id: [2, 1], value: [30], label {key: 3, str: 4}}        leaf first
 *     location    {id: 2, mapping_id: 1, address: 0x4a10, line {function_id: 7, line: 12}}
 *     function    {id: 7, name: 5, filename: 6}
 *     string_table ["", "cpu", "nanoseconds", "route", "/cart", "main.add", "cart.go"]
 *
 * There is no magic number, and fields come in any order: Go writes the strings last. A location
 * with several lines is an inlined call, innermost first; one with none has no symbols. Two files
 * joined by cat are still one well-formed message, with every id twice.
 */
#include "formats/pprof/raw.h"
#include "formats/pprof/read.h"
#include "formats/pprof/schema.h"
#include "formats/pprof/write.h"
#include "parse/protobuf.h"

/* So many well-formed records in a row are as good as a magic number. */
#define CONVINCING_RECORDS 32

/* Whether all fields are numbered up to `last`, and are varints but for those in the mask. */
static bool has_shape(struct text bytes, uint32_t last, unsigned may_be_bytes)
{
    struct cursor message = cursor_over(bytes);
    for (struct field field; protobuf_next(&message, &field);)
        if (field.number > last ||
            (field.type != WIRE_VARINT &&
             !(field.type == WIRE_BYTES && may_be_bytes >> field.number & 1)))
            return false;
    return !message.failed;
}

static bool belongs_in_profile(const struct field *field)
{
    bool is_message = field->type == WIRE_BYTES;
    switch (field->number) {
    case PROFILE_SAMPLE_TYPE:
    case PROFILE_PERIOD_TYPE:
        return is_message && has_shape(field->bytes, TYPE_UNIT, 0);
    case PROFILE_SAMPLE:
        return is_message && has_shape(field->bytes, SAMPLE_LABEL, ~0U);
    case PROFILE_MAPPING:
    case PROFILE_FUNCTION:
        return is_message && has_shape(field->bytes, 15, 0);
    case PROFILE_LOCATION:
        return is_message && has_shape(field->bytes, 15, 1U << LOCATION_LINE);
    case PROFILE_STRING:
        return is_message;
    case PROFILE_COMMENT:
        return is_message || field->type == WIRE_VARINT;
    default:
        return field->number <= PROFILE_DOC_URL && field->type == WIRE_VARINT;
    }
}

static enum bid bid_pprof(const struct probe *probe)
{
    if (pprof_is_raw(probe->head))
        return BID_STRONG;
    struct cursor message = cursor_over(probe->head);
    bool has_type = false;
    size_t records = 0;
    size_t unread = message.rest.size;
    struct field field;
    for (; protobuf_next(&message, &field) && belongs_in_profile(&field);
         unread = message.rest.size) {
        has_type |= field.number == PROFILE_SAMPLE_TYPE && field.bytes.size;
        records += field.number <= PROFILE_FUNCTION && field.bytes.size;
        if (has_type && records >= CONVINCING_RECORDS)
            return BID_CERTAIN;
    }
    /* A file that goes wrong later is still claimed, so that the reader can say what is wrong. */
    if (has_type && (records >= 3 || !unread))
        return BID_STRONG;
    bool is_good_so_far = !unread || (message.failed && unread < probe->head.size / 2);
    return !probe->is_whole && is_good_so_far ? BID_MORE : BID_NONE;
}

static int read_raw(struct reader *reader)
{
    struct buffer message = {0};
    int status = pprof_encode_raw(reader, &message);
    reader->input->line = 0; /* the faults that are found from here on lie on no line */
    if (status == 0)
        status = pprof_read(reader, buffer_text(&message));
    buffer_release(&message);
    return status;
}

static int read_pprof(struct reader *reader)
{
    struct text file = input_peek_all(reader->input);
    return pprof_is_raw(file) ? reader_read_whole_lines(reader, read_raw)
                              : pprof_read(reader, file);
}

const struct format pprof_format = {
    .name = "pprof",
    .summary = "pprof protocol buffers, from Go and many others, and pprof -raw",
    .bid = bid_pprof,
    .read = read_pprof,
    .write = pprof_write,
    .keep = KEEP_ALL & ~KEEP_ORDER,
    .ending = ".pb.gz",
    .other_ending = ".pprof",
    .needs_whole_weights = true,
    .keeps_all_entries = true,
    .is_binary = true,
};
