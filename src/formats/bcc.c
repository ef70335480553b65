/*
 * What bcc's profile, offcputime and stackcount print without -f: see tools/ and libbpf-tools/ in
 * bcc.
 *
 *     Tracing off-CPU time (us) of all threads by user + kernel stack... Hit Ctrl-C to end.
 *
 *         schedule
 *         entry_SYSCALL_64_after_hwframe
 *         --
 *         read
 *         -                tar (15069)
 *             2500
 *
 * Only the banner tells whether a count is of samples or microseconds. "--" ends the kernel's
 * frames, if -d asked for it. stackcount indents by less, and names a process as "tar [15069]".
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/stacks/counted.h"

/* With -v an address comes first. libbpf-tools puts "#3" before that, and "(libc.so.6+0x1f)" last.
 */
static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {0};
    if (text_first(line) == '#' && is_digit(text_first(text_after(line, 1)))) {
        text_take_word(&line);
        counted_take_module(&line, " (", ')', &frame.module);
        line = text_trim(line);
    }
    frame.address = counted_take_address(&line);
    /* Some versions print Python's spelling of bytes. */
    if (text_last(line) == '\'' && text_drop_prefix(&line, "b'"))
        text_drop_suffix(&line, "'");
    frame.name = line;
    return counted_frame(stack, frame);
}

/* "-     tar (15069)" or "tar [15069]" */
static bool parse_task(struct text content, struct text *name, int64_t *id)
{
    bool has_dash = text_drop_prefix(&content, "- ");
    if (text_last(content) != (has_dash ? ')' : ']'))
        return false;
    struct text number = text_take_last_word(&content);
    *name = text_trim(content);
    return text_drop_prefix(&number, has_dash ? "(" : "[") &&
           number_parse_integer(text_head(number, number.size - 1), id) && *id >= 0;
}

static bool is_banner(struct text line)
{
    return (text_starts(line, "Sampling at ") || text_starts(line, "Sampling every ") ||
            text_starts(line, "Tracing ")) &&
           (text_contains(line, " stack") || text_contains(line, " functions for ") ||
            text_contains(line, " time (us)"));
}

static void read_remark(struct counted *counted, struct text line)
{
    if (text_contains(line, "(us)"))
        counted_choose_metric(counted, TEXT("time"), (struct scaled_unit){UNIT_NANOSECONDS, 1000});
    else if (is_banner(line) && text_contains(line, " functions for ")) /* counts every call */
        counted_choose_metric(counted, TEXT("samples"), (struct scaled_unit){UNIT_COUNT, 1});
    if (is_banner(line)) {
        profile_add_fact(counted->reader->profile, TEXT("recording"),
                         text_head(line, text_find(line, "... ")));
    } else if (text_starts(line, "WARNING: ") && text_contains(line, " stack traces ")) {
        reader_lose(counted->reader, "bcc lost stacks; record with a larger --stack-storage-size");
    }
}

static bool read_line(struct counted *counted, struct text line)
{
    struct text content = text_trim(line);
    struct text name;
    int64_t id;
    if (text_drop_prefix(&line, "^C") && is_blank(text_first(line)))
        return !text_trim(line).size || stack_add_line(&counted->stack, text_trim(line));
    if (!is_blank(text_first(line)))
        read_remark(counted, line);
    else if (text_is(content, "--"))
        counted->stack.kernel_in_part = counted->stack.part.count;
    else if (parse_task(content, &name, &id))
        counted->thread = profile_thread(counted->reader->profile, id, id, name, name);
    else
        return false;
    return true;
}

static int read_bcc(struct reader *reader)
{
    static const struct counted_dialect dialect = {parse_frame, read_line};
    return counted_read(reader, &dialect);
}

static bool is_task_line(struct text line)
{
    struct text name;
    int64_t id;
    return text_starts(line, "    -       ") && parse_task(text_trim(line), &name, &id);
}

static bool is_any_line(struct text line)
{
    return line.size;
}

static enum bid bid_bcc(const struct probe *probe)
{
    if (counted_has_block(probe, is_task_line))
        return BID_STRONG;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_take_line(&rest);
        if (is_banner(line) && text_contains(line, " functions for "))
            return counted_has_block(probe, is_any_line) ? BID_STRONG : BID_NONE;
    }
    return BID_NONE;
}

const struct format bcc_format = {
    .name = "bcc",
    .summary = "the stacks of bcc's profile, offcputime and stackcount",
    .bid = bid_bcc,
    .ends_every_line = true,
    .read = read_bcc,
};
