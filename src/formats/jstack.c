/*
 * HotSpot's thread dumps, one after another, from jstack, `jcmd PID Thread.print` or SIGQUIT: see
 * "Thread Dump" in the Java Troubleshooting Guide, and JavaThread::print_on in OpenJDK.
 *
 *     2026-03-01 10:39:13
 *     Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode, sharing):
 *
 *     "teller "0"" #13 prio=5 os_prio=0 tid=0x00007fbae00be060 nid=0x5d9a waiting for monitor entry
 *        java.lang.Thread.State: BLOCKED (on object monitor)
 *             at java.util.Hashtable.get(java.base@17.0.15/Hashtable.java:380)
 *             - waiting to lock <0x000000068768fb90> (a java.util.Hashtable)
 *
 * A name may hold quotes, and nid is decimal from JDK 19 on. The report of a deadlock repeats its
 * threads' stacks. After SIGQUIT the dumps lie among the program's output, exceptions included.
 */
#include "formats/format.h"
#include "parse/date.h"
#include "parse/numeral.h"
#include "shapes/stacks/stack.h"

struct dump {
    struct reader *reader;
    struct stack stack;
    uint32_t samples, wall;
    int64_t time_ns, last_date_ns;
    bool is_open; /* a thread's lines are being read */
    uint32_t thread;
    uint32_t base; /* the node of the carrier's frames, below a virtual thread */
    uint64_t line;
    struct buffer state, awaited, held;
    struct object metadata;
};

/* "Shop$$Lambda$14/0x0000000800c03000.run" has other numbers in each run. */
static struct text spell_method(struct buffer *out, struct text method, struct text *module)
{
    for (size_t slash; (slash = text_find_byte(method, '/')) != NOT_FOUND;) {
        struct text after = text_after(method, slash + 1);
        if (is_digit(text_first(after))) {
            size_t lambda = text_find(method, "$$Lambda");
            buffer_add(out,
                       text_head(method, lambda < slash ? lambda + strlen("$$Lambda") : slash));
            method = text_after(after, text_find_byte(after, '.'));
            break;
        }
        /* ThreadMXBean puts the class loader and the module first. */
        *module = text_head(method, slash);
        method = after;
    }
    buffer_add(out, method);
    return buffer_text(out);
}

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {0};
    struct buffer name = {0};
    frame.name = spell_method(&name, text_take_until(&line, '('), &frame.module);
    struct text source = text_take_until(&line, ')');
    if (text_contains(source, "/"))
        frame.module = text_take_until(&source, '/');
    frame.module = text_take_until(&frame.module, '@');
    if (text_is(source, "Native Method"))
        frame.kind = FRAME_NATIVE;
    else if (!text_is(source, "Unknown Source"))
        stack_parse_source(&frame, source);
    uint32_t id = frame.name.size ? profile_frame(stack->reader->profile, &frame) : NO_ID;
    buffer_release(&name);
    return id;
}

static void close_thread(struct dump *dump)
{
    struct reader *reader = dump->reader;
    uint32_t node = stack_take_node(&dump->stack, dump->base);
    if (node != ROOT_NODE) {
        if (reader_wants_metadata(reader)) {
            object_add_text(&dump->metadata, "state", buffer_text(&dump->state));
            object_add_text(&dump->metadata, "waits_for", buffer_text(&dump->awaited));
            object_add_text(&dump->metadata, "holds", buffer_text(&dump->held));
        }
        uint32_t cell =
            reader_cell(reader, node, dump->thread, object_finish(&dump->metadata), dump->line);
        if (text_is(buffer_text(&dump->state), "RUNNABLE"))
            profile_add(reader->profile, cell, dump->samples, 1, dump->time_ns);
        profile_add(reader->profile, cell, dump->wall, 1, dump->time_ns);
    }
    dump->is_open = false;
    dump->base = ROOT_NODE;
    dump->state.size = dump->awaited.size = dump->held.size = 0;
}

struct title {
    struct text name, state;
    int64_t tid;
};

/* Also ThreadMXBean's, which has the state: "main" prio=5 Id=1 RUNNABLE */
static bool parse_title(struct text line, struct title *title)
{
    static const char *const states[] = {"RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", NULL};
    size_t quote = text_drop_prefix(&line, "\"") ? text_find_last(line, "\" ") : NOT_FOUND;
    if (quote == NOT_FOUND)
        return false;
    size_t id = text_find(line, " Id=");
    if (id < quote) /* the owner of a lock is named last */
        quote = text_find_last(text_head(line, id + 1), "\" ");
    *title = (struct title){.name = text_head(line, quote), .tid = UNKNOWN_PID};
    bool has_id = false;
    for (struct text rest = text_after(line, quote); rest.size && !title->state.size;) {
        struct text word = text_take_word(&rest);
        uint64_t tid;
        if (text_is_any(word, states))
            title->state = word;
        if (!text_drop_prefix(&word, "nid=") && !text_drop_prefix(&word, "Id="))
            continue;
        has_id = true;
        if (numeral_parse_decimal_or_hex(word, &tid) && tid <= INT64_MAX)
            title->tid = (int64_t)tid;
    }
    return has_id || text_starts(text_after(line, quote), "\" #");
}

static void read_unindented(struct dump *dump, struct text line)
{
    struct profile *profile = dump->reader->profile;
    struct title title;
    close_thread(dump);
    if (parse_title(line, &title)) {
        dump->is_open = true;
        dump->thread = profile_thread(profile, UNKNOWN_PID, title.tid, title.name, TEXT(""));
        dump->line = dump->reader->input->line;
        buffer_set(&dump->state, title.state);
    } else if (text_drop_prefix(&line, "Full thread dump ")) {
        text_drop_suffix(&line, ":");
        profile_add_fact(profile, TEXT("jvm"), line);
        dump->time_ns = dump->last_date_ns;
    } else if (text_starts(line, "Found one Java-level deadlock")) {
        profile_add_fact(profile, TEXT("deadlock"), TEXT("found by the JVM"));
    } else if (!date_parse(line, &dump->last_date_ns)) {
        dump->last_date_ns = NO_TIME;
    }
}

/* "waiting to lock <0x68768fb90> (a java.lang.Object)". The innermost lock of each sort is kept. */
static void read_lock(struct dump *dump, struct text line)
{
    struct buffer *lock = text_starts(line, "locked ") ? &dump->held : &dump->awaited;
    struct text type = text_after(line, text_find(line, "> (a "));
    if (!lock->size && !text_starts(line, "eliminated ") && text_drop_prefix(&type, "> (a ") &&
        text_drop_suffix(&type, ")"))
        buffer_set(lock, type);
}

static void read_indented(struct dump *dump, struct text content)
{
    if (text_drop_prefix(&content, "at ")) {
        stack_add_line(&dump->stack, content);
    } else if (text_drop_prefix(&content, "- ")) {
        read_lock(dump, content);
    } else if (text_drop_prefix(&content, "java.lang.Thread.State: ")) {
        buffer_set(&dump->state, text_take_word(&content));
    } else if (text_starts(content, "Carrying virtual thread")) {
        buffer_set(&dump->state, TEXT("RUNNABLE"));
    } else if (text_starts(content, "Mounted virtual thread")) {
        dump->base = stack_take_node(&dump->stack, dump->base);
    } else if (text_is(content, "...")) {
        reader_lose(dump->reader, "a stack lacks its outer frames; jstack prints them all");
    } else if (text_starts(content, "Locked ownable synchronizers")) {
        close_thread(dump);
    }
}

static bool is_detail(struct text line)
{
    return is_blank(line.at[0]) || text_starts(line, "at ") || text_starts(line, "- ") ||
           text_starts(line, "java.lang.Thread.State: ");
}

static int read_jstack(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct dump dump = {.reader = reader,
                        .stack = {.reader = reader, .parse = parse_frame},
                        .time_ns = NO_TIME,
                        .last_date_ns = NO_TIME};
    dump.samples = profile_metric(profile, TEXT("samples"), UNIT_COUNT);
    dump.wall = profile_metric(profile, TEXT("wall"), UNIT_COUNT);
    for (struct text line; input_line(reader->input, &line);) {
        line = text_trim_end(line);
        if (line.size && !is_detail(line))
            read_unindented(&dump, line);
        else if (dump.is_open)
            read_indented(&dump, text_trim_start(line));
    }
    close_thread(&dump);
    if (profile->cells.count && !profile->metrics.at[dump.samples].magnitude &&
        !reader->options->metric)
        reader_warn(reader, "no thread is RUNNABLE; --metric wall shows those that wait");
    stack_release(&dump.stack);
    buffer_release(&dump.state);
    buffer_release(&dump.awaited);
    buffer_release(&dump.held);
    object_release(&dump.metadata);
    return 0;
}

static enum bid bid_jstack(const struct probe *probe)
{
    bool follows_title = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        struct title title;
        if (text_starts(line, "Full thread dump ") && text_ends(line, "):"))
            return BID_CERTAIN;
        if (follows_title &&
            (text_starts(line, "java.lang.Thread.State: ") || text_starts(line, "at ")))
            return BID_STRONG;
        follows_title = line.size ? parse_title(line, &title) : follows_title;
    }
    return BID_NONE;
}

const struct format jstack_format = {
    .name = "jstack",
    .summary = "Java thread dumps, from jstack or jcmd",
    .bid = bid_jstack,
    .read = read_jstack,
};
