/*
 * runtime/pprof's profiles with debug=1: see printCountProfile and writeProfileInternal there.
 *
 *     goroutine profile: total 3                  or threadcreate, or a program's own
 *     3 @ 0x47da2e 0x4dc9b9 0x483f41
 *     # labels: {"route":"/cart"}
 *     #   0x4dc9b8   main.await+0x18   ./depot.go:22
 *
 *     --- mutex:                                  or "--- contention:", for the block profile
 *     cycles/second=2596127890
 *     sampling period=2
 *     182834444 8 @ 0x4dc947 0x483f41             cycles, and then contentions
 *
 * Recent releases have already multiplied a mutex profile's figures by the period; Go 1.19 has not,
 * and the text does not name its release. A count that is no multiple of the period shows an old
 * one, so records are held until the last has been seen.
 */
#include "formats/go/records.h"

#include "base/number.h"
#include "formats/go/labels.h"
#include "reader/held.h"
#include "shapes/addresses.h"
#include "shapes/go_frames.h"

struct go_record {
    int64_t count, cycles;
    uint32_t cell;
};

struct records {
    struct reader *reader;
    struct addresses *unnamed; /* for records without comments */
    /* Of the profile at hand. */
    uint32_t count_metric, delay_metric; /* only contention has the second */
    int64_t uncounted;                   /* of the header's total */
    int64_t cycles_per_second, period;
    ARRAY(struct go_record) list;
    /* Of the record at hand, which is the last in the list. */
    bool is_open;
    uint64_t line;
    struct buffer addresses;
    uint64_t named_address; /* of its last comment */
    struct stack stack;
    struct object metadata;
};

static bool is_contention_header(struct text line)
{
    return text_is(line, "--- contention:") || text_is(line, "--- mutex:");
}

static bool parse_count_header(struct text line, struct text *name, int64_t *total)
{
    *name = text_take_word(&line);
    return text_drop_prefix(&line, " profile: total ") && number_parse_integer(line, total);
}

bool go_is_records_header(struct text line)
{
    struct text name;
    int64_t total;
    line = text_trim(line);
    return is_contention_header(line) || parse_count_header(line, &name, &total);
}

/* Leaves the addresses in `line`. */
static bool take_figures(struct text *line, bool has_cycles, struct go_record *record)
{
    return (!has_cycles || number_parse_integer(text_take_word(line), &record->cycles)) &&
           number_parse_integer(text_take_word(line), &record->count) &&
           text_is(text_take_word(line), "@");
}

bool go_has_records(struct text lines)
{
    if (!text_contains(lines, " profile: total ") && !text_contains(lines, "cycles/second="))
        return false;
    while (lines.size) {
        struct text line = text_trim(text_take_line(&lines));
        if (!go_is_records_header(line))
            continue;
        lines = text_trim_start(lines);
        struct text next = text_head(lines, text_find_byte(lines, '\n'));
        struct go_record record;
        if (is_contention_header(line)
                ? text_starts(next, "cycles/second=")
                : take_figures(&next, false, &record) || text_ends(line, " total 0"))
            return true;
    }
    return false;
}

static void close_record(struct records *records)
{
    if (!records->is_open)
        return;
    uint32_t node = stack_depth(&records->stack)
                        ? stack_take_node(&records->stack, ROOT_NODE)
                        : addresses_parse_stack(records->unnamed, buffer_text(&records->addresses));
    ARRAY_LAST(records->list).cell = reader_cell(records->reader, node, NO_THREAD,
                                                 object_finish(&records->metadata), records->line);
    records->is_open = false;
}

/* What the figures must still be multiplied by. */
static int64_t find_factor(const struct records *records)
{
    for (size_t i = 0; records->period > 1 && i < records->list.count; i++)
        if (records->list.at[i].count % records->period)
            return records->period;
    return 1;
}

static void add_contention(struct records *records, struct go_record record, int64_t factor)
{
    struct profile *profile = records->reader->profile;
    double delay_ns =
        (double)record.cycles * (double)factor / ((double)records->cycles_per_second / 1e9);
    if (records->cycles_per_second <= 0)
        reader_fail(records->reader, "the profile does not say how many cycles make a second");
    else if (__builtin_mul_overflow(record.count, factor, &record.count) || delay_ns >= 0x1p63 ||
             delay_ns <= -0x1p63)
        reader_fail(records->reader, "a record's figures overflow 64 bits");
    else
        profile_add(profile, record.cell, records->delay_metric, (int64_t)delay_ns, NO_TIME);
    profile_add(profile, record.cell, records->count_metric, record.count, NO_TIME);
}

static void end_profile(struct records *records)
{
    struct profile *profile = records->reader->profile;
    close_record(records);
    int64_t factor = find_factor(records);
    for (size_t i = 0; i < records->list.count; i++) {
        struct go_record record = records->list.at[i];
        if (records->delay_metric != NO_ID)
            add_contention(records, record, factor);
        else
            profile_add(profile, record.cell, records->count_metric, record.count, NO_TIME);
    }
    if (records->period > 1) {
        profile_mark_sampled(profile, records->count_metric, NO_ID);
        profile_mark_sampled(profile, records->delay_metric, NO_ID);
    }
    if (records->uncounted > 0)
        reader_lose(records->reader,
                    "the profile is cut short: %" PRId64 " of its total are missing",
                    records->uncounted);
    records->list.count = 0;
    records->uncounted = records->cycles_per_second = records->period = 0;
}

/* The metrics and the period are those of the same profile as protobuf. */
static void start_profile(struct records *records, struct text header)
{
    struct profile *profile = records->reader->profile;
    struct text name = TEXT("contentions");
    bool has_delay = is_contention_header(header);
    if (!has_delay)
        parse_count_header(header, &name, &records->uncounted);
    records->count_metric = profile_metric(profile, name, UNIT_COUNT);
    records->delay_metric =
        has_delay ? profile_metric(profile, TEXT("delay"), UNIT_NANOSECONDS) : NO_ID;
    if (has_delay)
        profile->metrics.at[records->delay_metric].waiting = records->delay_metric;
    if (profile->metric != NO_ID)
        return;
    profile->metric = has_delay ? records->delay_metric : records->count_metric;
    profile->pprof = (struct pprof_header){.is_known = true, .period = 1};
    profile->pprof.period_type = profile_string(profile, name);
    profile->pprof.period_unit = profile_string(profile, TEXT("count"));
}

static bool open_record(struct records *records, struct text line)
{
    struct go_record record = {0};
    if (!take_figures(&line, records->delay_metric != NO_ID, &record))
        return false;
    close_record(records);
    ARRAY_PUSH(records->list, record);
    held_check(records->reader, HELD_BYTES(records->list), "records");
    buffer_set(&records->addresses, line);
    records->is_open = true;
    records->line = records->reader->input->line;
    records->named_address = 0;
    records->uncounted = number_subtract_clamped(records->uncounted, MAX(record.count, 0));
    return true;
}

static bool read_comment(struct records *records, struct text line)
{
    if (text_drop_prefix(&line, "# labels:")) {
        if (reader_wants_metadata(records->reader))
            go_add_labels(&records->metadata, line, (const char *const[]){NULL});
        return true;
    }
    if (!go_is_frame_comment(line))
        return false;
    stack_add_line(&records->stack, line);
    line = text_after(line, 1);
    return number_parse_hex(text_take_word(&line), &records->named_address);
}

static bool read_setting(struct records *records, struct text line)
{
    if (records->delay_metric == NO_ID)
        return false;
    if (text_drop_prefix(&line, "cycles/second="))
        return number_parse_integer(line, &records->cycles_per_second);
    return text_drop_prefix(&line, "sampling period=") &&
           number_parse_integer(line, &records->period);
}

/* The comments name a record's last address, or the one before if that is runtime.goexit's. */
static bool has_all_comments(const struct records *records)
{
    struct text words = buffer_text(&records->addresses);
    uint64_t address = 0;
    for (int i = 0; i < 2; i++)
        if (!number_parse_hex(text_take_last_word(&words), &address) ||
            address - records->named_address <= 1)
            return true;
    return false;
}

static void read_lines(struct records *records)
{
    struct reader *reader = records->reader;
    bool has_ended = true; /* a blank line ends each record */
    for (struct text line; input_line(reader->input, &line);) {
        line = text_trim(line);
        has_ended = !line.size;
        if (has_ended || (records->is_open && read_comment(records, line)) ||
            open_record(records, line) || read_setting(records, line))
            continue;
        if (go_is_records_header(line)) {
            end_profile(records);
            start_profile(records, line);
        } else if (records->uncounted > 0 || records->delay_metric != NO_ID) {
            reader_lose(reader, "skipped a line that is no record: \"%.*s\"", TEXT_ARGS(line));
        }
    }
    if (records->is_open && !has_ended && !has_all_comments(records))
        reader_lose(reader, "the last stack is cut short");
    end_profile(records);
}

int go_read_records(struct reader *reader)
{
    struct records records = {reader, addresses_new(reader, TEXT("")),
                              .stack = {.reader = reader, .parse = go_parse_comment}};
    struct text header;
    if (input_line(reader->input, &header))
        start_profile(&records, text_trim(header));
    read_lines(&records);
    addresses_free(records.unnamed);
    ARRAY_RELEASE(records.list);
    buffer_release(&records.addresses);
    stack_release(&records.stack);
    object_release(&records.metadata);
    return reader->error->failed ? -1 : 0;
}
