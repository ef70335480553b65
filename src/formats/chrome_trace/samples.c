#include "formats/chrome_trace/samples.h"

#include "base/number.h"
#include "parse/position.h"
#include "shapes/script.h"

uint32_t chrome_find_stack_frame(struct chrome_trace *trace, struct text id)
{
    uint32_t link = links_find(&trace->stack_frames, pool_intern(&trace->frame_ids, chrome_id(id)));
    ARRAY_EXTEND(trace->exported, (size_t)link + 1);
    return link;
}

/* Hermes writes "name(url:line:column)" where a frame ran, and its declaration beside that. */
static void read_location(struct frame_texts *texts, const struct json *frame)
{
    size_t open = text_find_byte(texts->name, '(');
    struct text place = text_after(texts->name, open == NOT_FOUND ? open : open + 1);
    int64_t line;
    int64_t column;
    if (!text_drop_suffix(&place, ")") || !position_take_line(&place, &column) ||
        !position_take_line(&place, &line))
        return;
    texts->name.size = open;
    texts->file = place;
    texts->line = line;
    texts->column = column;
    /* Without a declaration, only its line can name an anonymous function. */
    texts->first_line = json_integer(json_get(frame, "funcLine"), open ? 0 : line);
    texts->first_column = json_integer(json_get(frame, "funcColumn"), 0);
}

void chrome_add_stack_frame(struct chrome_trace *trace, const struct json *frame)
{
    struct profile *profile = trace->reader->profile;
    uint32_t link = chrome_find_stack_frame(trace, frame->key);
    struct frame_texts texts = {.name = json_text(json_get(frame, "name")),
                                .module = json_text(json_get(frame, "category"))};
    trace->exported.at[link].module = profile_string(profile, texts.module);
    if (trace->is_perfview)
        return;
    read_location(&texts, frame);
    links_define(&trace->stack_frames, link, script_frame(profile, texts), 0);
    struct text parent_id = json_text(json_get(frame, "parent"));
    uint32_t parent = parent_id.size ? chrome_find_stack_frame(trace, parent_id) : NO_ID;
    trace->stack_frames.list.at[link].parent = parent;
}

/* "stack" spells the frames out, root first. Its link has its node from the start. */
static uint32_t link_of_stack(struct chrome_trace *trace, const struct json *stack)
{
    struct profile *profile = trace->reader->profile;
    uint32_t node = ROOT_NODE;
    JSON_FOR_EACH (name, stack)
        node = profile_child(profile, node, profile_named_frame(profile, name->text));
    uint32_t link = links_find(&trace->stack_frames, pair_key(1, node));
    trace->stack_frames.list.at[link].node = node;
    return link;
}

bool chrome_add_sample(struct chrome_trace *trace)
{
    struct text id = event_text(&trace->event, EVENT_STACK_FRAME);
    const struct json *stack = event_stack(&trace->event);
    if (!id.size && !stack)
        return false;
    struct sample sample = {.time_ns = chrome_time(trace, EVENT_TIME)};
    sample.link = id.size ? chrome_find_stack_frame(trace, id) : link_of_stack(trace, stack);
    if (!number_parse_decimal(event_text(&trace->event, EVENT_WEIGHT), 0, &sample.weight))
        sample.weight = 1;
    trace->has_weights |= sample.weight != 1;
    tracks_hold(&trace->tracks, sizeof sample);
    uint32_t track = chrome_thread(trace);
    ARRAY_EXTEND(trace->samples, (size_t)track + 1);
    ARRAY_PUSH(trace->samples.at[track], sample);
    return true;
}

void chrome_finish_samples(struct chrome_trace *trace)
{
    for (uint32_t track = 0; track < trace->samples.count; track++) {
        struct samples samples = trace->samples.at[track];
        if (samples.count)
            samples_add(trace->reader, &trace->stack_frames, tracks_thread(&trace->tracks, track),
                        samples.at, samples.count, trace->has_weights);
    }
}

void chrome_release_samples(struct chrome_trace *trace)
{
    pool_release(&trace->frame_ids);
    links_release(&trace->stack_frames);
    ARRAY_RELEASE(trace->exported);
    for (size_t i = 0; i < trace->samples.count; i++)
        ARRAY_RELEASE(trace->samples.at[i]);
    ARRAY_RELEASE(trace->samples);
}
