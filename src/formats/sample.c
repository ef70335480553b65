/*
 * Reports of macOS's sample(1), which Activity Monitor's Sample Process writes too.
 *
 *     Analysis of sampling demo (pid 501) every 1 millisecond
 *     Call graph:
 *         90 Thread_7001   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 90 main  (in demo) + 41  [0x10384b549]  demo.c:9
 *         +   60 work  (in demo) + 12,40  [0x10384b4ac,0x10384b4c8]  demo.c:4
 *         +   ! 60 ???  (in libz.1.dylib)  load address 0x7fff1000 + 0x2a  [0x7fff102a]
 *
 * Counts are inclusive. A level is two columns, which may hold one of + ! : | as a guide line.
 * Every thread is sampled whether it runs or waits, so the time is wall time.
 */
#include "base/number.h"
#include "formats/format.h"
#include "parse/position.h"
#include "shapes/native.h"
#include "shapes/outline.h"

struct sample_report {
    struct reader *reader;
    struct outline outline;
    struct buffer process;
    int64_t pid, interval_ns;
    size_t margin; /* the indentation of a thread's row, or NOT_FOUND before the first */
};

static enum bid bid(const struct probe *probe)
{
    struct text rest = text_trim_start(probe->lines);
    if (text_starts(rest, "Analysis of sampling "))
        return BID_CERTAIN;
    /* Above it may be the tool's progress messages, or a header that was trimmed. */
    rest = text_after(rest, text_find(rest, "Call graph:"));
    text_take_line(&rest);
    return text_all(text_take_word(&rest), is_digit) && text_starts(rest, " Thread_") ? BID_STRONG
                                                                                      : BID_NONE;
}

/* "demo (pid 501) every 1 millisecond" */
static void read_banner(struct sample_report *sample, struct text line)
{
    size_t name_end = text_find_last(line, " (pid ");
    buffer_set(&sample->process, text_head(line, name_end));
    line = text_after(line, name_end);
    text_take_word(&line);
    number_parse_integer(text_trim(text_take_until(&line, ')')), &sample->pid);
    text_take_word(&line);
    struct text interval = text_take_word(&line);
    struct scaled_unit unit;
    if (unit_parse(text_take_word(&line), &unit) && unit.base == UNIT_NANOSECONDS)
        unit_parse_amount(interval, unit, &sample->interval_ns);
}

/* True once it is past the line that starts the graph. */
static bool read_header(struct sample_report *sample)
{
    static const char *const facts[][2] = {
        {"Path", "command"},   {"Version", "version"}, {"Code Type", "architecture"},
        {"Date/Time", "date"}, {"OS Version", "os"},   {"Physical footprint", "memory footprint"},
    };
    for (struct text line; input_line(sample->reader->input, &line);) {
        line = text_trim(line);
        if (text_is(line, "Call graph:"))
            return true;
        if (text_drop_prefix(&line, "Analysis of sampling "))
            read_banner(sample, line);
        struct text key = text_take_until(&line, ':');
        for (size_t i = 0; i < COUNT_OF(facts); i++)
            if (text_is(key, facts[i][0]))
                profile_add_fact(sample->reader->profile, text_of(facts[i][1]), text_trim(line));
    }
    return false;
}

/* "7001: name", "7001   DispatchQueue_1: queue  (serial)" or "<multiple>   DispatchQueue_9: ..." */
static uint32_t thread_of(struct sample_report *sample, struct text label)
{
    int64_t tid = UNKNOWN_PID;
    number_parse_integer(text_head(label, text_span(label, is_digit)), &tid);
    text_take_word(&label);
    label = text_trim(label);
    if (text_starts(label, "DispatchQueue_"))
        text_take_word(&label);
    label = text_trim(text_head(label, text_find(label, "  ")));
    return profile_thread(sample->reader->profile, sample->pid, tid, label,
                          buffer_text(&sample->process));
}

static uint32_t frame_of(struct sample_report *sample, struct text label)
{
    struct frame_texts texts = {.name = text_head(label, text_find(label, "  ")),
                                .kind = FRAME_NATIVE};
    struct text rest = text_after(label, texts.name.size);
    if (text_drop_prefix(&rest, "  (in ") && !text_starts(rest, "<unknown binary>"))
        texts.module = text_head(rest, MIN(text_find(rest, ") "), rest.size - 1));

    struct text source = text_after(text_after(rest, text_find_last(rest, "]  ")), 3);
    if (position_take_line(&source, &texts.line))
        texts.line_file = source;
    /* A row that joins several addresses has none of its own. */
    struct text address = text_after(text_after(rest, text_find_last(rest, "[0x")), 1);
    if (!number_parse_hex(text_take_until(&address, ']'), &texts.address))
        texts.address = 0;
    text_drop_prefix(&texts.name, "???");
    return native_frame(sample->reader, texts);
}

static bool is_guide(char c)
{
    return c == ' ' || c == '+' || c == '!' || c == ':' || c == '|';
}

static int read_row(struct sample_report *sample, struct text line)
{
    size_t indentation = text_span(line, is_guide);
    if (sample->margin == NOT_FOUND)
        sample->margin = indentation;
    struct text label = text_after(line, indentation);
    struct outline_row row = {.depth = (indentation - sample->margin) / 2, .frame = NO_ID};
    if (!number_parse_integer(text_take_word(&label), &row.weights[0]) || row.weights[0] < 0 ||
        __builtin_mul_overflow(row.weights[0], sample->interval_ns, &row.weights[1]) || !label.size)
        return reader_fail(sample->reader, "\"%.*s\" in the call graph is not a count and a name",
                           TEXT_ARGS(text_trim(line)));
    if (indentation < sample->margin || (indentation - sample->margin) % 2)
        return reader_fail(sample->reader, "this row's indentation is not a whole number of "
                                           "levels; use the report as sample wrote it");
    label = text_trim(label);
    if (row.depth == 0 && text_drop_prefix(&label, "Thread_"))
        row.thread = thread_of(sample, label);
    else
        row.frame = frame_of(sample, label);
    return outline_add(&sample->outline, row);
}

static int read_graph(struct sample_report *sample)
{
    struct reader *reader = sample->reader;
    outline_close(&sample->outline, 0);
    sample->outline.column_count = 0;
    uint32_t samples = profile_samples_metric(reader->profile, TEXT("samples"));
    outline_add_column(&sample->outline, samples, OUTLINE_INCLUSIVE);
    reader->profile->metric = samples;
    if (sample->interval_ns > 0) {
        uint32_t time = profile_metric(reader->profile, TEXT("time"), UNIT_NANOSECONDS);
        profile_mark_sampled(reader->profile, time, samples);
        outline_add_column(&sample->outline, time, OUTLINE_ROUNDED);
    }
    for (struct text line; input_line(reader->input, &line);) {
        line = text_trim_end(line);
        if (text_starts(line, "Total number in stack") || text_starts(line, "Sort by top") ||
            text_starts(line, "Binary Images"))
            return 0;
        if (line.size && read_row(sample, line) != 0)
            return -1;
    }
    reader_lose(reader, "the report ends inside its call graph; is it cut short?");
    return 0;
}

static int read_sample(struct reader *reader)
{
    struct sample_report sample = {
        .reader = reader, .outline = {.reader = reader}, .pid = UNKNOWN_PID, .margin = NOT_FOUND};
    int status = 0;
    while (status == 0 && read_header(&sample)) /* reports may have been joined */
        status = read_graph(&sample);
    if (!sample.outline.column_count)
        status = reader_fail(reader, "the report ends before its \"Call graph:\"");
    outline_release(&sample.outline);
    buffer_release(&sample.process);
    return status;
}

const struct format sample_format = {
    .name = "sample",
    .summary = "macOS's sample, and Activity Monitor's Sample Process",
    .bid = bid,
    .ends_every_line = true,
    .read = read_sample,
};
