/*
 * Austin's samples of Python, as text from version 3 on, or in its binary form (see mojo.c). Its
 * README and src/events.h describe the text.
 *
 *     # austin: 3.7.0
 *     # mode: full
 *
 *     P4101;T0:4101;shop.py:<module>:42;shop.py:Cart.run:15;:GC: 10090,0,4096
 *
 * The weight is microseconds or bytes, by the mode; in full mode it is time, idleness and bytes.
 * With one weight such text is also folded stacks, and is read as those unless the user says
 * otherwise. A file's name may hold colons, and so may a C++ function's. With --alt-format, each
 * line's number is a frame of its own: "shop.py:Cart.run;L15".
 */
#include "base/number.h"
#include "formats/austin/mojo.h"
#include "formats/austin/recording.h"
#include "formats/format.h"
#include "parse/position.h"
#include "shapes/python.h"

struct lines {
    struct recording recording;
    struct pool texts;
    ARRAY(uint32_t) frames; /* by text, less one */
};

static bool take_own_line(struct text *text, int64_t *line)
{
    size_t start = text_find_last(*text, ";L");
    if (start == NOT_FOUND || !number_parse_integer(text_after(*text, start + 2), line))
        return false;
    text->size = start;
    return true;
}

/* The last colon that has no other beside it, or NOT_FOUND. */
static size_t find_name(struct text text)
{
    for (size_t i = text.size; i-- > 1;) {
        if (text.at[i] == ':' && text.at[i - 1] != ':')
            return i;
        i -= text.at[i] == ':';
        if (!i)
            break;
    }
    return NOT_FOUND;
}

static uint32_t parse_frame(struct recording *recording, struct text text)
{
    struct frame_texts frame = {0};
    if (text_is(text, ":GC:"))
        return recording_collector_frame(recording);
    if (text_is(text, ":INVALID:"))
        return recording_invalid_frame(recording);
    if (!take_own_line(&text, &frame.line))
        position_take_line(&text, &frame.line);
    size_t colon = find_name(text);
    frame.file = text_head(text, colon == NOT_FOUND ? 0 : colon);
    frame.name = text_after(text, colon == NOT_FOUND ? 0 : colon + 1);
    if (text_is(frame.file, "kernel"))
        return recording_kernel_frame(recording, frame.name);
    return python_frame(recording->reader, frame);
}

static uint32_t take_frame(struct lines *lines, struct text *rest)
{
    struct text text = text_take_until(rest, ';');
    struct text after = *rest;
    struct text next = text_take_until(&after, ';');
    if (text_drop_prefix(&next, "L") && text_all(next, is_digit)) {
        text = text_between(text.at, next.at + next.size);
        *rest = after;
    }
    uint32_t id = pool_intern(&lines->texts, text);
    if (id > lines->frames.count)
        ARRAY_PUSH(lines->frames, parse_frame(&lines->recording, text));
    return id ? lines->frames.at[id - 1] : recording_invalid_frame(&lines->recording);
}

static bool parse_weights(struct text weights, enum austin_mode mode, struct austin_sample *sample)
{
    if (mode != AUSTIN_FULL)
        return number_parse_integer(weights, mode == AUSTIN_MEMORY ? &sample->memory_bytes
                                                                   : &sample->time_us);
    struct text time = text_take_until(&weights, ',');
    sample->is_idle = text_is(text_take_until(&weights, ','), "1");
    return number_parse_integer(time, &sample->time_us) &&
           number_parse_integer(weights, &sample->memory_bytes);
}

/* "P4101;T0:4101;". The interpreter's id may be missing, and Windows has hexadecimal. */
static uint32_t take_thread(struct profile *profile, struct text *rest)
{
    struct text process = text_take_until(rest, ';');
    struct text thread = text_take_until(rest, ';');
    int64_t pid;
    uint64_t tid;
    if (!text_drop_prefix(&process, "P") || !number_parse_integer(process, &pid) ||
        !text_drop_prefix(&thread, "T"))
        return NO_ID;
    if (text_contains(thread, ":"))
        text_take_until(&thread, ':');
    if (!number_parse_unsigned(thread, &tid) && !number_parse_hex(thread, &tid))
        return profile_thread(profile, pid, UNKNOWN_PID, thread, TEXT(""));
    return profile_thread(profile, pid, (int64_t)(tid & INT64_MAX), TEXT(""), TEXT(""));
}

static int read_line(struct lines *lines, struct text line)
{
    struct recording *recording = &lines->recording;
    struct reader *reader = recording->reader;
    if (text_drop_prefix(&line, "# ")) {
        struct text key = text_take_until(&line, ':');
        return recording_add_setting(recording, key, text_trim(line));
    }
    struct text rest = line;
    struct austin_sample sample = {.node = ROOT_NODE};
    bool has_weights = parse_weights(text_take_last_word(&rest), recording->mode, &sample);
    rest = text_trim_end(rest);
    sample.thread = has_weights ? take_thread(reader->profile, &rest) : NO_ID;
    if (sample.thread == NO_ID) {
        reader_lose(reader, "skipped \"%.*s\", which is no sample", TEXT_ARGS(line));
        return 0;
    }
    while (rest.size)
        sample.node = profile_child(reader->profile, sample.node, take_frame(lines, &rest));
    return recording_add_sample(recording, sample);
}

static int read_text(struct reader *reader)
{
    struct lines lines = {.recording.reader = reader};
    int status = 0;
    for (struct text line; !status && input_line(reader->input, &line);)
        if (text_trim(line).size)
            status = read_line(&lines, text_trim(line));
    recording_finish(&lines.recording, false);
    pool_release(&lines.texts);
    ARRAY_RELEASE(lines.frames);
    return status;
}

static int read_austin(struct reader *reader)
{
    return mojo_has_magic(input_peek(reader->input, 4))
               ? mojo_read(reader)
               : reader_read_whole_lines(reader, read_text);
}

static enum bid bid_austin(const struct probe *probe)
{
    struct text head = text_head(text_trim_start(probe->head), 256);
    bool is_full_text = text_starts(head, "# austin: ") && text_contains(head, "\n# mode: full");
    return is_full_text || mojo_has_magic(probe->head) ? BID_CERTAIN : BID_NONE;
}

const struct format austin_format = {
    .name = "austin",
    .summary = "Austin's samples of Python, as MOJO or text",
    .bid = bid_austin,
    .read = read_austin,
};
