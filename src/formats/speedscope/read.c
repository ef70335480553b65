/* Sends each part of the JSON to where it is gathered. */
#include "formats/speedscope/import.h"
#include "formats/speedscope/speedscope.h"
#include "parse/json_stream.h"
#include "shapes/stored.h"

/* Defines the route's callback `on_NAME`, which hands its value to a part of the import. */
#define FORWARD(name, part)                                                                        \
    static int on_##name(void *state, const struct json *value)                                    \
    {                                                                                              \
        return part##_##name(&((struct import *)state)->part, value);                              \
    }

FORWARD(take_version, extras)
FORWARD(take_metric, extras)
FORWARD(take_meanings, extras)
FORWARD(take_fact, extras)
FORWARD(take_thread, extras)
FORWARD(take_metadata, extras)
FORWARD(take_stack, extras)
FORWARD(take_cell, extras)
FORWARD(take_pause, extras)
FORWARD(take_unit, track)
FORWARD(event_token, track)
FORWARD(sample_token, track)
FORWARD(weight_token, track)
FORWARD(run_token, track)

static struct text keep_text(struct import *import, const struct json *value)
{
    return json_text(value).size ? arena_copy(&import->texts, value->text) : TEXT("");
}

static int take_frame(void *state, const struct json *value)
{
    struct import *import = state;
    struct frame_texts frame = {.name = json_text(json_get(value, "name"))};
    stored_read_frame(&frame, value, STORED_SPEEDSCOPE);
    struct text *texts[] = {&frame.name, &frame.file, &frame.line_file, &frame.module};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = texts[i]->size ? arena_copy(&import->texts, *texts[i]) : TEXT("");
    ARRAY_PUSH(import->frames, frame);
    return 0;
}

static int on_file_member(void *state, const struct json *token)
{
    struct import *import = state;
    if (text_is(token->key, "exporter"))
        import->exporter = keep_text(import, token);
    else if (text_is(token->key, "name"))
        import->name = keep_text(import, token);
    else if (text_is(token->key, "activeProfileIndex"))
        import->active = json_integer(token, 0);
    else
        import->is_sorted = json_is_true(token);
    return 0;
}

static int on_track_member(void *state, const struct json *token)
{
    struct import *import = state;
    if (text_is(token->key, "name"))
        ARRAY_LAST(import->headings).name = keep_text(import, token);
    else if (text_is(token->key, "prof.thread"))
        ARRAY_LAST(import->headings).thread = json_integer(token, 0);
    else if (text_is(token->key, "startValue"))
        buffer_set(&import->track.start_value, token->text);
    else
        buffer_set(&import->track.end_value, token->text);
    return 0;
}

static int open_track(void *state, const struct json *token)
{
    struct import *import = state;
    bool has_threads = import->draft.keep & KEEP_THREADS;
    (void)token;
    track_release(&import->track);
    track_init(&import->track, import->reader, &import->draft,
               has_threads ? (uint32_t)import->headings.count : 0);
    if (!import->extras.has_version) /* there, "none" may stand for a count */
        import->track.assumed_unit = text_of(import->reader->options->unit);
    ARRAY_PUSH(import->headings, (struct track_heading){.metric = NO_ID});
    return 0;
}

static int close_track(void *state)
{
    struct import *import = state;
    int status = track_finish(&import->track);
    ARRAY_LAST(import->headings).metric = import->track.metric;
    ARRAY_LAST(import->headings).has_samples = import->track.samples.count > 0;
    ARRAY_LAST(import->headings).has_events = import->track.has_begun;
    return status;
}

static const struct json_route routes[] = {
    {"exporter", .take = on_file_member},
    {"name", .take = on_file_member},
    {"activeProfileIndex", .take = on_file_member},
    {"shared/frames/[]", .take = take_frame},
    {"profiles/[]", .open = open_track, .close = close_track},
    {"profiles/[]/name", .take = on_track_member},
    {"profiles/[]/startValue", .take = on_track_member},
    {"profiles/[]/endValue", .take = on_track_member},
    {"profiles/[]/unit", .take = on_take_unit},
    {"profiles/[]/events", .token = on_event_token},
    {"profiles/[]/samples", .token = on_sample_token},
    {"profiles/[]/weights", .token = on_weight_token},
    {"profiles/[]/prof.thread", .take = on_track_member},
    {"profiles/[]/prof.notes", .token = on_run_token},
    {"prof/version", .take = on_take_version},
    {"prof/sorted", .take = on_file_member},
    {"prof/meanings", .take = on_take_meanings},
    {"prof/info/*", .take = on_take_fact},
    {"prof/metrics/[]", .take = on_take_metric},
    {"prof/threads/[]", .take = on_take_thread},
    {"prof/pauses/[]", .take = on_take_pause},
    {"prof/notes/[]", .take = on_take_metadata},
    {"prof/cells/[]", .take = on_take_cell},
    {"prof/stacks/[]", .take = on_take_stack},
};

int speedscope_read(struct reader *reader)
{
    struct import import = {.reader = reader, .extras = {.reader = reader}};
    profile_init(&import.draft, reader->profile->keep);
    int status = json_read(reader->input, routes, COUNT_OF(routes), &import, 0);
    if (status == 0)
        status = import_resolve(&import);

    profile_release(&import.draft);
    track_release(&import.track);
    ARRAY_RELEASE(import.headings);
    ARRAY_RELEASE(import.frames);
    extras_release(&import.extras);
    arena_release(&import.texts);
    return status;
}
