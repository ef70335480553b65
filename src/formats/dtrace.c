/*
 * An aggregation that DTrace prints, keyed by stack(), ustack() or jstack(): see the Dynamic
 * Tracing Guide, and dt_consume.c in libdtrace.
 *
 *       bash
 *                   genunix`fop_read+0x8b
 *                   unix`sys_syscall+0x17a
 *
 *                   libc.so.1`__read+0xa
 *                   0x4021f0
 *                    17
 *
 * A blank line parts two stacks of one key, so only a count ends a block. Other keys are indented
 * by less than frames are, and those after the last stack share the count's line. Helpers for
 * interpreters print frames of any shape, and remarks in square brackets below them. Tools that
 * name JIT code afterwards write the name behind its address.
 *
 * A script that does not aggregate prints a stack for each sample and no counts, below the line of
 * its probe or below a heading in perf's manner: "bash 4101 5203117: profile-1ms:".
 */
#include "shapes/stacks/counted.h"

#include "base/number.h"
#include "formats/format.h"
#include "parse/position.h"

#define LEAST_FRAME_INDENT 8
#define SHORT_KEY_COLUMNS 9 /* of a 32-bit number, such as a pid; a count takes 17 */
#define PEEKED_BYTES 256

static bool is_kernel(struct text module)
{
    static const char *const names[] = {"unix",    "genunix", "kernel", "mach_kernel",
                                        "vmlinux", "netbsd",  NULL};
    return text_is_any(module, names) || text_starts(module, "kernel.") || text_ends(module, ".ko");
}

/* Where the backtick of "module`function" is, or NOT_FOUND. */
static size_t find_backtick(struct text content)
{
    size_t backtick = text_find_byte(content, '`');
    return backtick > 0 && backtick < content.size - 1 ? backtick : NOT_FOUND;
}

static bool is_named_address(struct text content)
{
    return counted_is_address(text_take_word(&content)) && content.size &&
           !text_all(text_trim(content), is_digit);
}

static bool is_remark(struct text content)
{
    return text_drop_prefix(&content, "[ ") && text_drop_suffix(&content, " ]") &&
           text_trim(content).size;
}

/* Python's helper writes "[ shop.py:3 (pay) ]". Any other remark is a name as it stands. */
static uint32_t parse_remark(struct stack *stack, struct text line)
{
    struct text remark = text_trim(text_after(text_head(line, line.size - 1), 1));
    struct frame_texts frame = {.file = remark, .kind = FRAME_INTERPRETED};
    if (!counted_take_module(&frame.file, " (", ')', &frame.name) || !frame.name.size ||
        !position_take_line(&frame.file, &frame.line))
        frame = (struct frame_texts){.name = remark, .kind = FRAME_INTERPRETED};
    return profile_frame(stack->reader->profile, &frame);
}

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    if (is_remark(line))
        return parse_remark(stack, line);
    uint64_t address = is_named_address(line) ? counted_take_address(&line) : 0;
    struct frame_texts frame = {.name = line, .address = address};
    size_t backtick = find_backtick(line);
    if (backtick != NOT_FOUND) {
        frame.module = text_head(line, backtick);
        frame.name = text_after(line, backtick + 1);
        frame.kind = is_kernel(frame.module) ? FRAME_KERNEL : FRAME_NATIVE;
    }
    return counted_frame(stack, frame);
}

/* "  0  64091   :tick-60s", which tells that a probe fired. */
static bool is_probe_line(struct text line)
{
    struct text cpu = text_take_word(&line);
    struct text id = text_take_word(&line);
    return text_all(cpu, is_digit) && text_all(id, is_digit) &&
           text_contains(text_take_word(&line), ":");
}

/* These probes print aggregations, where others print their own stack. */
static bool is_sample_probe(struct text line)
{
    return is_probe_line(line) && !text_contains(line, ":tick-") && !text_contains(line, ":END");
}

static bool parse_heading(struct text line, struct text *command, int64_t *pid)
{
    struct text probe = text_take_last_word(&line);
    struct text time = text_take_last_word(&line);
    if (!text_starts(probe, "profile-") || !text_ends(probe, ":") ||
        !text_drop_suffix(&time, ":") || !text_all(time, is_digit) ||
        !number_parse_integer(text_take_last_word(&line), pid))
        return false;
    *command = text_trim(line);
    return command->size;
}

static bool read_heading(struct counted *counted, struct text line)
{
    struct profile *profile = counted->reader->profile;
    struct text command;
    int64_t pid;
    if (!parse_heading(line, &command, &pid))
        return false;
    counted_end_sample(counted);
    counted->is_sample = true;
    counted->thread = profile_thread(profile, pid, pid, command, command);
    if (!counted->reader->options->perf.no_comm)
        counted->root = profile_child(profile, ROOT_NODE, profile_group_frame(profile, command));
    return true;
}

static bool is_histogram_title(struct text content)
{
    return text_ends(content, "- count") && text_starts(content, "value ");
}

static void read_keys(struct counted *counted, struct text keys)
{
    struct text before = keys;
    struct text last = text_take_last_word(&before);
    bool has_count = stack_depth(&counted->stack) && text_all(last, is_digit);
    /* Keys are padded to columns, and may hold single spaces. */
    for (keys = text_trim(has_count ? before : keys); keys.size;) {
        struct text key = text_head(keys, text_find(keys, "  "));
        counted_add_key(counted, key);
        keys = text_trim_start(text_after(keys, key.size));
    }
    if (has_count)
        counted_weigh(counted, last);
}

/* Prose has backticks too, but in pairs, and after spaces. */
static bool is_frame(struct text line)
{
    struct text content = text_trim(line);
    size_t backtick = find_backtick(content);
    if (backtick == NOT_FOUND)
        return content.at - line.at >= LEAST_FRAME_INDENT && counted_is_address(content);
    return is_blank(line.at[0]) && text_find_byte(content, ' ') > backtick &&
           text_find_byte(text_after(content, backtick + 1), '`') == NOT_FOUND;
}

/* Other tracers print names behind addresses too, so those say nothing of the format. */
static bool can_be_frame(struct text line)
{
    struct text content = text_trim(line);
    return is_frame(line) ||
           (is_named_address(content) && content.at - line.at >= LEAST_FRAME_INDENT);
}

/* A number is padded on its left, and so may be indented as far as a frame. */
static bool starts_with_number(struct text content)
{
    struct text rest = content;
    struct text word = text_take_word(&rest);
    return text_all(word, is_digit) || (counted_is_address(word) && !is_named_address(content));
}

/* A number alone counts an empty stack, unless it is a key: narrower, or right above a frame. */
static void read_lone_number(struct counted *counted, struct text line)
{
    struct buffer number = {0};
    buffer_set(&number, text_trim(line)); /* which the peek would move */
    bool is_narrow = line.size == SHORT_KEY_COLUMNS;
    struct text ahead = text_head(input_peek(counted->reader->input, PEEKED_BYTES), PEEKED_BYTES);
    if (is_narrow || can_be_frame(text_take_line(&ahead)))
        counted_add_key(counted, buffer_text(&number));
    else
        counted_weigh(counted, buffer_text(&number));
    buffer_release(&number);
}

static bool read_line(struct counted *counted, struct text line)
{
    struct text content = text_trim(line);
    size_t indent = line.at[0] == '\t' ? LEAST_FRAME_INDENT : (size_t)(content.at - line.at);
    if (find_backtick(content) != NOT_FOUND || counted_is_address(content) ||
        (indent >= LEAST_FRAME_INDENT && is_remark(content)))
        return false;
    if (read_heading(counted, content))
        return true;
    if (text_starts(content, "dtrace: ")) {
        if (text_contains(content, " drop") || text_starts(content, "dtrace: error"))
            reader_lose(counted->reader, "DTrace lost data: \"%.*s\"", TEXT_ARGS(content));
    } else if (is_histogram_title(content)) {
        counted_start_histogram(counted);
    } else if (counted->histogram != NO_ID && text_contains(content, " |")) {
        counted_add_bucket(counted, text_take_last_word(&content));
    } else if (text_all(content, is_digit)) {
        if (stack_depth(&counted->stack))
            return false;
        read_lone_number(counted, text_trim_end(line));
    } else if (is_probe_line(content)) {
        counted_end_sample(counted);
        counted->is_sample = is_sample_probe(content);
    } else if (indent >= LEAST_FRAME_INDENT && !starts_with_number(content)) {
        return false;
    } else if (indent) {
        read_keys(counted, content);
    }
    return true;
}

static int read_dtrace(struct reader *reader)
{
    static const struct counted_dialect dialect = {parse_frame, read_line};
    return counted_read(reader, &dialect);
}

static enum bid bid_on_samples(const struct probe *probe)
{
    enum bid offer = BID_NONE;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim_end(text_take_line(&rest));
        struct text command;
        int64_t pid;
        if (offer != BID_NONE && can_be_frame(line))
            return offer;
        if (line.size)
            offer = parse_heading(line, &command, &pid) ? BID_CERTAIN
                    : is_sample_probe(line)             ? BID_LIKELY
                                                        : BID_NONE;
    }
    return BID_NONE;
}

static enum bid bid_on_aggregations(const struct probe *probe)
{
    if (counted_has_block(probe, is_frame))
        return BID_LIKELY;
    bool follows_frame = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim_end(text_take_line(&rest));
        struct text keys = line;
        if (!line.size)
            continue;
        if (follows_frame && text_starts(line, "  ") &&
            (text_all(text_take_last_word(&keys), is_digit) || is_histogram_title(text_trim(line))))
            return text_contains(text_trim(line), "  ") ? BID_LIKELY : BID_NONE;
        follows_frame = is_frame(line) || (follows_frame && is_remark(text_trim(line)));
    }
    return BID_NONE;
}

static enum bid bid_dtrace(const struct probe *probe)
{
    enum bid bid = bid_on_samples(probe);
    return bid != BID_NONE ? bid : bid_on_aggregations(probe);
}

const struct format dtrace_format = {
    .name = "dtrace",
    .summary = "stacks that DTrace prints, aggregated or one a sample",
    .bid = bid_dtrace,
    .ends_every_line = true,
    .read = read_dtrace,
};
