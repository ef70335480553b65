/*
 * What bcc's tools print without -f, such as profile, offcputime and stackcount: see tools/ and
 * libbpf-tools/ in bcc.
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
 * Early versions print the bare name, which nothing tells from a frame.
 *
 * offwaketime prints "waker: NAME", the waker's stack from its root, two dashes, the stack that
 * waited, and "target: NAME". wakeuptime has the two names the other way round, and one stack.
 */
#include "base/number.h"
#include "formats/bcc/allocations.h"
#include "formats/bcc/frames.h"
#include "formats/bcc/waits.h"
#include "formats/format.h"
#include "shapes/stacks/counted.h"

#define PEEKED_BYTES ((size_t)64 << 10)

/* What is known of the block at hand. */
struct bcc_record {
    bool has_other_task; /* its first line named the other side of a wakeup */
    bool is_in_waker;
    const struct wait_function *cause;
};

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

static void choose_time(struct counted *counted, bool is_waiting)
{
    counted_choose_metric(counted, TEXT("time"), (struct scaled_unit){UNIT_NANOSECONDS, 1000});
    if (is_waiting)
        waiting_metric(counted->reader->profile, counted->metric);
}

static void read_remark(struct counted *counted, struct text line)
{
    if (text_contains(line, "(us)"))
        choose_time(counted, text_contains(line, "off-CPU") || text_contains(line, "blocked time"));
    else if (is_banner(line) && text_contains(line, " functions for ")) /* counts every call */
        counted_choose_metric(counted, TEXT("samples"), (struct scaled_unit){UNIT_COUNT, 1});
    if (is_banner(line)) {
        profile_add_fact(counted->reader->profile, TEXT("recording"),
                         text_head(line, text_find(line, "... ")));
    } else if (text_starts(line, "WARNING: ") && text_contains(line, " stack traces ")) {
        reader_lose(counted->reader, "bcc lost stacks; record with a larger --stack-storage-size");
    }
}

static bool is_wakeup_task(struct text content)
{
    return text_starts(content, "waker:  ") || text_starts(content, "target:  ");
}

/* The last of a block's two tasks is the one whose stack starts at the root. */
static void read_wakeup_task(struct counted *counted, struct text content)
{
    struct bcc_record *block = counted->state;
    bool is_waker = text_is(text_take_word(&content), "waker:");
    struct text name = text_trim(content);
    int64_t id = UNKNOWN_PID;
    if (!block->has_other_task) {
        *block = (struct bcc_record){.has_other_task = true, .is_in_waker = is_waker};
        object_add_text(&counted->keys, is_waker ? "waker" : "target", name);
        return;
    }
    if (number_parse_integer(text_take_last_word(&content), &id) && text_trim(content).size)
        name = text_trim(content);
    counted->thread = profile_thread(counted->reader->profile, id, id, name, name);
    if (is_waker) /* so the frames are not those of the wait */
        block->cause = NULL;
    if (counted->metric == NO_ID)
        choose_time(counted, true);
}

/* "--     --", and in old versions "-     -". */
static bool is_waker_end(struct text content)
{
    struct text first = text_take_word(&content);
    return (text_is(first, "--") || text_is(first, "-")) && text_equal(text_trim(content), first);
}

static void read_frame(struct counted *counted, struct text content)
{
    struct profile *profile = counted->reader->profile;
    struct bcc_record *block = counted->state;
    if (!stack_add_line(&counted->stack, content))
        return;
    if (block->is_in_waker)
        stack_mark_last(&counted->stack, FRAME_WAKER);
    else if (!block->cause && reader_wants_metadata(counted->reader))
        block->cause =
            bcc_find_wait_cause(profile_frame_name(profile, ARRAY_LAST(counted->stack.part)));
}

static void read_count(struct counted *counted, struct text count)
{
    struct bcc_record *block = counted->state;
    bool is_waiting = counted->metric != NO_ID &&
                      counted->reader->profile->metrics.at[counted->metric].waiting != NO_ID;
    if (is_waiting && block->cause) {
        object_add_text(&counted->keys, "state", text_of(block->cause->state));
        waiting_add_label(&counted->keys, block->cause->kind);
    }
    counted_weigh(counted, count);
    *block = (struct bcc_record){0};
}

static bool read_line(struct counted *counted, struct text line)
{
    struct profile *profile = counted->reader->profile;
    struct bcc_record *block = counted->state;
    text_drop_prefix(&line, "^C");
    struct text content = text_trim(line);
    struct text name;
    int64_t id;
    if (!is_blank(text_first(line))) {
        read_remark(counted, line);
    } else if (text_is(content, "--")) {
        counted->stack.kernel_in_part = counted->stack.part.count;
    } else if (is_wakeup_task(content)) {
        read_wakeup_task(counted, content);
    } else if (is_waker_end(content)) {
        stack_add_frame(&counted->stack, profile_named_frame(profile, TEXT("--")));
        stack_mark_last(&counted->stack, FRAME_WAKER);
        block->is_in_waker = false;
    } else if (parse_task(content, &name, &id)) {
        counted->thread = profile_thread(profile, id, id, name, name);
    } else if (counted_is_count(content)) {
        read_count(counted, content);
    } else {
        read_frame(counted, content);
    }
    return true;
}

static int read_bcc(struct reader *reader)
{
    if (bcc_has_allocations(text_head(input_peek(reader->input, PEEKED_BYTES), PEEKED_BYTES)))
        return bcc_read_allocations(reader);
    struct bcc_record block = {0};
    return counted_read(reader, &(struct counted_dialect){bcc_parse_frame, read_line, &block});
}

static bool is_task_line(struct text line)
{
    struct text name;
    int64_t id;
    return (text_starts(line, "    -       ") && parse_task(text_trim(line), &name, &id)) ||
           (is_wakeup_task(text_trim(line)) && text_contains(line, "waker:"));
}

static bool is_any_line(struct text line)
{
    return line.size;
}

/* Scripts for other tracers have banners too, but indent their frames otherwise. */
static bool is_frame_line(struct text line)
{
    return text_drop_prefix(&line, "    ") && !is_blank(text_first(line));
}

static enum bid bid_bcc(const struct probe *probe)
{
    if (counted_has_block(probe, is_task_line) ||
        bcc_has_allocations(text_head(probe->lines, PEEKED_BYTES)))
        return BID_STRONG;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_take_line(&rest);
        if (is_banner(line) && text_contains(line, " functions for "))
            return counted_has_block(probe, is_any_line) ? BID_STRONG : BID_NONE;
        /* A process that never ran or never waited leaves only the banner. */
        if (is_banner(line) && text_contains(line, " stack") && probe->is_whole &&
            text_trim(rest).size <= strlen("^C"))
            return BID_STRONG;
        if (is_banner(line) &&
            (text_contains(line, " by kernel ") || text_contains(line, " by user ")))
            return counted_has_block(probe, is_frame_line) ? BID_STRONG : BID_NONE;
    }
    return BID_NONE;
}

const struct format bcc_format = {
    .name = "bcc",
    .summary = "the stacks of bcc's profile, offcputime, memleak and their kin",
    .bid = bid_bcc,
    .ends_every_line = true,
    .read = read_bcc,
};
