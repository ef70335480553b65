/*
 * The maps that bpftrace prints as text, keyed by kstack or ustack and any other values: see
 * bpftrace(8), and output.cpp in bpftrace.
 *
 *     @cpu[4101,
 *         vfs_read+26
 *         do_syscall_64+35
 *     ,
 *         read+17
 *     , tally]: 41
 *
 * Frames are indented, and the rest of the key is not. An empty stack is an empty key, which may
 * leave an entry on one line, like those of maps that have no stacks. After the colon comes a
 * number, the figures of stats(), or, from the next line on, a histogram.
 */
#include "shapes/stacks/counted.h"

#include "formats/format.h"

#define LONGEST_PREAMBLE ((size_t)16 << 20)

/* "read+17", or in perf's manner "7f6a3d9ab24a read+17 (/lib/libc.so.6)"; "@file.c:12" may follow.
 */
static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {0};
    size_t size = line.size;
    frame.address = counted_take_address(&line);
    bool is_perf = line.size < size;
    if (is_perf && counted_take_module(&line, " (", ')', &frame.module) &&
        text_is(frame.module, "[unknown]"))
        frame.module.size = 0;
    if (text_drop_prefix(&line, "[inlined] "))
        frame.kind = FRAME_INLINED;
    size_t at = text_find_last(line, "@");
    if (at != NOT_FOUND && text_contains(text_after(line, at), ":")) {
        stack_parse_line_source(&frame, text_after(line, at + 1));
        line.size = at;
    }
    frame.name = line;
    return counted_frame(stack, frame);
}

/* Takes "@name[" off a line. */
static bool take_map_name(struct text *line, struct text *name)
{
    struct text rest = *line;
    text_drop_prefix(&rest, "^C");
    if (!text_drop_prefix(&rest, "@"))
        return false;
    *name = text_head(rest, text_span(rest, is_word_character));
    rest = text_after(rest, name->size);
    if (!text_drop_prefix(&rest, "["))
        return false;
    *line = rest;
    return true;
}

/* Whether the keys on an entry's first line have a stack among them, if only an empty one. */
static bool has_stack(struct text keys)
{
    return !text_contains(keys, "]:") || text_starts(keys, ",") || text_starts(keys, "]:") ||
           text_contains(keys, ", ,") || text_contains(keys, ", ]:");
}

static void read_value(struct counted *counted, struct text value)
{
    size_t total = text_find(value, "total ");
    if (total != NOT_FOUND) {
        value = text_after(value, total + strlen("total "));
        text_drop_prefix(&value, "= ");
        value = text_take_word(&value);
    }
    if (counted_is_count(value)) {
        counted_weigh(counted, value);
        return;
    }
    counted_start_histogram(counted);
    if (value.size)
        reader_lose(counted->reader, "skipped a stack whose value is no number: \"%.*s\"",
                    TEXT_ARGS(value));
}

static void read_keys(struct counted *counted, struct text line)
{
    size_t end = text_find_last(line, "]:");
    stack_end_part(&counted->stack);
    for (struct text keys = text_head(line, end); keys.size;) {
        struct text key = text_trim(text_take_until(&keys, ','));
        if (key.size)
            counted_add_key(counted, key);
    }
    if (end != NOT_FOUND)
        read_value(counted, text_trim(text_after(line, end + 2)));
}

static void start_entry(struct counted *counted, struct text name, struct text keys)
{
    if (stack_depth(&counted->stack))
        reader_lose(counted->reader, "skipped a stack that has no value");
    stack_clear(&counted->stack);
    counted->is_open = false;
    counted->histogram = NO_ID;
    if (!has_stack(keys)) {
        reader_warn(counted->reader, "left out @%.*s, which is not keyed by a stack",
                    TEXT_ARGS(name));
        return;
    }
    if (name.size && !text_is(name, "samples"))
        counted_choose_metric(counted, name, (struct scaled_unit){UNIT_COUNT, 1});
    else
        counted_choose_samples(counted);
    counted->is_open = true;
    read_keys(counted, keys);
}

static bool read_line(struct counted *counted, struct text line)
{
    struct text name;
    if (is_blank(line.at[0]))
        return !counted->is_open || stack_add_line(&counted->stack, text_trim(line));
    line = text_trim_end(line);
    if (take_map_name(&line, &name)) {
        start_entry(counted, name, line);
    } else if (counted->is_open && (line.at[0] == ',' || line.at[0] == ']')) {
        read_keys(counted, line);
    } else if (counted->histogram != NO_ID && text_last(line) == '|') {
        struct text bucket = text_take_until(&line, '|');
        counted_add_bucket(counted, text_take_last_word(&bucket));
    } else if (text_starts(line, "Lost ") && text_ends(line, " events")) {
        reader_lose(counted->reader, "bpftrace lost events here");
    } else {
        counted->histogram = NO_ID;
    }
    return true;
}

static int read_bpftrace(struct reader *reader)
{
    static const struct counted_dialect dialect = {parse_frame, read_line};
    struct profile *profile = reader->profile;
    int status = counted_read(reader, &dialect);
    profile->metric = 0;
    if (status == 0 && profile->metrics.count > 1 && !reader->options->metric) {
        struct buffer others = {0};
        for (size_t i = 1; i < profile->metrics.count; i++)
            buffer_printf(&others, "%s%s", i > 1 ? ", " : "",
                          profile_text(profile, profile->metrics.at[i].name).at);
        reader_warn(reader, "showing the first map, %s; --metric chooses another: %s",
                    profile_text(profile, profile->metrics.at[0].name).at, buffer_string(&others));
        buffer_release(&others);
    }
    return status;
}

static enum bid bid_bpftrace(const struct probe *probe)
{
    bool is_open = false;
    bool has_banner = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim_end(text_take_line(&rest));
        struct text name;
        if (take_map_name(&line, &name))
            is_open = !text_contains(line, "]:");
        else if (is_open && text_contains(line, "]:") && (line.at[0] == ',' || line.at[0] == ']'))
            return BID_STRONG;
        else if (text_starts(line, "Attach") && text_contains(line, " probe"))
            has_banner = true;
    }
    /* A script may print much before its maps. */
    return has_banner && !probe->is_whole && probe->head.size < LONGEST_PREAMBLE ? BID_MORE
                                                                                 : BID_NONE;
}

const struct format bpftrace_format = {
    .name = "bpftrace",
    .summary = "bpftrace's maps that are keyed by stacks",
    .bid = bid_bpftrace,
    .ends_every_line = true,
    .read = read_bpftrace,
};
