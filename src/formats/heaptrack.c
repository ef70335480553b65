/*
 * heaptrack's log of every allocation, as its src/interpret/heaptrack_interpret.cpp writes it and
 * src/analyze/accumulatedtracedata.cpp reads it. All numbers are hexadecimal.
 *
 *     v 10400 3          heaptrack's version, and the format's
 *     s 4 main           a string; before version 3, without its size
 *     i 55d1c3 1 2 3 9   an address: its module, then a function, file and line for each frame
 *     t 1 0              a trace: an address, and the trace of its caller
 *     a 400 1            a kind of allocation: its size and its trace
 *     + 0                one of that kind is made
 *     - 0                one is freed
 *
 * Kinds count from 0, and all else from 1, where 0 is none. An address's innermost frame comes
 * first. Like heaptrack's own tools, prof starts stacks at main and leaves out operator new.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/native.h"

#define NEWEST_VERSION 3
#define FIRST_VERSION_WITH_SIZES 3
#define MOST_INLINED_FRAMES 256

struct address {
    size_t first, end; /* among the frames */
    bool is_entry;     /* of the program, so its callers are left out */
    bool is_operator_new;
};

struct trace {
    uint32_t node;
    int64_t allocated, allocations, temporary, live;
    int64_t at_peak; /* `live` at the peak numbered below; it has changed since */
    uint64_t peak_number;
};

struct kind {
    int64_t size;
    size_t trace;
};

struct heaptrack {
    struct reader *reader;
    uint64_t version;
    struct pool texts;
    ARRAY(uint32_t) strings; /* among the texts */
    ARRAY(uint32_t) frames;
    ARRAY(struct address) addresses;
    ARRAY(struct trace) traces;
    ARRAY(struct kind) kinds;
    uint64_t last_kind; /* of the last event if that was an allocation, or UINT64_MAX */
    int64_t allocated, live, peak;
    uint64_t peak_number;
    bool has_ended;
};

static bool take_number(struct text *rest, uint64_t *number)
{
    return number_parse_hex(text_take_word(rest), number);
}

static bool take_index(struct text *rest, size_t count, size_t *index)
{
    uint64_t number;
    if (!take_number(rest, &number) || number >= count)
        return false;
    *index = (size_t)number;
    return true;
}

static bool take_string(const struct heaptrack *heaptrack, struct text *rest, struct text *string)
{
    size_t index;
    if (!take_index(rest, heaptrack->strings.count, &index))
        return false;
    *string = pool_text(&heaptrack->texts, heaptrack->strings.at[index]);
    return true;
}

static bool read_string(struct heaptrack *heaptrack, struct text rest)
{
    uint64_t size;
    if (heaptrack->version >= FIRST_VERSION_WITH_SIZES && !take_number(&rest, &size))
        return false;
    ARRAY_PUSH(heaptrack->strings, pool_intern(&heaptrack->texts, text_trim(rest)));
    return true;
}

/* An address may have no function, or a function without a file and a line. */
static bool take_frame(const struct heaptrack *heaptrack, struct text *rest,
                       struct frame_texts *frame)
{
    uint64_t line = 0;
    if (rest->size && !take_string(heaptrack, rest, &frame->name))
        return false;
    if (rest->size && (!take_string(heaptrack, rest, &frame->file) || !take_number(rest, &line)))
        return false;
    frame->line = (int64_t)line;
    frame->kind = rest->size ? FRAME_INLINED : FRAME_NATIVE;
    return true;
}

static bool read_address(struct heaptrack *heaptrack, struct text rest)
{
    static const char *const entries[] = {"main", "__libc_start_main", NULL};
    struct address address = {.first = heaptrack->frames.count};
    struct frame_texts frame = {0};
    if (!take_number(&rest, &frame.address) || !take_string(heaptrack, &rest, &frame.module))
        return false;
    do {
        if (!take_frame(heaptrack, &rest, &frame) ||
            heaptrack->frames.count - address.first == MOST_INLINED_FRAMES)
            return false;
        ARRAY_PUSH(heaptrack->frames, native_frame(heaptrack->reader, frame));
    } while (rest.size);
    address.end = heaptrack->frames.count;
    address.is_entry = text_is_any(frame.name, entries);
    address.is_operator_new =
        text_starts(frame.name, "operator new(") || text_starts(frame.name, "operator new[](");
    ARRAY_PUSH(heaptrack->addresses, address);
    return true;
}

static bool read_trace(struct heaptrack *heaptrack, struct text rest)
{
    size_t place, caller;
    if (!take_index(&rest, heaptrack->addresses.count, &place) ||
        !take_index(&rest, heaptrack->traces.count, &caller))
        return false;
    struct address address = heaptrack->addresses.at[place];
    uint32_t node = address.is_entry ? ROOT_NODE : heaptrack->traces.at[caller].node;
    for (size_t i = address.end; i-- > address.first && !address.is_operator_new;)
        node = profile_child(heaptrack->reader->profile, node, heaptrack->frames.at[i]);
    ARRAY_PUSH(heaptrack->traces, (struct trace){.node = node});
    return true;
}

static bool read_kind(struct heaptrack *heaptrack, struct text rest)
{
    uint64_t size;
    size_t trace;
    if (!take_number(&rest, &size) || size > INT64_MAX ||
        !take_index(&rest, heaptrack->traces.count, &trace))
        return false;
    ARRAY_PUSH(heaptrack->kinds, (struct kind){(int64_t)size, trace});
    return true;
}

/* A new peak only counts up. Each trace notes its part of it when it next changes. */
static void note_peak(const struct heaptrack *heaptrack, struct trace *trace)
{
    if (trace->peak_number != heaptrack->peak_number) {
        trace->peak_number = heaptrack->peak_number;
        trace->at_peak = trace->live;
    }
}

static bool read_event(struct heaptrack *heaptrack, struct text rest, bool is_allocation)
{
    size_t index;
    if (!take_index(&rest, heaptrack->kinds.count, &index))
        return false;
    struct kind kind = heaptrack->kinds.at[index];
    struct trace *trace = &heaptrack->traces.at[kind.trace];
    /* These two tests keep every sum within 64 bits. */
    if (is_allocation
            ? __builtin_add_overflow(heaptrack->allocated, kind.size, &heaptrack->allocated)
            : kind.size > trace->live)
        return false;
    note_peak(heaptrack, trace);
    trace->live += is_allocation ? kind.size : -kind.size;
    heaptrack->live += is_allocation ? kind.size : -kind.size;
    trace->allocated += is_allocation ? kind.size : 0;
    trace->allocations += is_allocation;
    trace->temporary += !is_allocation && heaptrack->last_kind == index;
    heaptrack->last_kind = is_allocation ? index : UINT64_MAX;
    if (heaptrack->live > heaptrack->peak) {
        heaptrack->peak = heaptrack->live;
        heaptrack->peak_number++;
    }
    return true;
}

static bool read_version(struct heaptrack *heaptrack, struct text rest)
{
    uint64_t release;
    if (heaptrack->version)
        reader_fail(heaptrack->reader,
                    "a second recording starts here; give prof each as a file of its own");
    if (!take_number(&rest, &release) || !take_number(&rest, &heaptrack->version))
        return false;
    reader_check_version(heaptrack->reader, "heaptrack's format",
                         (int64_t)MIN(heaptrack->version, INT64_MAX), NEWEST_VERSION);
    return heaptrack->version;
}

/* False if the line is damaged. Later lines count on earlier ones, so none can be skipped. */
static bool read_line(struct heaptrack *heaptrack, struct text line)
{
    struct reader *reader = heaptrack->reader;
    struct text rest = text_after(line, 1);
    switch (text_first(line)) {
    case '+':
    case '-':
        return read_event(heaptrack, rest, text_first(line) == '+');
    case 's':
        return read_string(heaptrack, rest);
    case 'i':
        return read_address(heaptrack, rest);
    case 't':
        return read_trace(heaptrack, rest);
    case 'a':
        return read_kind(heaptrack, rest);
    case 'v':
        return read_version(heaptrack, rest);
    case 'X':
        profile_add_fact(reader->profile, TEXT("command"), text_trim(rest));
        return true;
    case 'S':
        reader_warn(reader, "the program's own suppressions are not applied to the metric leaked");
        return true;
    case 'x':
    case 'm':
        reader_fail(
            reader,
            "this is a raw recording, without names; pass it through heaptrack_interpret first");
        return false;
    case '#':
        heaptrack->has_ended |= text_starts(rest, " ips:");
        return true;
    default:
        /* These tell of the clock, resident memory, the machine and attaching. */
        if (!strchr("cRIA", text_first(line)))
            reader_lose(reader, "skipped \"%.*s\", which is not heaptrack's", TEXT_ARGS(line));
        return true;
    }
}

static void add_traces(struct heaptrack *heaptrack)
{
    struct profile *profile = heaptrack->reader->profile;
    uint32_t peak = profile_metric(profile, TEXT("peak"), UNIT_BYTES);
    uint32_t leaked = profile_metric(profile, TEXT("leaked"), UNIT_BYTES);
    uint32_t alloc = profile_metric(profile, TEXT("alloc"), UNIT_BYTES);
    uint32_t allocations = profile_metric(profile, TEXT("allocations"), UNIT_COUNT);
    uint32_t temporary = profile_metric(profile, TEXT("temporary"), UNIT_COUNT);
    profile->is_order_lost = true;
    for (size_t i = 0; i < heaptrack->traces.count; i++) {
        struct trace *trace = &heaptrack->traces.at[i];
        if (!trace->allocations)
            continue;
        note_peak(heaptrack, trace);
        uint32_t cell = profile_cell(profile, trace->node, NO_THREAD);
        profile_add(profile, cell, peak, trace->at_peak, NO_TIME);
        profile_add(profile, cell, leaked, trace->live, NO_TIME);
        profile_add(profile, cell, alloc, trace->allocated, NO_TIME);
        profile_add(profile, cell, allocations, trace->allocations, NO_TIME);
        profile_add(profile, cell, temporary, trace->temporary, NO_TIME);
    }
}

static int read_heaptrack(struct reader *reader)
{
    struct heaptrack heaptrack = {.reader = reader, .last_kind = UINT64_MAX};
    ARRAY_EXTEND(heaptrack.strings, 1);
    ARRAY_EXTEND(heaptrack.addresses, 1);
    ARRAY_EXTEND(heaptrack.traces, 1);
    for (struct text line; !reader->error->failed && input_line(reader->input, &line);)
        if (!read_line(&heaptrack, text_trim(line)))
            reader_fail(reader, "\"%.*s\" is damaged, or refers to what no earlier line defines",
                        TEXT_ARGS(line));
    if (!reader->error->failed && !heaptrack.has_ended)
        reader_lose(reader,
                    "the recording is cut short, so what was still in use counts as leaked");
    add_traces(&heaptrack);
    pool_release(&heaptrack.texts);
    ARRAY_RELEASE(heaptrack.strings);
    ARRAY_RELEASE(heaptrack.frames);
    ARRAY_RELEASE(heaptrack.addresses);
    ARRAY_RELEASE(heaptrack.traces);
    ARRAY_RELEASE(heaptrack.kinds);
    return reader->error->failed ? -1 : 0;
}

static enum bid bid_heaptrack(const struct probe *probe)
{
    struct text rest = text_trim_start(probe->lines);
    struct text first = text_take_line(&rest);
    uint64_t release, version;
    if (!text_drop_prefix(&first, "v ") || !take_number(&first, &release) ||
        !take_number(&first, &version) || text_trim(first).size)
        return BID_NONE;
    /* The release is three bytes, and 1.0.0 was the first with this line. */
    return release >= 0x10000 && release <= 0xffffff && text_take_word(&rest).size == 1
               ? BID_CERTAIN
               : BID_NONE;
}

const struct format heaptrack_format = {
    .name = "heaptrack",
    .summary = "heaptrack's recordings of allocations",
    .bid = bid_heaptrack,
    .ends_every_line = true,
    .read = read_heaptrack,
};
