#include "shapes/stacks/counted.h"

#include "base/number.h"
#include "shapes/native.h"

#include <stdio.h>

bool counted_is_address(struct text word)
{
    return text_drop_prefix(&word, "0x") && text_all(word, is_hex_digit);
}

bool counted_is_count(struct text word)
{
    text_drop_prefix(&word, "-");
    return text_all(word, is_digit);
}

bool counted_take_module(struct text *line, const char *opening, char closing, struct text *module)
{
    size_t start = text_last(*line) == closing ? text_find_last(*line, opening) : NOT_FOUND;
    if (start == NOT_FOUND)
        return false;
    *module = text_after(text_head(*line, line->size - 1), start + strlen(opening));
    line->size = start;
    return true;
}

uint64_t counted_take_address(struct text *line)
{
    enum {
        FEWEST_DIGITS = 5 /* "add" and "face" are names */
    };
    struct text rest = *line;
    struct text word = text_take_word(&rest);
    uint64_t address;
    text_drop_prefix(&word, "0x");
    if (!rest.size || word.size < FEWEST_DIGITS || !number_parse_hex(word, &address))
        return 0;
    *line = text_trim_start(rest);
    return address;
}

/* "f+0x1f", "f+31", or "f+0x1f/0x80" with the function's size. */
static struct text without_offset(struct text symbol)
{
    size_t plus = text_find_last(symbol, "+");
    if (plus == NOT_FOUND)
        return symbol;
    struct text rest = text_after(symbol, plus + 1);
    struct text offset = text_take_until(&rest, '/');
    return counted_is_address(offset) || text_all(offset, is_digit) ? text_head(symbol, plus)
                                                                    : symbol;
}

/* What a stack of Linux's starts with, on x86 and Arm. */
static bool is_kernel_entry(struct text name)
{
    static const char *const prefixes[] = {"entry_SYSCALL_",
                                           "entry_SYSENTER_",
                                           "asm_exc_",
                                           "asm_sysvec_",
                                           "asm_common_interrupt",
                                           "ret_from_fork",
                                           "secondary_startup_64",
                                           "common_startup_64",
                                           "do_syscall_64",
                                           "el0t_64_",
                                           "el0_sync",
                                           "el1h_64_",
                                           "__primary_switched",
                                           "__secondary_switched",
                                           "[Missed Kernel Stack]"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(name, prefixes[i]))
            return true;
    return false;
}

uint32_t counted_frame(struct stack *stack, struct frame_texts frame)
{
    frame.name = without_offset(frame.name);
    frame.module = without_offset(frame.module);
    if (text_is(frame.name, "[unknown]") ||
        (counted_is_address(frame.name) && number_parse_hex(frame.name, &frame.address)))
        frame.traits |= FUNCTION_IS_UNNAMED;
    stack->is_kernel_line = frame.kind == FRAME_KERNEL || is_kernel_entry(frame.name) ||
                            frame_kind_of_suffix(frame.name) == FRAME_KERNEL;
    return native_frame(stack->reader, frame);
}

static bool find_given_unit(const struct counted *counted, struct scaled_unit *unit)
{
    const char *given = counted->reader->options->unit;
    return given && unit_parse(text_of(given), unit);
}

void counted_choose_metric(struct counted *counted, struct text name, struct scaled_unit unit)
{
    find_given_unit(counted, &unit);
    counted->metric = profile_metric(counted->reader->profile, name, unit.base);
    counted->factor = unit.factor;
}

void counted_choose_samples(struct counted *counted)
{
    struct scaled_unit unit = {UNIT_COUNT, 1};
    find_given_unit(counted, &unit);
    if (unit.base == UNIT_NANOSECONDS || unit.base == UNIT_BYTES) {
        counted_choose_metric(counted, unit.base == UNIT_BYTES ? TEXT("bytes") : TEXT("time"),
                              unit);
    } else {
        counted->metric = profile_samples_metric(counted->reader->profile, TEXT("samples"));
        counted->factor = unit.factor;
    }
}

void counted_add_key(struct counted *counted, struct text value)
{
    char name[32];
    counted->key_count++;
    if (!reader_wants_metadata(counted->reader))
        return;
    snprintf(name, sizeof name, "key%zu", counted->key_count);
    object_add_text(&counted->keys, name, value);
}

static uint32_t end_block(struct counted *counted)
{
    struct reader *reader = counted->reader;
    uint32_t cell =
        reader_cell(reader, stack_take_node(&counted->stack, counted->root), counted->thread,
                    object_finish(&counted->keys), reader->input->line);
    counted->thread = NO_THREAD;
    counted->key_count = 0;
    counted->root = ROOT_NODE;
    counted->is_open = counted->is_sample = false;
    counted->histogram = NO_ID;
    return cell;
}

static void add_count(struct counted *counted, uint32_t cell, struct text count)
{
    int64_t weight;
    if (counted->metric == NO_ID)
        counted_choose_samples(counted);
    if (!number_parse_integer(count, &weight) ||
        __builtin_mul_overflow(weight, counted->factor, &weight)) {
        reader_fail(counted->reader, "\"%.*s\" is no count that fits 64 bits", TEXT_ARGS(count));
        return;
    }
    struct profile *profile = counted->reader->profile;
    uint32_t waiting = profile->metrics.at[counted->metric].waiting;
    profile_add(profile, cell, counted->metric, weight, NO_TIME);
    if (waiting != NO_ID && waiting != counted->metric) /* a tracer of waits sees nothing else */
        profile_add(profile, cell, waiting, weight, NO_TIME);
}

void counted_weigh(struct counted *counted, struct text count)
{
    add_count(counted, end_block(counted), count);
}

void counted_end_sample(struct counted *counted)
{
    if (counted->is_sample && (stack_depth(&counted->stack) || counted->root != ROOT_NODE))
        counted_weigh(counted, TEXT("1"));
    counted->is_sample = false;
}

void counted_start_histogram(struct counted *counted)
{
    uint32_t cell = end_block(counted);
    counted->histogram = cell;
}

void counted_add_bucket(struct counted *counted, struct text count)
{
    add_count(counted, counted->histogram, count);
}

static void read_line(struct counted *counted, const struct counted_dialect *dialect,
                      struct text line)
{
    struct text content = text_trim(line);
    if (!content.size)
        stack_end_part(&counted->stack);
    else if (dialect->read_line(counted, line))
        return;
    else if (counted_is_count(content))
        counted_weigh(counted, content);
    else if (!stack_add_line(&counted->stack, content))
        reader_lose(counted->reader, "skipped a line that is no frame and no count: \"%.*s\"",
                    TEXT_ARGS(content));
}

int counted_read(struct reader *reader, const struct counted_dialect *dialect)
{
    struct counted counted = {.reader = reader,
                              .stack = {.reader = reader, .parse = dialect->parse_frame},
                              .metric = NO_ID,
                              .histogram = NO_ID,
                              .state = dialect->state};
    reader->profile->is_order_lost = true;
    for (struct text line; !reader->error->failed && input_line(reader->input, &line);)
        read_line(&counted, dialect, line);
    if (counted.is_sample && stack_depth(&counted.stack) && !counted.stack.part.count)
        counted_end_sample(&counted);
    if (stack_depth(&counted.stack))
        reader_lose(reader, "skipped the last stack, which has no %s: the text is cut short",
                    counted.is_sample ? "blank line after it" : "count");
    if (counted.metric == NO_ID)
        counted_choose_samples(&counted);
    stack_release(&counted.stack);
    object_release(&counted.keys);
    return reader->error->failed ? -1 : 0;
}

bool counted_has_block(const struct probe *probe, bool (*is_mark)(struct text line))
{
    bool is_marked = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim_end(text_take_line(&rest));
        if (!line.size)
            continue;
        if (is_marked && counted_is_count(text_trim_start(line)))
            return true;
        is_marked = is_blank(line.at[0]) && (is_marked || is_mark(line));
    }
    return false;
}
