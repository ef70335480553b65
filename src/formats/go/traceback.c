/*
 * The goroutines that Go's runtime prints: see runtime/traceback.go.
 *
 *     goroutine 7 [chan receive, 12 minutes]:
 *     main.(*shelf).await(0xc000012345, {0x4b2e10, 0x3})
 *             /src/depot.go:22 +0x19
 *     main.serve(...)                             inlined in the next
 *             /src/depot.go:31
 *     ...11 frames elided...
 *     created by main.main in goroutine 1
 *             /src/depot.go:59 +0x278
 *
 * A frame is a pair of lines, and counts only when its second has come. So the other lines of a
 * log, and a line that was cut, never become frames. The creator is no caller: it is metadata.
 */
#include "formats/go/traceback.h"

#include "base/number.h"
#include "formats/go/header.h"
#include "shapes/native.h"
#include "shapes/stacks/stack.h"
#include "shapes/waiting.h"

struct traceback {
    struct reader *reader;
    uint32_t goroutines, waiting; /* metrics */
    size_t prefix_words;
    struct buffer call; /* the last line, which the next may show to be a frame's first */
    /* Of the goroutine at hand. */
    bool is_open, is_waiting, is_on_semaphore;
    bool has_creator_to_come;
    bool has_blank, has_stray; /* lines since its last frame */
    uint64_t line;
    struct stack stack;
    struct object metadata;
};

static struct text without_prefix(struct text line, size_t words)
{
    for (; words > 0 && line.size; words--)
        text_take_word(&line);
    return text_trim(line);
}

/* "/src/depot.go:22 +0x19 fp=0xc0 sp=0xb0 pc=0x4dc511". Code in C may have only the last word. */
static bool parse_place(struct text line, struct frame_texts *frame)
{
    bool has_address = false;
    for (struct text rest = line, word; (word = text_take_last_word(&rest)).size; line = rest) {
        if (text_drop_prefix(&word, "pc="))
            has_address = number_parse_hex(word, &frame->address);
        else if (!text_starts(word, "+0x") && !text_starts(word, "fp=") &&
                 !text_starts(word, "sp="))
            break;
    }
    line = text_trim(line);
    frame->file = text_head(line, text_find_last(line, ":"));
    if (!line.size)
        return has_address;
    /* A time of day is no place. */
    return !is_digit(text_last(frame->file)) &&
           number_parse_integer(text_after(line, frame->file.size + 1), &frame->line);
}

/* The function of "main.(*shelf).await(0xc0, {0x4b, 0x3})", or the empty text. */
static struct text called_name(struct text line)
{
    size_t open = text_last(line) == ')' ? text_find_last(line, "(") : NOT_FOUND;
    struct text name = text_head(line, open == NOT_FOUND ? 0 : open);
    return is_blank(text_last(name)) ? TEXT("") : name;
}

bool go_is_goroutine_header(struct text line)
{
    struct goroutine_header header;
    return goroutine_header_parse(&header, line);
}

static struct text take_filled_line(struct text *lines, size_t prefix_words)
{
    struct text line = {0};
    while (lines->size && !line.size)
        line = without_prefix(text_take_line(lines), prefix_words);
    return line;
}

bool go_has_traceback(struct text lines)
{
    if (!text_contains(lines, "goroutine "))
        return false;
    for (struct goroutine_header header; lines.size;) {
        if (!goroutine_header_parse(&header, text_take_line(&lines)))
            continue;
        struct text rest = lines;
        struct frame_texts frame = {0};
        struct text call = take_filled_line(&rest, header.prefix_words);
        if (text_starts(call, "non-Go function") || text_ends(call, "; stack unavailable") ||
            (call.size && parse_place(take_filled_line(&rest, header.prefix_words), &frame)))
            return true;
    }
    return false;
}

void go_note_cause(struct profile *profile, struct text line)
{
    static const char *const starts[] = {
        "panic: ", "fatal error: ", "SIGQUIT: ", "SIGABRT: ", "SIGSEGV: "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        profile_add_fact(profile, TEXT("cause"),
                         text_trim(text_after(line, text_find(line, starts[i]))));
}

static void close_goroutine(struct traceback *traceback)
{
    struct reader *reader = traceback->reader;
    if (!traceback->is_open)
        return;
    uint32_t node = stack_take_node(&traceback->stack, ROOT_NODE);
    uint32_t cell =
        reader_cell(reader, node, NO_THREAD, object_finish(&traceback->metadata), traceback->line);
    profile_add(reader->profile, cell, traceback->goroutines, 1, NO_TIME);
    profile_add(reader->profile, cell, traceback->waiting, traceback->is_waiting, NO_TIME);
    traceback->is_open = false;
}

static void open_goroutine(struct traceback *traceback, const struct goroutine_header *header)
{
    traceback->is_open = true;
    traceback->is_waiting = goroutine_is_waiting(header);
    /* The main goroutine has none, and neither has one that C code called into. */
    traceback->has_creator_to_come = header->id > 1 && !header->is_locked;
    traceback->has_blank = traceback->has_stray = false;
    traceback->is_on_semaphore = text_is(header->state, "semacquire");
    traceback->prefix_words = header->prefix_words;
    traceback->line = traceback->reader->input->line;
    if (reader_wants_metadata(traceback->reader))
        goroutine_describe(header, traceback->reader->profile, &traceback->metadata);
}

static void add_frame(struct traceback *traceback, uint32_t frame)
{
    if (traceback->has_stray)
        reader_lose(traceback->reader, "skipped a line that stands among a goroutine's frames");
    traceback->has_blank = traceback->has_stray = false;
    stack_add_frame(&traceback->stack, frame);
}

/* Before Go 1.20, only the frames tell what a semaphore is for. */
static void label_semaphore(struct traceback *traceback, struct text function)
{
    bool is_lock = text_is(function, "sync.runtime_SemacquireMutex");
    if (!is_lock && !text_is(function, "sync.(*WaitGroup).Wait"))
        return;
    waiting_add_label(&traceback->metadata, is_lock ? WAIT_LOCK : WAIT_CONDITION);
    traceback->is_on_semaphore = false;
}

/* Go's protobuf profiles call the one "runtime.gopanic", and leave the other out. */
static void add_go_frame(struct traceback *traceback, struct frame_texts frame)
{
    if (traceback->is_on_semaphore && reader_wants_metadata(traceback->reader))
        label_semaphore(traceback, frame.name);
    if (text_is(frame.name, "panic"))
        frame.name = TEXT("runtime.gopanic");
    if (!text_is(frame.name, "runtime.goexit"))
        add_frame(traceback, profile_frame(traceback->reader->profile, &frame));
}

static void add_c_frame(struct traceback *traceback, struct frame_texts frame, struct text name)
{
    frame.name = name;
    add_frame(traceback, text_starts(name, "non-Go function")
                             ? native_address_frame(traceback->reader, frame.address, frame)
                             : native_frame(traceback->reader, frame));
}

/* False if the last line and this place are no frame. */
static bool read_place(struct traceback *traceback, struct frame_texts frame)
{
    struct text call = buffer_text(&traceback->call);
    frame.name = called_name(call);
    frame.kind = text_ends(call, "(...)") ? FRAME_INLINED : FRAME_NATIVE;
    if (!frame.name.size && !(call.size && frame.address))
        return false;
    if (!traceback->is_open)
        reader_warn(traceback->reader, "left out frames that are no goroutine's, such as those of "
                                       "the runtime's own stack or of an ancestor");
    else if (frame.name.size)
        add_go_frame(traceback, frame);
    else
        add_c_frame(traceback, frame, call);
    return true;
}

/* The lines that stand alone in a stack. */
static bool read_remark(struct traceback *traceback, struct text line)
{
    struct reader *reader = traceback->reader;
    struct frame_texts frame = {.kind = FRAME_NATIVE};
    if (text_drop_prefix(&line, "created by ")) {
        if (reader_wants_metadata(reader))
            object_add_text(&traceback->metadata, "created_by",
                            text_head(line, text_find(line, " in goroutine ")));
        close_goroutine(traceback);
    } else if (text_starts(line, "[originating from goroutine ")) {
        close_goroutine(traceback);
    } else if (text_starts(line, "...") && text_ends(line, " frames elided...")) {
        reader_warn(reader, "Go has left frames out of a deep stack; \"(frames elided)\" stands "
                            "for them");
        add_frame(traceback, profile_named_frame(reader->profile, TEXT("(frames elided)")));
    } else if (text_drop_prefix(&line, "non-Go function at pc=") &&
               number_parse_hex(line, &frame.address)) {
        add_c_frame(traceback, frame, TEXT("non-Go function"));
    } else {
        return text_ends(line, "; stack unavailable");
    }
    return true;
}

/* The last line has turned out to be no frame. After a blank line, that ends the goroutine. */
static void drop_call(struct traceback *traceback)
{
    if (!traceback->call.size)
        return;
    if (traceback->is_open && traceback->has_blank)
        close_goroutine(traceback);
    traceback->has_stray = true;
    traceback->call.size = 0;
}

static void read_line(struct traceback *traceback, struct text line)
{
    struct goroutine_header header;
    if (goroutine_header_parse(&header, line)) {
        drop_call(traceback);
        close_goroutine(traceback);
        open_goroutine(traceback, &header);
        return;
    }
    line = without_prefix(line, traceback->prefix_words);
    struct frame_texts frame = {0};
    if (!line.size) {
        traceback->has_blank |= !traceback->call.size;
    } else if (parse_place(line, &frame) && read_place(traceback, frame)) {
        traceback->call.size = 0;
    } else {
        drop_call(traceback);
        if (!traceback->is_open || !read_remark(traceback, line))
            buffer_set(&traceback->call, line);
    }
}

/* runtime.Stack stops where its buffer is full, so this is common. */
static bool is_cut_short(const struct traceback *traceback)
{
    if (!traceback->is_open || traceback->has_blank || traceback->has_stray)
        return false;
    struct text call = buffer_text(&traceback->call);
    return traceback->has_creator_to_come || !stack_depth(&traceback->stack) ||
           text_contains(call, "(0x") || called_name(call).size;
}

int go_read_traceback(struct reader *reader, struct text header)
{
    struct profile *profile = reader->profile;
    struct traceback traceback = {reader, .stack.reader = reader};
    traceback.goroutines = profile_metric(profile, TEXT("goroutine"), UNIT_COUNT);
    traceback.waiting = waiting_metric(profile, traceback.goroutines);
    profile->metric = traceback.goroutines;
    struct text line = header;
    do
        read_line(&traceback, line);
    while (input_line(reader->input, &line));
    if (is_cut_short(&traceback))
        reader_lose(reader, "the last goroutine is cut short, and may lack its outer frames");
    close_goroutine(&traceback);
    buffer_release(&traceback.call);
    stack_release(&traceback.stack);
    object_release(&traceback.metadata);
    return 0;
}
