/*
 * MOJO is "MOJ", a version, and events: see src/mojo.h in Austin. An event is a byte for its type,
 * numbers, and strings that end in NUL. A number is like LEB128, but bit 6 of its first byte is the
 * sign. A sample is a STACK, its frames from the root, and its weights.
 *
 * Keys of frames and strings belong to the process of the last STACK, and may be defined again.
 * Version 2 adds columns, 3 the interpreter's id, and 4 repeated stacks and asyncio's tasks.
 */
#include "formats/austin/mojo.h"

#include "base/number.h"
#include "formats/austin/recording.h"
#include "parse/cursor.h"
#include "shapes/python.h"

#define NEWEST_VERSION 4
#define UNKNOWN_STRING 1
#define STEP_BYTES ((size_t)64 << 10)

enum mojo_type {
    MOJO_METADATA = 1,
    MOJO_STACK,
    MOJO_FRAME,
    MOJO_FRAME_INVALID,
    MOJO_FRAME_REF,
    MOJO_FRAME_KERNEL,
    MOJO_GC,
    MOJO_IDLE,
    MOJO_TIME,
    MOJO_MEMORY,
    MOJO_STRING,
    MOJO_STRING_REF,
    MOJO_STACK_REPEAT,
    MOJO_TASK_STACK,
    MOJO_TASK_WAITER,
    MOJO_TYPE_COUNT,
};

enum frame_field {
    FRAME_KEY,
    FRAME_FILE,
    FRAME_NAME,
    FRAME_LINE,
    FRAME_END_LINE,
    FRAME_COLUMN
};

struct mojo_event {
    uint8_t type;
    int64_t numbers[7];
    struct text strings[2];
};

struct mojo_frame {
    uint32_t frame;
    bool is_python;
};

struct mojo {
    struct recording *recording;
    struct reader *reader;
    int64_t version, pid, first_pid; /* pids are 0 before the first sample */
    struct pool keys, texts;
    ARRAY(uint32_t) strings;         /* by key: in `texts` */
    ARRAY(struct mojo_frame) frames; /* by key */
    ARRAY(uint32_t) python_nodes;    /* by a thread's key: its last stack, less C code on top */
    ARRAY(struct mojo_frame) stack;
    struct austin_sample sample;
    uint32_t thread_key;
    bool is_in_sample, is_in_task;
};

static int64_t take_number(struct cursor *cursor)
{
    uint8_t first = cursor_u8(cursor);
    uint64_t value = (first & 0x3fU) | (first & 0x80 ? cursor_varint(cursor) << 6 : 0);
    return (int64_t)(first & 0x40 ? 0 - value : value);
}

static struct mojo_event take_event(struct cursor *cursor, int64_t version)
{
    static const struct {
        uint8_t numbers, strings;
    } layouts[MOJO_TYPE_COUNT] = {
        [MOJO_METADATA] = {0, 2},   [MOJO_STACK] = {2, 1},        [MOJO_FRAME] = {7, 0},
        [MOJO_FRAME_REF] = {1, 0},  [MOJO_FRAME_KERNEL] = {0, 1}, [MOJO_TIME] = {1, 0},
        [MOJO_MEMORY] = {1, 0},     [MOJO_STRING] = {1, 1},       [MOJO_STRING_REF] = {1, 0},
        [MOJO_TASK_STACK] = {2, 0}, [MOJO_TASK_WAITER] = {2, 0},
    };
    struct mojo_event event = {.type = cursor_u8(cursor)};
    if (event.type >= MOJO_TYPE_COUNT)
        return event;
    size_t count = layouts[event.type].numbers;
    if (event.type == MOJO_STACK && version < 3)
        count = 1;
    if (event.type == MOJO_FRAME && version < 2)
        count = FRAME_END_LINE;
    for (size_t i = 0; i < count; i++)
        event.numbers[i] = take_number(cursor);
    for (size_t i = 0; i < layouts[event.type].strings; i++)
        event.strings[i] = cursor_string(cursor);
    return event;
}

/* A small number for a key of the process at hand. austinp defines some before its first sample. */
static uint32_t key_id(struct mojo *mojo, int64_t key)
{
    int64_t pair[] = {mojo->pid == mojo->first_pid ? 0 : mojo->pid, key};
    return pool_intern(&mojo->keys, (struct text){(const char *)pair, sizeof pair});
}

static struct text find_string(struct mojo *mojo, int64_t key)
{
    uint32_t id = key_id(mojo, key);
    if (id < mojo->strings.count && mojo->strings.at[id])
        return pool_text(&mojo->texts, mojo->strings.at[id] - 1);
    if (key != UNKNOWN_STRING)
        reader_lose(mojo->reader, "a frame refers to a string that the file does not define");
    return TEXT("<unknown>");
}

static void define_string(struct mojo *mojo, const struct mojo_event *event)
{
    size_t id = key_id(mojo, event->numbers[0]);
    ARRAY_EXTEND(mojo->strings, id + 1);
    mojo->strings.at[id] = pool_intern(&mojo->texts, event->strings[0]) + 1;
}

/* Frames are kept plus one, so that 0 is a key that is not defined. */
static void define_frame(struct mojo *mojo, const int64_t *fields)
{
    struct frame_texts frame = {.line = fields[FRAME_LINE], .column = fields[FRAME_COLUMN]};
    frame.file = find_string(mojo, fields[FRAME_FILE]);
    frame.name = find_string(mojo, fields[FRAME_NAME]);
    size_t id = key_id(mojo, fields[FRAME_KEY]);
    ARRAY_EXTEND(mojo->frames, id + 1);
    mojo->frames.at[id] = (struct mojo_frame){python_frame(mojo->reader, frame) + 1,
                                              !python_is_native(frame.file, frame.line)};
}

static void push_frame(struct mojo *mojo, uint32_t frame, bool is_python)
{
    if (!mojo->is_in_task && profile_check_depth(mojo->reader->profile, mojo->stack.count + 1))
        ARRAY_PUSH(mojo->stack, (struct mojo_frame){frame, is_python});
}

static void push_defined_frame(struct mojo *mojo, int64_t key)
{
    uint32_t id = key_id(mojo, key);
    if (id < mojo->frames.count && mojo->frames.at[id].frame) {
        push_frame(mojo, mojo->frames.at[id].frame - 1, mojo->frames.at[id].is_python);
        return;
    }
    reader_lose(mojo->reader, "a sample refers to a frame that the file does not define");
    push_frame(mojo, recording_invalid_frame(mojo->recording), false);
}

static void open_sample(struct mojo *mojo, const struct mojo_event *event)
{
    struct text name = event->strings[0];
    uint64_t tid = 0;
    bool has_id = number_parse_hex(name, &tid);
    if (mojo->is_in_sample)
        reader_lose(mojo->reader, "skipped a sample that has no weight");
    mojo->pid = event->numbers[0];
    mojo->first_pid = mojo->first_pid ? mojo->first_pid : mojo->pid;
    mojo->thread_key = key_id(mojo, pool_intern(&mojo->texts, name));
    ARRAY_EXTEND(mojo->python_nodes, (size_t)mojo->thread_key + 1);
    mojo->sample = (struct austin_sample){
        .thread = profile_thread(mojo->reader->profile, mojo->pid,
                                 has_id ? (int64_t)(tid & INT64_MAX) : UNKNOWN_PID,
                                 has_id ? TEXT("") : name, TEXT(""))};
    mojo->stack.count = 0;
    mojo->is_in_sample = true;
    mojo->is_in_task = false;
}

static int close_sample(struct mojo *mojo)
{
    uint32_t *python_node = &mojo->python_nodes.at[mojo->thread_key];
    *python_node = mojo->sample.node;
    for (size_t i = 0; i < mojo->stack.count; i++) {
        mojo->sample.node =
            profile_child(mojo->reader->profile, mojo->sample.node, mojo->stack.at[i].frame);
        if (mojo->stack.at[i].is_python)
            *python_node = mojo->sample.node;
    }
    mojo->is_in_sample = false;
    return recording_add_sample(mojo->recording, mojo->sample);
}

/* A sample ends with its last weight, and a task's stack with a time. */
static int add_weight(struct mojo *mojo, const struct mojo_event *event)
{
    enum austin_mode mode = mojo->recording->mode;
    bool has_memory = mode == AUSTIN_MEMORY || mode == AUSTIN_FULL;
    if (mojo->is_in_task) {
        mojo->is_in_task = false;
        return 0;
    }
    if (!mojo->is_in_sample || (event->type == MOJO_MEMORY && !has_memory))
        return reader_fail(mojo->reader, "this weight belongs to no sample; the file is damaged");
    *(event->type == MOJO_TIME ? &mojo->sample.time_us : &mojo->sample.memory_bytes) =
        event->numbers[0];
    return event->type == MOJO_MEMORY || !has_memory ? close_sample(mojo) : 0;
}

static int apply(struct mojo *mojo, const struct mojo_event *event)
{
    switch (event->type) {
    case MOJO_METADATA:
        return recording_add_setting(mojo->recording, event->strings[0], event->strings[1]);
    case MOJO_TIME:
    case MOJO_MEMORY:
        return add_weight(mojo, event);
    case MOJO_STACK:
        open_sample(mojo, event);
        return 0;
    case MOJO_STRING:
        define_string(mojo, event);
        return 0;
    case MOJO_FRAME:
        define_frame(mojo, event->numbers);
        return 0;
    case MOJO_FRAME_REF:
        push_defined_frame(mojo, event->numbers[0]);
        return 0;
    case MOJO_FRAME_INVALID:
        push_frame(mojo, recording_invalid_frame(mojo->recording), false);
        return 0;
    case MOJO_FRAME_KERNEL:
        push_frame(mojo, recording_kernel_frame(mojo->recording, event->strings[0]), false);
        return 0;
    case MOJO_GC:
        push_frame(mojo, recording_collector_frame(mojo->recording), false);
        return 0;
    case MOJO_IDLE:
        mojo->sample.is_idle = true;
        return 0;
    case MOJO_STACK_REPEAT:
        if (mojo->is_in_sample)
            mojo->sample.node = mojo->python_nodes.at[mojo->thread_key];
        return 0;
    case MOJO_TASK_STACK:
        reader_warn(mojo->reader, "the stacks of asyncio's suspended tasks are left out");
        mojo->is_in_task = true;
        return 0;
    case MOJO_STRING_REF:
    case MOJO_TASK_WAITER:
        return 0;
    default:
        return reader_fail(
            mojo->reader, "there is no event of type %u in MOJO; the file is damaged", event->type);
    }
}

bool mojo_has_magic(struct text head)
{
    return text_drop_prefix(&head, "MOJ") && text_first(head) > 0 && text_first(head) < '\t';
}

int mojo_read(struct reader *reader)
{
    struct recording recording = {.reader = reader};
    struct mojo mojo = {.recording = &recording, .reader = reader};
    struct input *input = reader->input;
    struct text header = {0};
    input_take(input, strlen("MOJ") + 1, &header);
    mojo.version = (uint8_t)text_last(header);
    reader_check_version(reader, "MOJO", mojo.version, NEWEST_VERSION);
    int status = 0;
    struct text rest = input_peek(input, STEP_BYTES);
    while (rest.size && !status && !reader->profile->fault.failed) {
        struct cursor cursor = cursor_over(rest);
        struct mojo_event event = take_event(&cursor, mojo.version);
        if (!cursor.failed) {
            status = apply(&mojo, &event);
            input_consume(input, rest.size - cursor.rest.size);
            rest = cursor.rest.size ? cursor.rest : input_peek(input, STEP_BYTES);
            continue;
        }
        size_t known = rest.size;
        rest = input_peek(input, known + MAX(known, STEP_BYTES));
        if (rest.size <= known)
            break;
    }
    recording_finish(&recording, rest.size || mojo.is_in_sample);
    pool_release(&mojo.keys);
    pool_release(&mojo.texts);
    ARRAY_RELEASE(mojo.strings);
    ARRAY_RELEASE(mojo.frames);
    ARRAY_RELEASE(mojo.python_nodes);
    ARRAY_RELEASE(mojo.stack);
    return status;
}
