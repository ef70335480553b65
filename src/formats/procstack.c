/*
 * Backtraces from AIX's procstack, taken again and again; each is one sample. See procstack in
 * AIX's Commands Reference.
 *
 *     8913040: /opt/demo/loom --fast
 *     ---------- tid# 84803767 (pthread ID:      1) ----------
 *     0xd051d470  _p_nsleep(??, ??) + 0x10
 *     0x100004c0  Loom::run(int)(0x2ff22a10, ??) + 0xd8
 *
 * A process with one thread has no line for it. The last parentheses hold values, so a C++ name
 * has two pairs. As in FlameGraph's stackcollapse-aix.pl, the command is the root.
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/native.h"
#include "shapes/stacks/counted.h"

struct procstack {
    struct reader *reader;
    struct stack stack;
    struct buffer command;
    int64_t pid, tid;
    uint32_t samples;
};

static bool parse_process(struct text line, int64_t *pid, struct text *command)
{
    struct text number = text_take_word(&line);
    if (text_drop_prefix(&line, " : ") || text_drop_suffix(&number, ":")) {
        *command = text_take_word(&line);
        return text_all(number, is_digit) && number_parse_integer(number, pid);
    }
    return false;
}

static bool parse_thread(struct text line, int64_t *tid)
{
    return text_drop_prefix(&line, "---------- tid# ") &&
           number_parse_integer(text_take_word(&line), tid);
}

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {.kind = FRAME_NATIVE};
    struct text address = text_take_word(&line);
    if (!counted_is_address(address) || !number_parse_hex(address, &frame.address))
        return NO_ID;
    frame.name = text_trim(text_head(line, text_find_last(line, " + ")));
    if (text_last(frame.name) == ')')
        frame.name = text_trim(text_head(frame.name, text_find_last(frame.name, "(")));
    if (!frame.name.size || text_first(frame.name) == '?' || text_first(frame.name) == '[') {
        frame.name = address;
        frame.traits = FUNCTION_IS_UNNAMED;
    }
    return native_frame(stack->reader, frame);
}

static void close_backtrace(struct procstack *procstack)
{
    struct profile *profile = procstack->reader->profile;
    struct text command = buffer_text(&procstack->command);
    if (!stack_depth(&procstack->stack))
        return;
    uint32_t root = ROOT_NODE;
    if (command.size && !procstack->reader->options->perf.no_comm)
        root = profile_child(profile, root, profile_group_frame(profile, command));
    uint32_t thread =
        profile_thread(profile, procstack->pid, procstack->tid, TEXT(""), text_basename(command));
    profile_add(profile, profile_cell(profile, stack_take_node(&procstack->stack, root), thread),
                procstack->samples, 1, NO_TIME);
}

static void read_line(struct procstack *procstack, struct text line)
{
    struct text command;
    int64_t id;
    if (parse_process(line, &id, &command)) {
        close_backtrace(procstack);
        procstack->pid = procstack->tid = id;
        buffer_set(&procstack->command, command);
    } else if (parse_thread(line, &id)) {
        close_backtrace(procstack);
        procstack->tid = id;
    } else if (text_starts(line, "0x")) {
        if (!stack_add_line(&procstack->stack, line))
            reader_lose(procstack->reader, "skipped \"%.*s\", which is no frame", TEXT_ARGS(line));
    } else if (text_starts(line, "procstack: ")) {
        reader_warn(procstack->reader, "procstack left a process out: \"%.*s\"", TEXT_ARGS(line));
    }
}

static int read_procstack(struct reader *reader)
{
    struct procstack procstack = {.reader = reader,
                                  .stack = {.reader = reader, .parse = parse_frame},
                                  .pid = UNKNOWN_PID,
                                  .tid = UNKNOWN_PID,
                                  .samples =
                                      profile_samples_metric(reader->profile, TEXT("samples"))};
    for (struct text line; input_line(reader->input, &line);)
        read_line(&procstack, text_trim(line));
    stack_check_last(&procstack.stack, true);
    close_backtrace(&procstack);
    stack_release(&procstack.stack);
    buffer_release(&procstack.command);
    return 0;
}

static enum bid bid_procstack(const struct probe *probe)
{
    bool follows_title = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        struct text command;
        int64_t id;
        if (follows_title && text_starts(line, "0x") && text_contains(line, ") + "))
            return BID_STRONG;
        if (line.size)
            follows_title = parse_thread(line, &id) || parse_process(line, &id, &command);
    }
    return BID_NONE;
}

const struct format procstack_format = {
    .name = "procstack",
    .summary = "backtraces from AIX's procstack",
    .bid = bid_procstack,
    .ends_every_line = true,
    .read = read_procstack,
};
