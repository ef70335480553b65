/*
 * The stack traces of Java exceptions in a log, as Throwable.printStackTrace documents them:
 *
 *     java.lang.IllegalStateException: the till is closed
 *             at com.shop.Bank.pay(Bank.java:16)
 *             at com.shop.Main.main(Main.java:4)
 *     Caused by: java.io.IOException
 *             at com.shop.Till.open(Till.java:9)
 *             ... 1 more
 *
 * A cause, or a suppressed exception, leaves out the outer frames that it shares with the trace
 * around it. A message may have many lines, and a logger may put a prefix before every line.
 */
#include "base/number.h"
#include "formats/format.h"
#include "formats/java_exceptions/header.h"
#include "shapes/java/lines.h"
#include "shapes/java/names.h"
#include "shapes/stacks/stack.h"

/* A JVM prints 1,024 frames of a trace, unless it is told otherwise. */
#define MOST_UNSHARED_FRAMES 4096

/* A thread dump this far into a log still makes it a log of dumps. */
#define LONGEST_LOOK_BYTES ((size_t)16 << 20)

struct trace {
    size_t indentation;
    uint32_t node;
};

struct log {
    struct reader *reader;
    struct stack stack;
    uint32_t metric;
    ARRAY(struct trace) enclosing; /* outermost first */
    /* Of the trace that is being read, or that comes next. */
    struct trace_header header;
    size_t indentation;
    uint64_t line;
    struct object metadata;
};

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    return java_element_frame(stack->reader->profile, line);
}

/* Leaves what follows the word, if it starts the line or follows a logger's prefix and a tab. */
static bool take_keyword(struct text *line, const char *tab_and_word, size_t *indentation)
{
    size_t start = text_span(*line, is_blank);
    if (!text_starts(text_after(*line, start), tab_and_word + 1)) {
        start = text_find(*line, tab_and_word);
        if (start++ == NOT_FOUND)
            return false;
    }
    *indentation = start - text_trim_end(text_head(*line, start)).size;
    *line = text_after(*line, start + strlen(tab_and_word + 1));
    return true;
}

/* What stands before a word that take_keyword has found. */
static struct text logger_prefix(struct text line, const char *tab_and_word)
{
    bool is_bare = text_starts(text_trim_start(line), tab_and_word + 1);
    return text_head(line, is_bare ? 0 : text_find(line, tab_and_word));
}

/* The node of the frames that the open trace shares with the one around it. */
static uint32_t find_shared_frames(struct log *log, uint64_t count)
{
    const struct node *nodes = log->reader->profile->nodes.at;
    uint32_t node = log->enclosing.count ? ARRAY_LAST(log->enclosing).node : ROOT_NODE;
    if (count > nodes[node].depth || nodes[node].depth - count > MOST_UNSHARED_FRAMES) {
        reader_lose(log->reader, "a trace lacks its outer frames, and the one above has too few");
        return ROOT_NODE;
    }
    while (nodes[node].depth > count)
        node = nodes[node].parent;
    return node;
}

static void close_trace(struct log *log, uint64_t shared_frames)
{
    static const char *const roles[] = {
        [TRACE_THROWN] = "thrown", [TRACE_CAUSE] = "cause", [TRACE_SUPPRESSED] = "suppressed"};
    if (!stack_depth(&log->stack) && !shared_frames)
        return;
    /* A cause is as far indented as its effect, and a suppressed exception further. */
    while (log->enclosing.count &&
           (log->header.role == TRACE_THROWN ||
            ARRAY_LAST(log->enclosing).indentation + (log->header.role == TRACE_SUPPRESSED) >
                log->indentation))
        log->enclosing.count--;
    uint32_t base = shared_frames ? find_shared_frames(log, shared_frames) : ROOT_NODE;
    uint32_t node = stack_take_node(&log->stack, base);
    if (log->header.role == TRACE_CAUSE && log->enclosing.count)
        log->enclosing.count--;
    ARRAY_PUSH(log->enclosing, (struct trace){log->indentation, node});

    if (reader_wants_metadata(log->reader)) {
        if (log->header.type.size)
            object_add_text(&log->metadata, "exception", buffer_text(&log->header.type));
        object_add_text(&log->metadata, "role", text_of(roles[log->header.role]));
    }
    uint32_t cell =
        reader_cell(log->reader, node, NO_THREAD, object_finish(&log->metadata), log->line);
    profile_add(log->reader->profile, cell, log->metric, 1, NO_TIME);
    trace_header_clear(&log->header);
}

/* "3 more", or Logback's "3 common frames omitted" */
static bool parse_shared_count(struct text text, uint64_t *count)
{
    return number_parse_unsigned(text_take_word(&text), count) &&
           (text_starts(text, " more") || text_starts(text, " common frames omitted"));
}

static void read_line(struct log *log, struct text line)
{
    struct text rest = line;
    size_t indentation = 0;
    uint64_t shared_frames = 0;
    bool is_first = !stack_depth(&log->stack);
    bool is_frame = take_keyword(&rest, "\tat ", &indentation) && stack_add_line(&log->stack, rest);
    rest = line;
    if (!is_frame && !(take_keyword(&rest, "\t... ", &indentation) &&
                       parse_shared_count(rest, &shared_frames))) {
        close_trace(log, 0);
        trace_header_add_line(&log->header, line);
        return;
    }
    if (is_first) {
        trace_header_find(&log->header, logger_prefix(line, is_frame ? "\tat " : "\t... "));
        log->indentation = indentation;
        log->line = log->reader->input->line;
    }
    if (!is_frame && (!is_first || log->header.role != TRACE_THROWN))
        close_trace(log, shared_frames);
}

static int read_java_exceptions(struct reader *reader)
{
    struct log log = {.reader = reader,
                      .stack = {.reader = reader, .parse = parse_frame},
                      .metric = profile_metric(reader->profile, TEXT("exceptions"), UNIT_COUNT)};
    for (struct text line; java_next_line(reader, &line);)
        if (line.size)
            read_line(&log, line);
    close_trace(&log, 0);
    stack_release(&log.stack);
    ARRAY_RELEASE(log.enclosing);
    trace_header_release(&log.header);
    object_release(&log.metadata);
    return 0;
}

/* .NET prints its frames much the same, but with parameters in the parentheses. */
static bool is_java_frame(struct text line)
{
    struct java_place place;
    size_t indentation;
    return take_keyword(&line, "\tat ", &indentation) && java_parse_element(&place, line) &&
           place.owner.size && !text_contains(place.owner, " ") &&
           (place.line > 0 || place.kind == FRAME_NATIVE || text_contains(line, "(Unknown Source"));
}

static enum bid bid_java_exceptions(const struct probe *probe)
{
    for (struct text rest = probe->lines; rest.size;)
        if (is_java_frame(text_take_line(&rest)))
            return probe->is_whole || probe->head.size >= LONGEST_LOOK_BYTES ? BID_LOOSE : BID_MORE;
    return BID_NONE;
}

const struct format java_exceptions_format = {
    .name = "java-exceptions",
    .summary = "the stack traces of Java exceptions in a log",
    .bid = bid_java_exceptions,
    .read = read_java_exceptions,
};
