/*
 * The dumps of Python's faulthandler, one after another: see Python/traceback.c in CPython.
 *
 *     Timeout (0:00:00.200000)!
 *     Thread 0x00007f500e4ba6c0 [packer] (most recent call first):
 *       File "/opt/demo/shop.py", line 29 in pause
 *       File "/usr/lib/python3.14/threading.py", line 982 in run
 *
 * Threads have names from Python 3.14 on. A dump of one thread is headed "Stack". The dumps lie
 * among the program's messages, whose tracebacks differ by a comma: "line 29, in pause". Characters
 * beyond ASCII are escaped, but a backslash is not. "..." follows the hundredth frame or thread.
 */
#include "base/number.h"
#include "base/utf8.h"
#include "formats/format.h"
#include "shapes/stacks/stack.h"

#define TITLE_END " (most recent call first):"
#define FRAME_START "File \""
#define FRAME_LINE "\", line "

struct dump {
    struct reader *reader;
    struct stack stack;
    uint32_t samples, thread;
    bool is_open, is_current;
    bool is_interrupted; /* by a line that is no frame */
    uint64_t line;
    struct object metadata;
};

static struct text unescape(struct buffer *out, struct text text)
{
    bool is_windows_path = text_contains(text, ":\\");
    for (size_t i = 0; i < text.size; i++) {
        char letter = text_first(text_after(text, i + 1));
        size_t size = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
        struct text digits = text_head(text_after(text, i + 2), size);
        uint64_t character;
        if (text.at[i] == '\\' && !is_windows_path && digits.size == size &&
            number_parse_hex(digits, &character) && character >= 0x80 && character <= 0x10ffff) {
            utf8_add(out, (uint32_t)character);
            i += size + 1;
        } else {
            buffer_add_byte(out, text.at[i]);
        }
    }
    return buffer_text(out);
}

/* `line` starts at the file's name. The line's number may be "???". */
static uint32_t parse_frame(struct stack *stack, struct text line)
{
    size_t file_end = text_find_last(line, FRAME_LINE);
    struct text rest = text_after(text_after(line, file_end), strlen(FRAME_LINE));
    struct text number = text_take_word(&rest);
    struct frame_texts frame = {.kind = FRAME_INTERPRETED};
    if (!(number_parse_integer(number, &frame.line) || text_is(number, "???")) ||
        !text_drop_prefix(&rest, " in "))
        return NO_ID;
    struct buffer name = {0};
    struct buffer file = {0};
    frame.name = unescape(&name, rest);
    frame.file = unescape(&file, text_head(line, file_end));
    uint32_t id = profile_frame(stack->reader->profile, &frame);
    buffer_release(&name);
    buffer_release(&file);
    return id;
}

static void close_thread(struct dump *dump)
{
    struct reader *reader = dump->reader;
    uint32_t node = stack_take_node(&dump->stack, ROOT_NODE);
    if (node != ROOT_NODE) {
        if (dump->is_current)
            object_add_flag(&dump->metadata, "current", true);
        uint32_t cell =
            reader_cell(reader, node, dump->thread, object_finish(&dump->metadata), dump->line);
        profile_add(reader->profile, cell, dump->samples, 1, NO_TIME);
    }
    dump->is_open = false;
}

/* Gives "0x00007f500e4ba6c0 [packer]", or nothing for "Stack". A log may put words before it. */
static bool parse_title(struct text line, struct text *thread)
{
    if (!text_drop_suffix(&line, TITLE_END))
        return false;
    *thread = text_after(text_after(line, text_find(line, "hread 0x")), strlen("hread "));
    return thread->size || text_ends(line, "Stack");
}

static void open_thread(struct dump *dump, struct text line, struct text thread)
{
    close_thread(dump);
    struct text id = text_take_word(&thread);
    struct text name = text_trim(thread);
    uint64_t tid;
    if (!text_drop_prefix(&name, "[") || !text_drop_suffix(&name, "]"))
        name = id;
    dump->thread = NO_THREAD;
    if (number_parse_hex(id, &tid))
        dump->thread = profile_thread(dump->reader->profile, UNKNOWN_PID,
                                      (int64_t)(tid & INT64_MAX), name, TEXT(""));
    dump->is_open = true;
    dump->is_interrupted = false;
    dump->is_current = text_contains(line, "Current thread 0x");
    dump->line = dump->reader->input->line;
}

static void read_frame(struct dump *dump, struct text line)
{
    bool is_interrupted = dump->is_interrupted;
    dump->is_interrupted = !stack_add_line(&dump->stack, line);
    if (dump->is_interrupted)
        return;
    if (!dump->is_open) {
        reader_lose(dump->reader, "skipped frames that have no thread's title above them");
        stack_clear(&dump->stack);
    } else if (is_interrupted) {
        reader_warn(dump->reader, "other text stands within this stack, which may lack a frame");
    }
}

static void read_line(struct dump *dump, struct text line)
{
    struct reader *reader = dump->reader;
    struct text thread;
    struct text content = text_trim_start(line);
    struct text frame = text_after(line, text_find(line, FRAME_START));
    if (text_drop_prefix(&frame, FRAME_START)) {
        read_frame(dump, frame);
    } else if (parse_title(line, &thread)) {
        open_thread(dump, line, thread);
    } else if (text_ends(line, "C stack trace" TITLE_END)) {
        close_thread(dump);
        reader_warn(reader, "the C stack is left out; Python's frames are shown");
    } else if (text_drop_prefix(&content, "Fatal Python error: ") ||
               text_drop_prefix(&content, "Windows fatal exception: ")) {
        profile_add_fact(reader->profile, TEXT("fatal error"), content);
    } else if (dump->is_open && text_is(content, "Garbage-collecting")) {
        stack_add_frame(&dump->stack,
                        profile_named_frame(reader->profile, TEXT("(garbage collector)")));
    } else if (dump->is_open && text_is(content, "...")) {
        reader_lose(reader, "faulthandler stops after 100 frames of a thread, and 100 threads");
    } else {
        dump->is_interrupted |= content.size > 0;
    }
}

static int read_faulthandler(struct reader *reader)
{
    struct dump dump = {.reader = reader,
                        .stack = {.reader = reader, .parse = parse_frame},
                        .samples = profile_samples_metric(reader->profile, TEXT("samples"))};
    for (struct text line; input_line(reader->input, &line);)
        read_line(&dump, text_trim_end(line));
    close_thread(&dump);
    stack_release(&dump.stack);
    object_release(&dump.metadata);
    return 0;
}

static enum bid bid_faulthandler(const struct probe *probe)
{
    for (struct text rest = text_contains(probe->lines, TITLE_END) ? probe->lines : TEXT("");
         rest.size;) {
        struct text thread;
        if (parse_title(text_trim_end(text_take_line(&rest)), &thread))
            return BID_STRONG;
    }
    return BID_NONE;
}

const struct format faulthandler_format = {
    .name = "faulthandler",
    .summary = "Python's faulthandler: the stacks at a crash, a signal or a timeout",
    .bid = bid_faulthandler,
    .ends_every_line = true,
    .read = read_faulthandler,
};
