/*
 * The javacore files of OpenJ9 and IBM's JDKs, one after another: see "Java dump" in OpenJ9's user
 * documentation. Each line starts with a tag.
 *
 *     3XMTHREADINFO      "clerk" J9VMThread:0x0000000000124D00, ..., state:B, prio=5
 *     3XMTHREADINFO1            (native thread ID:0x6199, native priority:0x5, ...)
 *     3XMTHREADBLOCK     Blocked on: com/shop/Till@0x00000000FFF61C90 Owned by: "main" (...)
 *     4XESTACKTRACE                at com/shop/Bank.pay(Bank.java:16(Compiled Code))
 *     5XESTACKTRACE                   (entered lock: com/shop/Bank@0x00000000FFF53D80, ...)
 *
 * Older JDKs print the current thread twice. The file also holds the environment and the command
 * line, with whatever secrets are in them; those are not read.
 */
#include "base/number.h"
#include "formats/format.h"
#include "parse/date.h"
#include "shapes/java/names.h"
#include "shapes/java/threads.h"

struct javacore {
    struct java_threads threads;
    bool is_among_threads;
    bool is_current_next;
    struct buffer current; /* the title of the dump's current thread */
    struct buffer scratch;
};

/* What follows the label up to a comma, a blank or a parenthesis. */
static struct text value_of(struct text line, const char *label)
{
    struct text rest = text_after(line, text_find_last(line, label));
    text_drop_prefix(&rest, label);
    struct text word = text_take_word(&rest);
    word = text_take_until(&word, ',');
    return text_take_until(&word, ')');
}

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct java_place place = {0};
    if (!text_drop_prefix(&line, "at ") || !text_drop_suffix(&line, ")"))
        return NO_ID;
    java_split_method(&place, text_take_until(&line, '('));
    place.kind = text_drop_suffix(&line, "(Compiled Code)") ? FRAME_JIT : FRAME_INTERPRETED;
    if (!text_starts(line, "Bytecode PC:"))
        java_parse_source(&place, line);
    return place.method.size ? java_frame(stack->reader->profile, &place) : NO_ID;
}

static struct text state_named(struct text letters)
{
    static const struct {
        const char *letters, *state;
    } states[] = {{"R", "RUNNABLE"}, {"B", "BLOCKED"},   {"MW", "BLOCKED"},  {"CW", "WAITING"},
                  {"P", "WAITING"},  {"S", "SUSPENDED"}, {"Z", "TERMINATED"}};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_is(letters, states[i].letters))
            return text_of(states[i].state);
    return letters;
}

static void read_tid(struct javacore *core, struct text number)
{
    uint64_t tid;
    if (number_parse_hex(number, &tid) && tid <= INT64_MAX)
        core->threads.tid = (int64_t)tid;
}

static void read_title(struct javacore *core, struct text title)
{
    struct java_threads *threads = &core->threads;
    bool is_repeated = text_equal(title, buffer_text(&core->current));
    if (core->is_current_next)
        buffer_set(&core->current, title);
    core->is_current_next = false;
    core->is_among_threads = true;
    java_threads_close(threads);
    size_t quote = text_drop_prefix(&title, "\"") ? text_find_last(title, "\"") : NOT_FOUND;
    if (is_repeated || quote == NOT_FOUND) /* a native thread has no name */
        return;
    java_threads_open(threads, UNKNOWN_PID, text_head(title, quote), threads->reader->input->line);
    title = text_after(title, quote);
    buffer_set(&threads->state, state_named(value_of(title, "state:")));
    read_tid(core, value_of(title, "native ID:"));
}

/* "Date: 2026/03/01 at 10:39:13:250" */
static void read_date(struct javacore *core, struct text line)
{
    struct buffer *date = &core->scratch;
    buffer_set(date, value_of(line, "Date:"));
    for (size_t i = 0; i < date->size; i++)
        if (date->at[i] == '/')
            date->at[i] = '-';
    struct text time = value_of(line, " at ");
    struct text whole = text_head(time, strlen("10:39:13"));
    buffer_printf(date, " %.*s.", TEXT_ARGS(whole));
    buffer_add(date, time.size > whole.size ? text_after(time, whole.size + 1) : TEXT("0"));
    if (!date_parse(buffer_text(date), &core->threads.time_ns))
        core->threads.time_ns = NO_TIME;
}

static void read_about_thread(struct javacore *core, struct text tag, struct text rest)
{
    struct java_threads *threads = &core->threads;
    if (text_is(tag, "4XESTACKTRACE"))
        java_threads_add_line(threads, rest);
    else if (text_is(tag, "3XMTHREADINFO1"))
        read_tid(core, value_of(rest, "native thread ID:"));
    else if (text_is(tag, "3XMTHREADBLOCK") && text_contains(value_of(rest, " on:"), "@"))
        java_threads_add_lock(threads, JAVA_LOCK_AWAITED, value_of(rest, " on:"));
    else if (text_is(tag, "5XESTACKTRACE"))
        java_threads_add_lock(threads, JAVA_LOCK_HELD, value_of(rest, "entered lock:"));
    else if (text_is(tag, "4XENATIVESTACK"))
        reader_warn(threads->reader, "left out a native frame; prof reads the Java stacks");
}

static void read_line(struct javacore *core, struct text tag, struct text rest)
{
    struct java_threads *threads = &core->threads;
    struct profile *profile = threads->reader->profile;
    if (text_is(tag, "3XMTHREADINFO")) {
        read_title(core, rest);
    } else if (text_is(tag, "0SECTION") || text_is(tag, "1XMTHDSUMMARY")) {
        java_threads_close(threads);
        core->is_among_threads = false;
        core->current.size = 0;
    } else if (text_is(tag, "1XMCURTHDINFO")) {
        core->is_current_next = true;
    } else if (text_is(tag, "1XMTHDINFO")) {
        core->is_current_next = false;
    } else if (text_is(tag, "1TIDATETIME")) {
        read_date(core, rest);
    } else if (text_is(tag, "1CIPROCESSID")) {
        number_parse_integer(value_of(rest, "ID:"), &threads->pid);
    } else if (text_is(tag, "1CIJAVAVERSION")) {
        profile_add_fact(profile, TEXT("jvm"), rest);
    } else if (text_is(tag, "1LKDEADLOCK")) {
        profile_add_fact(profile, TEXT("deadlock"), TEXT("found by the JVM"));
    } else if (threads->is_open) {
        read_about_thread(core, tag, rest);
    }
}

static int read_javacore(struct reader *reader)
{
    struct javacore core = {0};
    java_threads_init(&core.threads, reader, parse_frame);
    for (struct text line; input_line(reader->input, &line);) {
        struct text tag = text_take_word(&line);
        read_line(&core, tag, text_trim(line));
    }
    if (core.is_among_threads)
        reader_lose(reader, "the dump is cut short, so it may lack threads and frames");
    java_threads_finish(&core.threads);
    buffer_release(&core.current);
    buffer_release(&core.scratch);
    return 0;
}

static enum bid bid_javacore(const struct probe *probe)
{
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_take_line(&rest);
        if ((text_starts(line, "0SECTION ") && text_contains(line, " subcomponent dump routine")) ||
            (text_starts(line, "3XMTHREADINFO ") && text_contains(line, " state:")))
            return BID_CERTAIN;
    }
    return BID_NONE;
}

const struct format javacore_format = {
    .name = "javacore",
    .summary = "the threads in javacore files, from OpenJ9 and IBM's JDKs",
    .bid = bid_javacore,
    .ends_every_line = true,
    .read = read_javacore,
};
