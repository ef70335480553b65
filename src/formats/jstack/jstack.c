/*
 * Java thread dumps as text, one after another: HotSpot's, from jstack, `jcmd PID Thread.print` or
 * SIGQUIT (JavaThread::print_on in OpenJDK), and those of the other tools in titles.h.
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
#include "base/number.h"
#include "formats/format.h"
#include "formats/jstack/titles.h"
#include "parse/date.h"
#include "shapes/java/lines.h"
#include "shapes/java/names.h"
#include "shapes/java/threads.h"

#define STATE_LABEL "java.lang.Thread.State: "
#define BYTECODE_MARK " @bci="

struct dump {
    struct java_threads threads;
    int64_t last_date_ns;
    bool has_bare_frames;
    bool is_in_stack;  /* the last line was a frame or a lock */
    bool has_banner;   /* and so is no excerpt */
    bool lacks_ending; /* HotSpot's own dump has begun, and its last line has not come */
};

/* jstack -F and jhsdb: "shop.Cart.total(int) @bci=12, line=40 (Compiled frame)" */
static uint32_t debugger_frame(struct profile *profile, struct text line)
{
    struct java_place place = {0};
    java_split_method(&place, text_take_until(&line, '('));
    struct text number = text_after(line, text_find(line, ", line="));
    if (text_drop_prefix(&number, ", line="))
        number_parse_integer(text_head(number, text_span(number, is_digit)), &place.line);
    place.kind = text_contains(line, "(Compiled frame") ? FRAME_JIT : FRAME_INTERPRETED;
    return java_frame(profile, &place);
}

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct profile *profile = stack->reader->profile;
    return text_contains(line, BYTECODE_MARK) ? debugger_frame(profile, line)
                                              : java_element_frame(profile, line);
}

static void check_ending(struct dump *dump)
{
    if (dump->lacks_ending || (dump->has_banner && dump->threads.is_open && dump->is_in_stack))
        reader_lose(dump->threads.reader, "a dump is cut short, so it may lack threads and frames");
    dump->lacks_ending = false;
}

static void open_thread(struct dump *dump, const struct thread_title *title)
{
    struct java_threads *threads = &dump->threads;
    java_threads_open(threads, title->tid, title->name, threads->reader->input->line);
    buffer_set(&threads->state, title->state);
    java_threads_add_lock(threads, JAVA_LOCK_AWAITED, title->awaited);
    threads->lists_virtual_threads = title->is_of_dump_to_file;
    dump->has_bare_frames = title->has_bare_frames;
    dump->lacks_ending |= dump->has_banner && title->is_hotspot;
}

static void read_unindented(struct dump *dump, struct text line)
{
    struct java_threads *threads = &dump->threads;
    struct profile *profile = threads->reader->profile;
    java_threads_close(threads);
    if (text_drop_prefix(&line, "Full thread dump ")) {
        check_ending(dump);
        text_drop_suffix(&line, ":");
        profile_add_fact(profile, TEXT("jvm"), line);
        threads->time_ns = dump->last_date_ns;
        dump->has_banner = true;
    } else if (text_starts(line, "JNI global ref")) {
        dump->lacks_ending = dump->has_banner = false;
    } else if (text_starts(line, "Found one Java-level deadlock")) {
        profile_add_fact(profile, TEXT("deadlock"), TEXT("found by the JVM"));
    } else if (!date_parse(line, &dump->last_date_ns)) {
        dump->last_date_ns = NO_TIME;
    } else if (text_last(line) == 'Z') { /* the header of Thread.dump_to_file */
        threads->time_ns = dump->last_date_ns;
        dump->has_banner = true;
    }
}

/*
 * "waiting to lock <0x68768fb90> (a java.lang.Object)", "locked <java.lang.Object@5ca881b5>" or
 * "blocked on java.lang.Object@5ca881b5"
 */
static void read_lock(struct java_threads *threads, struct text line)
{
    enum java_lock_use use = text_starts(line, "locked ") ? JAVA_LOCK_HELD : JAVA_LOCK_AWAITED;
    if (text_starts(line, "eliminated "))
        return;
    struct text object = text_after(line, text_find(line, "> (a "));
    if (text_drop_prefix(&object, "> (a ")) {
        java_threads_add_lock(threads, use, text_take_until(&object, ')'));
        return;
    }
    object = text_take_last_word(&line);
    text_drop_prefix(&object, "<");
    if (line.size && text_contains(object, "@"))
        java_threads_add_lock(threads, use, object);
}

static void read_detail(struct dump *dump, struct text content)
{
    struct java_threads *threads = &dump->threads;
    dump->is_in_stack = content.size > 0;
    if (text_drop_prefix(&content, "at ")) {
        java_threads_add_line(threads, content);
    } else if (text_drop_prefix(&content, "- ")) {
        if (text_contains(content, BYTECODE_MARK))
            java_threads_add_line(threads, content);
        else
            read_lock(threads, text_trim_start(content));
    } else if (text_drop_prefix(&content, STATE_LABEL) || text_drop_prefix(&content, "State: ")) {
        buffer_set(&threads->state, text_take_word(&content));
    } else if (text_starts(content, "Carrying virtual thread")) {
        buffer_set(&threads->state, TEXT("RUNNABLE"));
    } else if (text_starts(content, "Mounted virtual thread")) {
        threads->base = stack_take_node(&threads->stack, threads->base);
    } else if (text_is(content, "...")) {
        reader_lose(threads->reader, "a stack lacks its outer frames; jstack prints them all");
    } else if (text_starts(content, "Locked ownable synchronizers") ||
               text_starts(content, "Locked synchronizers") ||
               text_starts(content, "Number of locked synchronizers")) {
        java_threads_close(threads);
    } else if (dump->has_bare_frames && text_last(content) == ')' &&
               !text_starts(content, "Blocked by ")) {
        stack_add_line(&threads->stack, content);
    }
}

/* A pasted dump may have lost its indentation. */
static bool is_detail(struct text line)
{
    return !line.size || is_blank(line.at[0]) || text_starts(line, "at ") ||
           text_starts(line, "- ") || text_starts(line, STATE_LABEL);
}

static int read_jstack(struct reader *reader)
{
    struct dump dump = {.last_date_ns = NO_TIME};
    java_threads_init(&dump.threads, reader, parse_frame);
    for (struct text line; java_next_line(reader, &line);) {
        struct text content = text_trim_start(line);
        struct thread_title title;
        if (thread_title_parse(&title, content))
            open_thread(&dump, &title);
        else if (!is_detail(line))
            read_unindented(&dump, line);
        else if (dump.threads.is_open)
            read_detail(&dump, content);
    }
    check_ending(&dump);
    java_threads_finish(&dump.threads);
    return 0;
}

/* Whether the line can be the first below this title. */
static bool can_follow(const struct thread_title *title, struct text line)
{
    struct java_place place;
    if (text_starts(line, STATE_LABEL) || (title->has_bare_frames && text_starts(line, "State: ")))
        return true;
    if (text_drop_prefix(&line, "- "))
        return text_contains(line, BYTECODE_MARK) || text_starts(line, "waiting ");
    if (text_starts(line, "| group=\""))
        return true;
    return (text_drop_prefix(&line, "at ") || title->has_bare_frames) &&
           java_parse_element(&place, line) && place.owner.size && !text_contains(place.owner, " ");
}

static enum bid bid_jstack(const struct probe *probe)
{
    bool follows_title = false;
    struct thread_title title;
    for (struct text rest = probe->lines; rest.size;) {
        struct text line = text_trim(text_take_line(&rest));
        if (text_starts(line, "Full thread dump ") && text_ends(line, "):"))
            return BID_CERTAIN;
        if (follows_title && can_follow(&title, line))
            return BID_STRONG;
        follows_title = line.size ? thread_title_parse(&title, line) : follows_title;
    }
    return BID_NONE;
}

const struct format jstack_format = {
    .name = "jstack",
    .summary = "Java thread dumps as text, from jstack, jcmd, VisualVM and JMX clients",
    .bid = bid_jstack,
    .read = read_jstack,
};
