/*
 * The report of wallClockProfiler, which samples a program through gdb: see printStack in its
 * wallClockProfiler.cpp.
 *
 *     300 stack samples taken
 *     Full stacks with at least one sample:
 *
 *      81.667% ===================================== (245 samples)
 *              1: read   (at :-1)
 *              2: main   (at demo.cpp:41)
 *
 * The tables of functions and of partial stacks above it hold the same samples, and are passed
 * over. A line of source, "41:|   text", may follow a stack's first frame.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/native.h"
#include "shapes/stacks/stack.h"

#include <inttypes.h>

struct wcp {
    struct reader *reader;
    struct stack stack;
    uint32_t samples;
    bool is_in_full_stacks, has_full_stacks;
    int64_t count;  /* of the stack at hand, or 0 */
    int64_t stated; /* by the reports so far */
};

static bool parse_heading(struct text line, int64_t *count)
{
    if (!text_ends(text_take_word(&line), "%") || !text_starts(text_take_word(&line), "=====") ||
        !text_drop_prefix(&line, " (") || !text_drop_suffix(&line, " samples)"))
        return false;
    return text_all(line, is_digit) && number_parse_integer(line, count);
}

/* gdb shows an inlined function as a frame of its own, so a line's file is its function's. */
static uint32_t parse_frame(struct stack *stack, struct text line)
{
    size_t at = text_find_last(line, "(at ");
    struct frame_texts frame = {.name = text_trim(text_head(line, at)), .kind = FRAME_NATIVE};
    struct text source = text_after(line, at);
    if (text_drop_prefix(&source, "(at ") && text_drop_suffix(&source, ")") &&
        !text_ends(source, ":-1"))
        stack_parse_source(&frame, source);
    if (text_is(frame.name, "??"))
        frame.name.size = 0;
    return native_frame(stack->reader, frame);
}

static void close_stack(struct wcp *wcp)
{
    struct profile *profile = wcp->reader->profile;
    if (wcp->count)
        profile_add(profile,
                    profile_cell(profile, stack_take_node(&wcp->stack, ROOT_NODE), NO_THREAD),
                    wcp->samples, wcp->count, NO_TIME);
    wcp->count = 0;
}

static void read_line(struct wcp *wcp, struct text line)
{
    struct text rest = line;
    struct text number = text_take_word(&rest);
    int64_t count;
    if (text_is(rest, " stack samples taken") && number_parse_integer(number, &count)) {
        close_stack(wcp);
        wcp->is_in_full_stacks = false;
        wcp->stated = number_add_clamped(wcp->stated, count);
    } else if (text_starts(line, "Full stacks")) {
        wcp->is_in_full_stacks = wcp->has_full_stacks = true;
    } else if (text_starts(line, "Sampling ") && text_contains(line, " times per second")) {
        profile_add_fact(wcp->reader->profile, TEXT("recording"), line);
    } else if (wcp->is_in_full_stacks && parse_heading(line, &count)) {
        close_stack(wcp);
        wcp->count = count;
    } else if (wcp->count && text_drop_suffix(&number, ":") && text_all(number, is_digit)) {
        stack_add_line(&wcp->stack, text_trim(rest));
    }
}

static int read_wcp(struct reader *reader)
{
    struct wcp wcp = {.reader = reader,
                      .stack = {.reader = reader, .parse = parse_frame},
                      .samples = profile_samples_metric(reader->profile, TEXT("samples"))};
    reader->profile->is_order_lost = true;
    for (struct text line; input_line(reader->input, &line);)
        read_line(&wcp, text_trim(line));
    stack_check_last(&wcp.stack, true);
    if (stack_depth(&wcp.stack))
        close_stack(&wcp);
    stack_release(&wcp.stack);
    if (!wcp.has_full_stacks)
        return reader_fail(reader, "the report ends before its \"Full stacks\"; is it cut short?");
    int64_t listed = metric_total(&reader->profile->metrics.at[wcp.samples]);
    if (listed < wcp.stated)
        reader_lose(reader,
                    "the stacks hold %" PRId64 " of the %" PRId64
                    " samples that were taken; is the report cut short?",
                    listed, wcp.stated);
    return 0;
}

static enum bid bid_wcp(const struct probe *probe)
{
    int64_t count;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        if (text_is(line, "Full stacks with at least one sample:") ||
            (text_last(line) == ')' && parse_heading(line, &count)))
            return BID_STRONG;
    }
    return BID_NONE;
}

const struct format wcp_format = {
    .name = "wcp",
    .summary = "wallClockProfiler's report",
    .bid = bid_wcp,
    .ends_every_line = true,
    .read = read_wcp,
};
