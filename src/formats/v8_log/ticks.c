#include "formats/v8_log/ticks.h"

#include "base/number.h"
#include "shapes/native.h"
#include "shapes/sampled.h"
#include "shapes/script.h"

/* The other states' numbers have changed between versions of V8. */
#define COLLECTING_GARBAGE 1

/* What a lone tick stands for: V8's default. */
#define USUAL_INTERVAL_NS 1000000

void v8_ticks_init(struct v8_ticks *ticks, struct reader *reader)
{
    *ticks = (struct v8_ticks){.reader = reader, .time = samples_time_metric(reader->profile)};
    ticks->samples = reader->profile->metrics.at[ticks->time].samples;
}

uint32_t v8_add_code(struct v8_ticks *ticks, struct v8_code code)
{
    code.name = arena_copy(&ticks->texts, code.name);
    code.deoptimization = arena_copy(&ticks->texts, code.deoptimization);
    code.frame = NO_ID;
    ARRAY_PUSH(ticks->codes, code);
    return (uint32_t)ticks->codes.count - 1;
}

static bool starts_path(struct text text)
{
    struct text after_scheme = text_after(text, text_span(text, is_letter));
    return text_first(text) == '/' || text_starts(text, "\\\\") || text_starts(text, "node:") ||
           text_starts(after_scheme, ":/") || text_starts(after_scheme, ":\\");
}

/*
 * The space between a name and its path. Both may hold spaces, and a name may hold a path of its
 * own: "GET /cart /srv/my shop/a.js".
 */
static size_t find_path(struct text text)
{
    if (text_first(text) == ' ')
        return 0;
    for (size_t i = text.size; i-- > 0;)
        if (text.at[i] == ' ' && starts_path(text_after(text, i + 1)))
            return i;
    return text_find_last(text, " ");
}

static uint32_t make_script_frame(struct profile *profile, const struct v8_code *code)
{
    struct frame_texts frame = {.name = code->name,
                                .kind = code->is_interpreted ? FRAME_INTERPRETED : FRAME_JIT};
    bool has_place = script_take_position(&frame.name, &frame.first_line, &frame.first_column);
    size_t space = has_place ? find_path(frame.name) : NOT_FOUND;
    if (space != NOT_FOUND) {
        frame.file = text_after(frame.name, space + 1);
        frame.name = text_head(frame.name, space);
        text_drop_suffix(&frame.name, " native"); /* "sort native array.js" */
    }
    return script_frame(profile, frame);
}

static uint32_t make_frame(struct v8_ticks *ticks, const struct v8_code *code)
{
    if (code->type == V8_SCRIPT)
        return make_script_frame(ticks->reader->profile, code);
    struct buffer *out = &ticks->name;
    struct frame_texts frame = {.name = code->name, .kind = FRAME_NATIVE};
    out->size = 0;
    if (code->type == V8_REGEXP) {
        buffer_add_string(out, "RegExp: ");
        buffer_add(out, code->name);
        frame = (struct frame_texts){.name = buffer_text(out), .kind = FRAME_JIT};
    } else if (code->type == V8_LIBRARY) {
        frame.module = code->name;
        if (text_first(code->name) != '[') /* [vdso] */
            frame.name = TEXT("");
    } else if (!text_drop_prefix(&frame.name, "t ")) { /* nm's type letter stays in on macOS */
        text_drop_prefix(&frame.name, "T ");
    }
    return frame.kind == FRAME_NATIVE ? native_frame(ticks->reader, frame)
                                      : profile_frame(ticks->reader->profile, &frame);
}

static void end_tick(struct v8_ticks *ticks, int64_t span_ns)
{
    profile_add(ticks->reader->profile, ticks->last_cell, ticks->time, span_ns, ticks->last_ns);
    ticks->last_span_ns = span_ns;
}

void v8_add_tick(struct v8_ticks *ticks, int64_t time_ns, int64_t vm_state)
{
    struct profile *profile = ticks->reader->profile;
    if (!ticks->count++) {
        ticks->last_span_ns = USUAL_INTERVAL_NS;
    } else {
        time_ns = MAX(time_ns, ticks->last_ns);
        end_tick(ticks, number_subtract_clamped(time_ns, ticks->last_ns));
    }

    uint32_t node = ROOT_NODE;
    struct text deoptimization = TEXT("");
    while (ticks->stack.count) {
        uint32_t place = ticks->stack.at[--ticks->stack.count];
        if (place >= ticks->codes.count) {
            node = profile_child(profile, node, profile_named_frame(profile, TEXT("[unknown]")));
            continue;
        }
        struct v8_code *code = &ticks->codes.at[place];
        if (code->frame == NO_ID)
            code->frame = make_frame(ticks, code);
        if (code->type == V8_SCRIPT)
            deoptimization = code->deoptimization;
        node = profile_child(profile, node, code->frame);
    }
    if (reader_wants_metadata(ticks->reader)) {
        object_add_text(&ticks->metadata, "state",
                        vm_state == COLLECTING_GARBAGE ? TEXT("GC") : TEXT(""));
        object_add_text(&ticks->metadata, "deoptimized", deoptimization);
    }
    uint64_t line = ticks->reader->input->line;
    ticks->last_cell = reader_cell(ticks->reader, node, NO_THREAD, object_finish(&ticks->metadata),
                                   line ? line : ticks->count);
    ticks->last_ns = time_ns;
    profile_add(profile, ticks->last_cell, ticks->samples, 1, time_ns);
}

void v8_ticks_finish(struct v8_ticks *ticks)
{
    if (ticks->count)
        end_tick(ticks, ticks->last_span_ns);
    ARRAY_RELEASE(ticks->codes);
    ARRAY_RELEASE(ticks->stack);
    arena_release(&ticks->texts);
    buffer_release(&ticks->name);
    object_release(&ticks->metadata);
}
