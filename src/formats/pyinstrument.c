/*
 * pyinstrument's report as JSON (renderers/jsonrenderer.py), and its session files (session.py).
 *
 *     {"root_frame":{"function":"run","file_path":"shop.py","line_no":14,"time":0.021,
 *                    "class_name":"Cart","children":[]}}
 *
 *     {"frame_records":[[["MainThread\u0000<thread>\u00004101",
 *                         "run\u0000shop.py\u000014\u0001cCart\u0001l15"],0.001]]}
 *
 * The report is a tree whose times include the children's, and in which "[self]" is a function's
 * own time. A session has each sample, root first, with the seconds since the one before. Its
 * frames are a name, a file and a first line, and then attributes: c is the class, and l the line
 * that ran.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/date.h"
#include "parse/json_stream.h"
#include "shapes/stacks/stack.h"

#define THREAD_FILE "<thread>"

struct session {
    struct reader *reader;
    struct stack stack;
    uint32_t time, samples;
    int64_t now_ns;
};

/* A function of the report that is still to be added. */
struct branch {
    const struct json *json;
    uint32_t parent, thread;
};

/* A method is named with its class, as pyinstrument shows it. */
static uint32_t make_frame(struct profile *profile, struct frame_texts frame, struct text owner)
{
    struct buffer name = {0};
    buffer_add(&name, owner);
    buffer_add_string(&name, owner.size ? "." : "");
    buffer_add(&name, frame.name);
    frame.name = buffer_text(&name);
    frame.kind = frame.file.size ? FRAME_INTERPRETED : FRAME_UNKNOWN;
    if (text_is(frame.file, "<built-in>"))
        frame.kind = FRAME_NATIVE;
    uint32_t id = profile_frame(profile, &frame);
    buffer_release(&name);
    return id;
}

static struct frame_texts parse_identifier(struct text identifier)
{
    struct frame_texts frame = {0};
    frame.name = text_take_until(&identifier, '\0');
    frame.file = text_take_until(&identifier, '\0');
    if (!number_parse_integer(identifier, &frame.first_line))
        frame.first_line = 0;
    return frame;
}

static uint32_t parse_frame(struct stack *stack, struct text text)
{
    struct frame_texts frame = parse_identifier(text_take_until(&text, '\1'));
    struct text owner = {0};
    while (text.size) {
        struct text attribute = text_take_until(&text, '\1');
        if (text_drop_prefix(&attribute, "c"))
            owner = attribute;
        else if (text_drop_prefix(&attribute, "l") && !number_parse_integer(attribute, &frame.line))
            frame.line = 0;
    }
    return make_frame(stack->reader->profile, frame, owner);
}

/* A thread is written as a function whose line is its id. */
static uint32_t thread_of(struct profile *profile, struct frame_texts frame)
{
    return text_is(frame.file, THREAD_FILE)
               ? profile_thread(profile, UNKNOWN_PID, frame.first_line, frame.name, TEXT(""))
               : NO_ID;
}

static int take_record(void *state, const struct json *record)
{
    struct session *session = state;
    struct profile *profile = session->reader->profile;
    const struct json *frames = json_at(record, 0);
    int64_t weight;
    if (!json_is(frames, JSON_ARRAY) || frames->extent != (size_t)frames->count + 1 ||
        !json_decimal(json_at(record, 1), SECOND_DECIMALS, &weight))
        return reader_fail(session->reader, "a record is not a list of frames and a time");
    uint32_t thread = thread_of(profile, parse_identifier(json_text(json_at(frames, 0))));
    for (size_t i = frames->count; i-- > (thread != NO_ID);)
        stack_add_line(&session->stack, json_text(json_at(frames, i)));
    uint32_t cell = profile_cell(profile, stack_take_node(&session->stack, ROOT_NODE),
                                 thread == NO_ID ? NO_THREAD : thread);
    if (session->samples == NO_ID)
        session->samples = profile_samples_metric(profile, TEXT("samples"));
    profile_add(profile, cell, session->time, weight, session->now_ns);
    profile_add(profile, cell, session->samples, 1, session->now_ns);
    session->now_ns = number_add_clamped(session->now_ns, weight);
    return 0;
}

/* Where a function's own weight goes, and its children hang. */
static struct branch place(struct profile *profile, struct branch branch)
{
    struct frame_texts frame = {.name = json_text(json_get(branch.json, "function")),
                                .file = json_text(json_get(branch.json, "file_path")),
                                .first_line = json_integer(json_get(branch.json, "line_no"), 0)};
    uint32_t thread = thread_of(profile, frame);
    if (thread != NO_ID)
        branch.thread = thread;
    else if (!text_is(frame.name, "[self]") && !text_is(frame.name, "[root]"))
        branch.parent = profile_child(
            profile, branch.parent,
            make_frame(profile, frame, json_text(json_get(branch.json, "class_name"))));
    return branch;
}

static int take_tree(void *state, const struct json *root)
{
    struct session *session = state;
    struct profile *profile = session->reader->profile;
    ARRAY(struct branch) branches = {0};
    int status = 0;
    if (!json_is(root, JSON_NULL))
        ARRAY_PUSH(branches, (struct branch){root, ROOT_NODE, NO_THREAD});
    while (branches.count && !status) {
        struct branch branch = place(profile, branches.at[--branches.count]);
        int64_t self = 0;
        if (!json_decimal(json_get(branch.json, "time"), SECOND_DECIMALS, &self))
            status = reader_fail(session->reader, "a frame has no \"time\"");
        JSON_FOR_EACH (child, json_get(branch.json, "children")) {
            int64_t part;
            if (json_decimal(json_get(child, "time"), SECOND_DECIMALS, &part))
                self = number_subtract_clamped(self, part);
            ARRAY_PUSH(branches, (struct branch){child, branch.parent, branch.thread});
        }
        /* Times are rounded to microseconds, so the children's may add up to a little more. */
        if (self > 0)
            profile_add(profile, profile_cell(profile, branch.parent, branch.thread), session->time,
                        self, NO_TIME);
    }
    profile->is_order_lost = true;
    ARRAY_RELEASE(branches);
    return status;
}

static int take_fact(void *state, const struct json *value)
{
    struct profile *profile = ((struct session *)state)->reader->profile;
    if (text_is(value->key, "start_time"))
        profile_add_fact(profile, TEXT("started"), text_of(date_format(json_integer(value, 0)).at));
    else if (text_is(value->key, "cpu_time"))
        profile_add_fact(profile, TEXT("cpu seconds"), value->text);
    else
        profile_add_fact(profile, TEXT("target"), value->text);
    return 0;
}

static int read_pyinstrument(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"root_frame", .take = take_tree},         {"frame_records/[]", .take = take_record},
        {"target_description", .take = take_fact}, {"program", .take = take_fact},
        {"start_time", .take = take_fact},         {"cpu_time", .take = take_fact},
    };
    struct session session = {
        .reader = reader,
        .stack = {.reader = reader, .parse = parse_frame},
        .time = profile_metric(reader->profile, TEXT("time"), UNIT_NANOSECONDS),
        .samples = NO_ID,
    };
    int status = json_read(reader->input, routes, COUNT_OF(routes), &session, 0);
    profile_mark_sampled(reader->profile, session.time, session.samples);
    stack_release(&session.stack);
    return status;
}

const struct format pyinstrument_format = {
    .name = "pyinstrument",
    .summary = "pyinstrument's sessions, and its reports as JSON",
    .json_marks = (const char *const[]){"root_frame", "frame_records", "start_call_stack", NULL},
    .read = read_pyinstrument,
};
