/*
 * What `py-spy dump` prints, once or many times, as text or with --json: see its src/dump.rs.
 *
 *     Process 4101: python shop.py
 *     Python v3.11.9 (/usr/bin/python3.11)
 *
 *     Thread 4101 (active+gil): "MainThread"
 *         clock_nanosleep (libc.so.6)
 *         pause (shop.py:29)
 *             Arguments:
 *                 seconds: 3
 *
 * A thread's id is hexadecimal on macOS, and its name may be missing. Frames of C code come with
 * --native, and variables with --locals.
 *
 * With --subprocesses a child's heading has a line "Parent Process 4101: ...". py-spy 0.4.0 prints
 * all children again after each thread of their parent, and nothing marks the return to the parent.
 * So a thread's process is known only from what follows it: if a child comes round again, the
 * thread just before it was the parent's.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/format.h"
#include "parse/json_stream.h"
#include "parse/numeral.h"
#include "parse/position.h"
#include "shapes/outline.h"
#include "shapes/python.h"
#include "shapes/stacks/stack.h"
#include "shapes/waiting.h"

#define FRAME_INDENTATION 4

struct title {
    int64_t tid;
    struct text name;
    bool is_active, has_gil;
};

struct process {
    int64_t pid;
    uint32_t command;
    uint64_t round;        /* names the latest listing of its children */
    uint64_t parent_round; /* the listing that it was last in, or 0 */
    bool is_repeated;      /* its latest block is not its first in this dump */
};

struct heading {
    int64_t pid, parent_pid;
    uint32_t command, parent_command;
    bool is_pending, has_parent;
};

struct dump {
    struct reader *reader;
    struct stack stack;
    uint32_t samples, wall, off_cpu;
    struct pool texts;

    ARRAY(struct process) processes; /* of the dump at hand */
    struct map processes_by_pid;
    uint64_t rounds;
    struct heading heading;
    uint32_t process; /* whose heading came last */
    size_t threads_in_block;

    struct title title; /* of the thread that is not counted yet, if `has_thread` */
    bool has_thread;
    bool is_open; /* for more frames */
    bool has_variables;
    uint64_t position;
    struct object metadata;
};

static uint32_t keep_text(struct dump *dump, struct text text)
{
    return pool_intern(&dump->texts, text);
}

static uint32_t find_process(struct dump *dump, int64_t pid, uint32_t command)
{
    uint32_t *id = map_at(&dump->processes_by_pid, (uint64_t)pid);
    if (*id == NO_ID) {
        *id = (uint32_t)dump->processes.count;
        ARRAY_PUSH(dump->processes, (struct process){pid, command, .round = ++dump->rounds});
    }
    return *id;
}

static void close_thread(struct dump *dump, uint32_t owner)
{
    struct reader *reader = dump->reader;
    struct process process = dump->processes.at[owner];
    struct title title = dump->title;
    bool counts = dump->has_thread && !process.is_repeated;
    dump->has_thread = dump->is_open = false;
    if (!counts) {
        stack_clear(&dump->stack);
        return;
    }
    uint32_t thread = profile_thread(reader->profile, process.pid, title.tid, title.name,
                                     pool_text(&dump->texts, process.command));
    uint32_t node = stack_take_node(&dump->stack, ROOT_NODE);
    if (node == ROOT_NODE)
        return;
    object_add_text(&dump->metadata, "state", title.is_active ? TEXT("active") : TEXT("idle"));
    if (title.has_gil)
        object_add_flag(&dump->metadata, "gil", true);
    uint32_t cell =
        reader_cell(reader, node, thread, object_finish(&dump->metadata), dump->position);
    profile_add(reader->profile, cell, title.is_active ? dump->samples : dump->off_cpu, 1, NO_TIME);
    profile_add(reader->profile, cell, dump->wall, 1, NO_TIME);
}

static void enter_child(struct dump *dump, struct heading heading)
{
    uint32_t parent_id = find_process(dump, heading.parent_pid, heading.parent_command);
    uint32_t child_id = find_process(dump, heading.pid, heading.command);
    struct process *parent = &dump->processes.at[parent_id];
    struct process *child = &dump->processes.at[child_id];
    /* The children come in another order each time, so any of them may start a round. */
    bool starts_round = child->parent_round == parent->round;
    close_thread(dump, starts_round && dump->threads_in_block > 1 ? parent_id : dump->process);
    if (starts_round)
        parent->round = ++dump->rounds;
    child->is_repeated = child->parent_round != 0;
    child->parent_round = parent->round;
    child->round = ++dump->rounds;
    if (child->is_repeated)
        reader_warn(dump->reader, "py-spy printed a subprocess again in one dump; it counts once");
    dump->process = child_id;
}

/* Closes the thread above, now that all of a heading between the two has been read. */
static void settle(struct dump *dump)
{
    struct heading heading = dump->heading;
    dump->heading = (struct heading){0};
    if (heading.is_pending && heading.has_parent) {
        enter_child(dump, heading);
    } else {
        close_thread(dump, dump->process);
        if (!heading.is_pending)
            return;
        dump->processes.count = 0;
        map_release(&dump->processes_by_pid);
        dump->process = find_process(dump, heading.pid, heading.command);
    }
    dump->threads_in_block = 0;
}

static void open_thread(struct dump *dump, struct title title, uint64_t position)
{
    settle(dump);
    dump->title = title;
    dump->title.name = pool_text(&dump->texts, keep_text(dump, title.name));
    dump->has_thread = dump->is_open = true;
    dump->threads_in_block++;
    dump->position = position;
}

static void tell_of_variables(struct dump *dump)
{
    if (!dump->has_variables)
        reader_warn(dump->reader, "the values of variables are left out");
    dump->has_variables = true;
}

static int take_thread(void *state, const struct json *thread)
{
    struct dump *dump = state;
    struct title title = {json_integer(json_get(thread, "os_thread_id"),
                                       json_integer(json_get(thread, "thread_id"), UNKNOWN_PID)),
                          json_text(json_get(thread, "thread_name")),
                          json_is_true(json_get(thread, "active")),
                          json_is_true(json_get(thread, "owns_gil"))};
    open_thread(dump, title, dump->position + 1);
    dump->process = find_process(dump, json_integer(json_get(thread, "pid"), UNKNOWN_PID), 0);
    JSON_FOR_EACH (item, json_get(thread, "frames")) {
        struct frame_texts frame = {.name = json_text(json_get(item, "name")),
                                    .file = json_text(json_get(item, "filename")),
                                    .line = json_integer(json_get(item, "line"), 0),
                                    .module = json_text(json_get(item, "module"))};
        if (!frame.name.size)
            return reader_fail(dump->reader, "a frame has no \"name\"");
        if (json_is(json_get(item, "locals"), JSON_ARRAY))
            tell_of_variables(dump);
        stack_add_frame(&dump->stack, python_frame(dump->reader, frame));
    }
    return 0;
}

/* The name of a C++ function may hold parentheses, and so may a file's. */
static uint32_t parse_frame(struct stack *stack, struct text line)
{
    size_t depth = 0;
    for (size_t i = line.size; text_ends(line, ")") && i-- > 2;) {
        depth += line.at[i] == ')';
        if (line.at[i] != '(' || --depth)
            continue;
        struct frame_texts frame = {.name = text_trim_end(text_head(line, i)),
                                    .file = text_after(text_head(line, line.size - 1), i + 1)};
        position_take_line(&frame.file, &frame.line);
        return python_frame(stack->reader, frame);
    }
    return NO_ID;
}

static bool parse_title(struct text line, struct title *title)
{
    static const char *const states[] = {"(idle)", "(active)", "(active+gil)", NULL};
    uint64_t tid;
    if (!text_drop_prefix(&line, "Thread ") ||
        !numeral_parse_decimal_or_hex(text_take_word(&line), &tid))
        return false;
    struct text state = text_trim(text_take_until(&line, ':'));
    *title = (struct title){(int64_t)(tid & INT64_MAX), text_trim(line),
                            text_starts(state, "(active"), text_ends(state, "+gil)")};
    text_drop_prefix(&title->name, "\"");
    text_drop_suffix(&title->name, "\"");
    return text_is_any(state, states);
}

/* Leaves the command. */
static bool parse_process(struct text *line, const char *caption, int64_t *pid)
{
    struct text rest = *line;
    if (!text_drop_prefix(&rest, caption) ||
        !number_parse_integer(text_take_until(&rest, ':'), pid))
        return false;
    *line = text_trim(rest);
    return true;
}

static void read_line(struct dump *dump, struct text line)
{
    struct reader *reader = dump->reader;
    size_t indentation = outline_indentation(line);
    struct title title;
    int64_t pid;
    if (dump->is_open && indentation == FRAME_INDENTATION) {
        if (!stack_add_line(&dump->stack, text_trim(line)))
            reader_lose(reader, "skipped \"%.*s\", which is no frame; is the dump cut short?",
                        TEXT_ARGS(text_trim(line)));
    } else if (dump->is_open && indentation > FRAME_INDENTATION) {
        tell_of_variables(dump);
    } else if (parse_title(line, &title)) {
        open_thread(dump, title, reader->input->line);
    } else if (text_starts(line, "Thread ")) {
        settle(dump);
        reader_lose(reader, "skipped a thread whose title has no id or state");
    } else if (text_drop_prefix(&line, "Python v")) {
        profile_add_fact(reader->profile, TEXT("python"), text_take_word(&line));
    } else if (parse_process(&line, "Parent Process ", &pid)) {
        dump->heading.has_parent = true;
        dump->heading.parent_pid = pid;
        dump->heading.parent_command = keep_text(dump, line);
    } else if (parse_process(&line, "Process ", &pid)) {
        if (dump->heading.is_pending)
            settle(dump);
        dump->is_open = false;
        dump->heading =
            (struct heading){.pid = pid, .command = keep_text(dump, line), .is_pending = true};
        profile_add_fact(reader->profile, TEXT("command"), line);
    }
}

/* A log's line may start with a bracket too. */
static bool is_json(struct text head)
{
    head = text_trim_start(head);
    return text_drop_prefix(&head, "[") &&
           (text_starts(text_trim_start(head), "{") || text_starts(text_trim_start(head), "]"));
}

static int read_dump(struct reader *reader)
{
    static const struct json_route routes[] = {{"[]", .take = take_thread}};
    struct profile *profile = reader->profile;
    struct dump dump = {.reader = reader, .stack = {.reader = reader, .parse = parse_frame}};
    dump.process = find_process(&dump, UNKNOWN_PID, 0);
    dump.samples = profile_samples_metric(profile, TEXT("samples"));
    dump.wall = profile_samples_metric(profile, TEXT("wall"));
    dump.off_cpu = waiting_metric(profile, dump.wall);
    int status = 0;
    if (is_json(input_peek(reader->input, 4096)))
        status = json_read(reader->input, routes, COUNT_OF(routes), &dump, JSON_MANY_VALUES);
    else
        for (struct text line; input_line(reader->input, &line);)
            read_line(&dump, text_trim_end(line));
    settle(&dump);
    /* One dump of a program that hangs is the usual case, and then no thread is active. */
    profile->metric = dump.wall;
    stack_release(&dump.stack);
    pool_release(&dump.texts);
    ARRAY_RELEASE(dump.processes);
    map_release(&dump.processes_by_pid);
    object_release(&dump.metadata);
    return status;
}

static enum bid bid_dump(const struct probe *probe)
{
    for (struct text rest = text_after(probe->lines, text_find(probe->lines, "Thread "));
         rest.size;) {
        struct title title;
        if (parse_title(text_trim_end(text_take_line(&rest)), &title))
            return BID_STRONG;
    }
    return BID_NONE;
}

const struct format py_spy_dump_format = {
    .name = "py-spy-dump",
    .summary = "Python's threads, as `py-spy dump` prints them",
    .bid = bid_dump,
    .json_marks = (const char *const[]){"[]/owns_gil", NULL},
    .read = read_dump,
};
