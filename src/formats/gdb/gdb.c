/*
 * Backtraces from gdb (and pstack), lldb and eu-stack, taken again and again; each is one sample.
 * See "Backtraces" in gdb's manual, lldb's frame-format setting, and stack.c in elfutils.
 *
 *     Thread 2 (Thread 0x7ffff7dcd6c0 (LWP 4102) "worker"):
 *     #0  0x00007ffff7ea4df2 in pause () from /lib/libc.so.6
 *     #1  0x00005555555551c3 in wait_for (why=0x555555556011 "a job") at pool.c:11
 *
 *       thread #2, name = 'worker'
 *         frame #0: 0x00007ffff7ea4df2 libc.so.6`pause + 18
 *
 *     TID 4102:
 *     #0  0x00007ffff7ea4df2 pause
 *
 * All else in a session's log is passed over. Debuggers also print single frames, to say where a
 * program stopped or which frame is selected; those are no samples. On a terminal gdb wraps long
 * frames, indenting by four, and `bt full` indents variables by eight.
 */
#include "formats/format.h"
#include "formats/gdb/backtrace_lines.h"
#include "parse/numeral.h"
#include "shapes/native.h"
#include "shapes/stacks/stack.h"

struct session {
    struct reader *reader;
    struct stack stack;
    uint32_t samples;
    int64_t pid;
    uint32_t thread;
    bool is_announcing;       /* the frames that come next tell where the program stopped */
    bool follows_signal;      /* the last frame was "<signal handler called>" */
    struct buffer frame_text; /* of the frame that is being read, which may go on */
    struct buffer source;     /* eu-stack's, from a line of its own */
    struct buffer name;
    enum debugger debugger;
};

static void close_frame(struct session *session)
{
    struct backtrace_line line;
    struct frame_texts frame;
    if (!backtrace_parse_line(buffer_text(&session->frame_text), &line))
        return;
    backtrace_parse_frame(&line, &frame);
    if (session->source.size)
        stack_parse_line_source(&frame, buffer_text(&session->source));
    /* lldb puts the values of operator() into the parentheses of its name. */
    if (text_is(frame.name, "operator") || text_ends(frame.name, "::operator")) {
        buffer_set(&session->name, frame.name);
        buffer_add_string(&session->name, "()");
        frame.name = buffer_text(&session->name);
    }
    /* gdb leaves out an address that is also that of the frame above. */
    bool is_signal = text_starts(line.rest, "<");
    if (!line.has_address && !is_signal && !session->follows_signal)
        stack_mark_last(&session->stack, FRAME_INLINED);
    session->follows_signal = is_signal;
    stack_add_frame(&session->stack, native_frame(session->reader, frame));
    session->frame_text.size = session->source.size = 0;
}

static void close_backtrace(struct session *session)
{
    struct profile *profile = session->reader->profile;
    close_frame(session);
    if (!stack_depth(&session->stack))
        return;
    if (session->is_announcing && stack_depth(&session->stack) == 1)
        stack_clear(&session->stack);
    else
        profile_add(
            profile,
            profile_cell(profile, stack_take_node(&session->stack, ROOT_NODE), session->thread),
            session->samples, 1, NO_TIME);
    session->is_announcing &= session->debugger == DEBUGGER_LLDB;
    session->thread = NO_THREAD;
}

static void read_frame(struct session *session, struct text text, const struct backtrace_line *line)
{
    close_frame(session);
    if (stack_depth(&session->stack) && line->number > stack_depth(&session->stack))
        reader_lose(session->reader, "frame #%zu is missing, so its backtrace ends there",
                    stack_depth(&session->stack));
    if (line->number != stack_depth(&session->stack))
        close_backtrace(session);
    if (line->number != stack_depth(&session->stack)) {
        reader_warn(session->reader, "passed over a frame that is in no backtrace from #0 on");
        return;
    }
    /* lldb marks the selected frame only in a backtrace. */
    session->is_announcing &= !text_starts(text_trim_start(text), "* frame");
    session->debugger = line->debugger;
    buffer_set(&session->frame_text, text_trim_end(text));
}

/* A line that is indented by four more than its frame. */
static void continue_frame(struct session *session, struct text content)
{
    if (session->debugger == DEBUGGER_GDB) {
        if (text_last(buffer_text(&session->frame_text)) != '(')
            buffer_add_byte(&session->frame_text, ' ');
        buffer_add(&session->frame_text, content);
    } else if (session->debugger == DEBUGGER_EU_STACK && text_first(content) != '[') {
        buffer_set(&session->source, content);
    }
}

/* The number after a label, in decimal or with 0x. */
static bool find_id(struct text line, const char *label, int64_t *id)
{
    struct text rest = text_after(line, text_find(line, label));
    if (!text_drop_prefix(&rest, label))
        return false;
    struct text word = text_head(rest, text_span(rest, is_word_character));
    uint64_t value;
    if (!numeral_parse_decimal_or_hex(word, &value) || value > INT64_MAX)
        return false;
    *id = (int64_t)value;
    return true;
}

static bool parse_thread(struct text line, int64_t *tid, struct text *name)
{
    *name = TEXT("");
    line = text_trim(line);
    text_drop_prefix(&line, "* ");
    if (text_starts(line, "thread #")) {
        *name = text_after(line, text_find(line, ", name = '"));
        text_drop_prefix(name, ", name = '");
        *name = text_head(*name, text_find(*name, "', "));
        text_drop_suffix(name, "'");
        return find_id(line, " tid = ", tid) || find_id(line, "thread #", tid);
    }
    if (text_starts(line, "Thread ") && text_drop_suffix(&line, "):")) {
        struct text ids = text_take_until(&line, '"');
        *name = text_head(line, text_find_last(line, "\""));
        return find_id(ids, "LWP ", tid) || find_id(ids, "process ", tid) ||
               find_id(ids, "Thread ", tid);
    }
    return text_starts(line, "TID ") && text_last(line) == ':' && find_id(line, "TID ", tid);
}

static void read_remark(struct session *session, struct text line)
{
    bool is_stop = text_starts(line, "Process ") && text_ends(line, " stopped");
    if (is_stop || text_starts(line, "Core was generated by ")) {
        close_backtrace(session);
        session->is_announcing = true;
    } else if (text_starts(line, "(gdb)") || text_starts(line, "(lldb)")) {
        close_backtrace(session);
        session->is_announcing = false;
    } else if (text_starts(line, "(More stack frames follow")) {
        reader_lose(session->reader, "a backtrace lacks its outer frames; use bt without a number");
    }
    if (is_stop || text_starts(line, "PID "))
        find_id(line, " ", &session->pid);
}

static void read_line(struct session *session, struct text text)
{
    struct backtrace_line line;
    struct text content = text_trim(text);
    struct text name;
    int64_t tid;
    if (backtrace_parse_line(text, &line)) {
        read_frame(session, text, &line);
    } else if (parse_thread(text, &tid, &name)) {
        close_backtrace(session);
        session->thread =
            profile_thread(session->reader->profile, session->pid, tid, name, TEXT(""));
    } else if (session->frame_text.size && content.size &&
               text_span(text, is_blank) ==
                   text_span(buffer_text(&session->frame_text), is_blank) + 4) {
        continue_frame(session, content);
    } else if (content.size) {
        close_frame(session);
        read_remark(session, content);
    }
}

static int read_gdb(struct reader *reader)
{
    struct session session = {.reader = reader, .stack = {.reader = reader}, .pid = UNKNOWN_PID};
    session.samples = profile_samples_metric(reader->profile, TEXT("samples"));
    for (struct text line; input_line(reader->input, &line);)
        read_line(&session, line);
    if (session.frame_text.size && !session.is_announcing) {
        close_frame(&session);
        stack_check_last(&session.stack, true);
    }
    close_backtrace(&session);
    stack_release(&session.stack);
    buffer_release(&session.frame_text);
    buffer_release(&session.source);
    buffer_release(&session.name);
    return 0;
}

/* Frame 0 below a thread's title, or frames 0 and 1 that only gdb or lldb would print. */
static enum bid bid_gdb(const struct probe *probe)
{
    bool follows_thread = false;
    bool follows_first = false;
    for (struct text rest = probe->lines; rest.size;) {
        struct text text = text_take_line(&rest);
        struct backtrace_line line;
        struct frame_texts frame;
        int64_t tid;
        if (backtrace_parse_line(text, &line)) {
            bool is_wrapped = text_ends(line.rest, " (") && text_starts(rest, "    ");
            bool is_frame = line.debugger == DEBUGGER_EU_STACK
                                ? follows_thread
                                : is_wrapped || backtrace_parse_frame(&line, &frame);
            if (is_frame && (line.number ? line.number == 1 && follows_first : follows_thread))
                return BID_STRONG;
            follows_first = is_frame && line.number == 0;
            follows_thread = false;
        } else if (text_trim(text).size) {
            follows_thread = parse_thread(text, &tid, &frame.name);
        }
    }
    return BID_NONE;
}

const struct format gdb_format = {
    .name = "gdb",
    .summary = "backtraces from gdb, lldb and eu-stack",
    .bid = bid_gdb,
    .ends_every_line = true,
    .read = read_gdb,
};
