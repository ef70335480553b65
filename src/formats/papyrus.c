/*
 * Profiling logs of Papyrus, the script language of Skyrim and Fallout 4. The Creation Kit's wiki
 * describes how to make them, under StartScriptProfiling and StartStackProfiling.
 *
 *     Script_door log opened (PC)
 *     480:QUEUE_PUSH:3053:1:Gate (00018A56):door.??.Open
 *     500:PUSH:3053:1:Gate (00018A56):door..Open
 *     1500:POP:3053:1:Gate (00018A56):door..Open
 *
 * The fields are milliseconds, event, stack, depth, object, and script.state.function. Stacks run
 * side by side, so each is a thread. A call may first wait in a queue for its object. Profiling
 * starts inside calls, whose returns are logged all the same.
 */
#include "base/map.h"
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "shapes/levels.h"

struct log_line {
    int64_t time_ns;
    uint64_t stack, depth;
    struct text type, object, function;
};

struct script_stack {
    struct levels levels;
    uint32_t thread;
    int64_t queued_ns; /* since when its next call has waited, or NO_TIME */
};

struct papyrus {
    struct reader *reader;
    struct map stack_of_id;
    ARRAY(struct script_stack) stacks;
    struct buffer name;
    struct object metadata;
    uint32_t time, calls, queued;
    int64_t last_ns;
};

static bool parse_event(struct text line, struct log_line *event)
{
    static const char *const calls[] = {"PUSH", "POP", "QUEUE_PUSH", "QUEUE_POP", NULL};
    if (!number_parse_decimal(text_take_until(&line, ':'), MILLISECOND_DECIMALS, &event->time_ns))
        return false;
    event->type = text_take_until(&line, ':');
    if (!number_parse_unsigned(text_take_until(&line, ':'), &event->stack))
        return false;
    if (!text_is_any(event->type, calls))
        return text_is(event->type, "START") || text_is(event->type, "STOP");
    if (!number_parse_unsigned(text_take_until(&line, ':'), &event->depth))
        return false;
    /* Fallout 4 has colons in the names of scripts. */
    event->object = text_trim(text_take_until(&line, ':'));
    event->function = line;
    return line.size > 0;
}

static bool is_banner(struct text line)
{
    return text_contains(line, " log opened") || text_is(line, "Log closed");
}

static enum bid bid(const struct probe *probe)
{
    struct text rest = text_trim_start(probe->lines);
    struct text line = text_take_line(&rest);
    if (is_banner(line)) {
        rest = text_trim_start(rest);
        line = text_take_line(&rest);
    }
    struct log_line event;
    return parse_event(text_trim(line), &event) ? BID_STRONG : BID_NONE;
}

static struct script_stack *find_stack(struct papyrus *papyrus, uint64_t id)
{
    struct profile *profile = papyrus->reader->profile;
    uint32_t *place = map_at(&papyrus->stack_of_id, id);
    if (*place == NO_ID) {
        struct script_stack stack = {.queued_ns = NO_TIME};
        stack.thread = profile_thread(profile, UNKNOWN_PID, (int64_t)id, TEXT("stack"), TEXT(""));
        nesting_init(&stack.levels.nesting, profile, papyrus->time, papyrus->calls);
        *place = (uint32_t)papyrus->stacks.count;
        ARRAY_PUSH(papyrus->stacks, stack);
    }
    return &papyrus->stacks.at[*place];
}

static uint32_t frame_of(struct papyrus *papyrus, struct text function)
{
    size_t empty_state = text_find(function, "..");
    buffer_set(&papyrus->name, text_head(function, empty_state));
    buffer_add(&papyrus->name, text_after(text_after(function, empty_state), 1));
    struct frame_texts texts = {.name = buffer_text(&papyrus->name),
                                .module = text_take_until(&function, '.'),
                                .kind = FRAME_INTERPRETED};
    return profile_frame(papyrus->reader->profile, &texts);
}

static void push(struct papyrus *papyrus, struct script_stack *stack, const struct log_line *event)
{
    struct reader *reader = papyrus->reader;
    levels_leave(&stack->levels, event->depth, event->time_ns);
    uint32_t node = profile_child(reader->profile, nesting_top(&stack->levels.nesting),
                                  frame_of(papyrus, event->function));
    if (reader_wants_metadata(reader) && !text_is(event->object, "None"))
        object_add_text(&papyrus->metadata, "object", event->object);
    uint32_t cell = reader_cell(reader, node, stack->thread, object_finish(&papyrus->metadata),
                                reader->input->line);
    if (stack->queued_ns != NO_TIME && stack->queued_ns < event->time_ns)
        profile_add(reader->profile, cell, papyrus->queued,
                    number_subtract_clamped(event->time_ns, stack->queued_ns), stack->queued_ns);
    levels_enter(&stack->levels, event->depth, cell, event->time_ns);
}

static void add_event(struct papyrus *papyrus, const struct log_line *event)
{
    struct script_stack *stack = find_stack(papyrus, event->stack);
    papyrus->last_ns = event->time_ns;
    if (text_is(event->type, "PUSH"))
        push(papyrus, stack, event);
    else if (text_is(event->type, "POP"))
        levels_leave(&stack->levels, event->depth, event->time_ns);
    stack->queued_ns = text_is(event->type, "QUEUE_PUSH") ? event->time_ns : NO_TIME;
}

/* Calls that are still open end with the log. Stack ids start again in the next one. */
static void end_log(struct papyrus *papyrus)
{
    for (size_t i = 0; i < papyrus->stacks.count; i++) {
        levels_leave(&papyrus->stacks.at[i].levels, 0, papyrus->last_ns);
        levels_release(&papyrus->stacks.at[i].levels);
    }
    ARRAY_RELEASE(papyrus->stacks);
    map_release(&papyrus->stack_of_id);
}

static int read_papyrus(struct reader *reader)
{
    struct papyrus papyrus = {.reader = reader};
    papyrus.time = profile_metric(reader->profile, TEXT("time"), UNIT_NANOSECONDS);
    papyrus.calls = profile_calls_metric(reader->profile);
    papyrus.queued = profile_metric(reader->profile, TEXT("queued"), UNIT_NANOSECONDS);
    for (struct text line; input_line(reader->input, &line);) {
        struct log_line event;
        line = text_trim(line);
        if (parse_event(line, &event))
            add_event(&papyrus, &event);
        else if (is_banner(line))
            end_log(&papyrus);
        else if (line.size)
            reader_lose(reader, "skipped \"%.*s\", which is no profiling event", TEXT_ARGS(line));
    }
    end_log(&papyrus);
    buffer_release(&papyrus.name);
    object_release(&papyrus.metadata);
    return 0;
}

const struct format papyrus_format = {
    .name = "papyrus",
    .summary = "Papyrus profiling logs, from Skyrim and Fallout 4",
    .bid = bid,
    .ends_every_line = true,
    .read = read_papyrus,
};
