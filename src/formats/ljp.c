/*
 * traces.txt of the Lightweight Java Profiler, whose display.cc writes it. Each stack has its
 * samples, its depth, and its frames from the leaf outwards:
 *
 *     42 2    com.shop.Cart.total(Cart.java:40)
 *             com.shop.Till.run(Till.java:17)
 *
 *     Total trace count = 42, Total traces = 1
 *
 * A stack that could not be walked has only its samples. The list of hot methods below the total
 * repeats the leaves.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/java/names.h"
#include "shapes/stacks/stack.h"

struct traces {
    struct reader *reader;
    struct stack stack;
    uint32_t metric;
    int64_t samples; /* of the open stack, or 0 */
    uint64_t depth;
    bool is_past_total;
};

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    return java_element_frame(stack->reader->profile, line);
}

/* Leaves the first frame in `line`. */
static bool take_numbers(struct text *line, int64_t *samples, uint64_t *depth)
{
    *depth = 0;
    return number_parse_integer(text_take_word(line), samples) && *samples > 0 &&
           (!line->size || number_parse_unsigned(text_take_word(line), depth));
}

static void close_stack(struct traces *traces)
{
    struct profile *profile = traces->reader->profile;
    if (traces->samples && stack_depth(&traces->stack) != traces->depth) {
        reader_lose(traces->reader, "skipped a stack that does not have the frames it announces");
    } else if (traces->samples) {
        uint32_t node = stack_take_node(&traces->stack, ROOT_NODE);
        profile_add(profile, profile_cell(profile, node, NO_THREAD), traces->metric,
                    traces->samples, NO_TIME);
    }
    stack_clear(&traces->stack);
    traces->samples = 0;
}

static void read_line(struct traces *traces, struct text line)
{
    struct text frame = line;
    int64_t samples;
    uint64_t depth;
    if (text_starts(line, "Total ")) {
        close_stack(traces);
        traces->is_past_total = true;
    } else if (take_numbers(&frame, &samples, &depth) && (frame.size || !traces->is_past_total)) {
        close_stack(traces);
        traces->samples = samples;
        traces->depth = depth;
        traces->is_past_total = false;
        stack_add_line(&traces->stack, text_trim(frame));
    } else if (!traces->is_past_total &&
               !(traces->samples && stack_add_line(&traces->stack, line))) {
        reader_lose(traces->reader, "skipped a line that is no part of a stack");
    }
}

static int read_ljp(struct reader *reader)
{
    struct traces traces = {.reader = reader,
                            .stack = {.reader = reader, .parse = parse_frame},
                            .metric = profile_samples_metric(reader->profile, TEXT("samples"))};
    reader->profile->is_order_lost = true;
    for (struct text line; input_line(reader->input, &line);)
        if (text_trim(line).size)
            read_line(&traces, text_trim(line));
    close_stack(&traces);
    if (!traces.is_past_total)
        reader_lose(reader, "the file is cut short: it ends before its total");
    stack_release(&traces.stack);
    return 0;
}

static enum bid bid_ljp(const struct probe *probe)
{
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        struct java_place place;
        int64_t samples;
        uint64_t depth;
        if (line.size && !take_numbers(&line, &samples, &depth))
            break;
        if (!line.size)
            continue;
        line = text_trim(line);
        bool is_frame = java_parse_element(&place, line) && place.line && text_last(line) == ')' &&
                        !text_contains(line, " ");
        return is_frame ? BID_LIKELY : BID_NONE;
    }
    return BID_NONE;
}

const struct format ljp_format = {
    .name = "ljp",
    .summary = "traces.txt of the Lightweight Java Profiler",
    .bid = bid_ljp,
    .ends_every_line = true,
    .read = read_ljp,
};
