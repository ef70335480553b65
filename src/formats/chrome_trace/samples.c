/* A trace's stack samples: those that point into stackFrames, and V8's CPU profiles. */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/chrome_trace/trace.h"
#include "parse/position.h"
#include "symbols/spelling.h"

uint32_t chrome_find_stack_frame(struct chrome_trace *trace, struct text id)
{
    uint32_t link = links_find(&trace->stack_frames, pool_intern(&trace->frame_ids, chrome_id(id)));
    ARRAY_EXTEND(trace->exported, (size_t)link + 1);
    return link;
}

/* Hermes writes "name(url:line:column)". */
static void split_location(struct frame_texts *texts)
{
    size_t open = text_find_byte(texts->name, '(');
    struct text place = text_after(texts->name, open == NOT_FOUND ? open : open + 1);
    int64_t column;
    int64_t line;
    if (text_drop_suffix(&place, ")") && position_take_line(&place, &column) &&
        position_take_line(&place, &line)) {
        texts->name.size = open;
        texts->file = place;
        texts->line = line;
    }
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
    split_location(&texts);
    trace->scratch.size = 0;
    symbol_name_function(&trace->scratch, texts.name, texts.file, MAX(texts.line, 0));
    texts.name = buffer_text(&trace->scratch);
    links_define(&trace->stack_frames, link, profile_frame(profile, &texts), 0);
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
    sample.track = chrome_thread(trace);
    if (!number_parse_decimal(event_text(&trace->event, EVENT_WEIGHT), 0, &sample.weight))
        sample.weight = 1;
    trace->has_weights |= sample.weight != 1;
    tracks_hold(&trace->tracks, sizeof sample);
    ARRAY_PUSH(trace->samples, sample);
    return true;
}

static struct recording *find_recording(struct chrome_trace *trace, struct text key)
{
    size_t index = pool_intern(&trace->recording_ids, key) - 1;
    if (index == trace->recordings.count) {
        struct recording added = {
            .nodes.reader = trace->reader, .start_ns = NO_TIME, .track = chrome_thread(trace)};
        tracks_hold(&trace->tracks, sizeof added);
        ARRAY_PUSH(trace->recordings, added);
    }
    return &trace->recordings.at[index];
}

static void add_chunk(struct chrome_trace *trace, struct recording *recording,
                      const struct json *data)
{
    const struct json *part = json_get(data, "cpuProfile");
    const struct json *deltas = json_get(data, "timeDeltas");
    deltas = deltas ? deltas : json_get(part, "timeDeltas");
    JSON_FOR_EACH (node, json_get(part, "nodes"))
        v8_nodes_add(&recording->nodes, node);

    struct chunk chunk = {chrome_time(trace, EVENT_TIME), recording->samples.count, 0};
    const struct json *delta = json_first(deltas);
    JSON_FOR_EACH (id, json_get(part, "samples")) {
        struct sample sample = {.link = v8_nodes_find(&recording->nodes, id)};
        if (delta == json_end(deltas) ||
            !json_decimal(delta, MICROSECOND_DECIMALS, &sample.time_ns))
            reader_lose(trace->reader, "a sample has no time delta, so 0 is assumed");
        delta = delta == json_end(deltas) ? delta : json_end(delta);
        ARRAY_PUSH(recording->samples, sample);
        chunk.count++;
    }
    tracks_hold(&trace->tracks, chunk.count * sizeof(struct sample));
    ARRAY_PUSH(recording->chunks, chunk);
}

/* Some tools write a startTime of 0, and leave the clock to the event. */
static void start_recording(struct chrome_trace *trace, struct recording *recording,
                            const struct json *start)
{
    recording->track = chrome_thread(trace);
    if (!json_decimal(start, MICROSECOND_DECIMALS, &recording->start_ns) || !recording->start_ns)
        recording->start_ns = chrome_time(trace, EVENT_TIME);
}

bool chrome_add_cpu_profile(struct chrome_trace *trace)
{
    struct text name = event_text(&trace->event, EVENT_NAME);
    const struct json *data = json_get(event_args(&trace->event), "data");
    const struct json *whole = json_get(data, "cpuProfile");
    if (text_is(name, "CpuProfile") && whole) {
        trace->key.size = 0;
        buffer_printf(&trace->key, "%zu", trace->recordings.count);
        struct recording *recording = find_recording(trace, buffer_text(&trace->key));
        start_recording(trace, recording, json_get(whole, "startTime"));
        add_chunk(trace, recording, data);
        return true;
    }
    if (!data || !(text_is(name, "Profile") || text_is(name, "ProfileChunk")))
        return false;
    /* Chunks come from the profiler's thread; only the Profile event is on the profiled one. */
    static const enum event_member members[] = {EVENT_PID, EVENT_ID, EVENT_LOCAL_ID};
    struct recording *recording =
        find_recording(trace, chrome_key(trace, 'P', members, COUNT_OF(members)));
    if (text_is(name, "Profile"))
        start_recording(trace, recording, json_get(data, "startTime"));
    add_chunk(trace, recording, data);
    return true;
}

static int by_chunk_time(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct chunk *)a)->time_ns, ((const struct chunk *)b)->time_ns);
}

static void finish_recording(struct chrome_trace *trace, struct recording *recording)
{
    ARRAY_SORT(recording->chunks, by_chunk_time, NULL);
    int64_t now = recording->start_ns;
    for (size_t i = 0; i < recording->chunks.count; i++) {
        struct chunk chunk = recording->chunks.at[i];
        if (now == NO_TIME)
            now = chunk.time_ns == NO_TIME ? 0 : chunk.time_ns;
        for (size_t j = chunk.first; j < chunk.first + chunk.count; j++)
            now = recording->samples.at[j].time_ns =
                number_add_clamped(now, recording->samples.at[j].time_ns);
    }
    samples_add(trace->reader, &recording->nodes.links,
                tracks_thread(&trace->tracks, recording->track), recording->samples.at,
                recording->samples.count, false);
}

static int by_track(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct sample *)a)->track, ((const struct sample *)b)->track);
}

void chrome_finish_samples(struct chrome_trace *trace)
{
    for (size_t i = 0; i < trace->recordings.count; i++)
        finish_recording(trace, &trace->recordings.at[i]);
    ARRAY_SORT(trace->samples, by_track, NULL);
    for (size_t first = 0, end = 0; first < trace->samples.count; first = end) {
        uint32_t track = trace->samples.at[first].track;
        while (end < trace->samples.count && trace->samples.at[end].track == track)
            end++;
        samples_add(trace->reader, &trace->stack_frames, tracks_thread(&trace->tracks, track),
                    trace->samples.at + first, end - first, trace->has_weights);
    }
}

void chrome_release_samples(struct chrome_trace *trace)
{
    for (size_t i = 0; i < trace->recordings.count; i++) {
        v8_nodes_release(&trace->recordings.at[i].nodes);
        ARRAY_RELEASE(trace->recordings.at[i].samples);
        ARRAY_RELEASE(trace->recordings.at[i].chunks);
    }
    ARRAY_RELEASE(trace->recordings);
    pool_release(&trace->recording_ids);
    pool_release(&trace->frame_ids);
    links_release(&trace->stack_frames);
    ARRAY_RELEASE(trace->exported);
    ARRAY_RELEASE(trace->samples);
}
