#include "formats/chrome_trace/recordings.h"

#include "base/number.h"
#include "base/time_units.h"
#include "shapes/v8_lines.h"

static struct v8_recording *find_recording(struct chrome_trace *trace, struct text key)
{
    size_t index = pool_intern(&trace->recording_ids, key) - 1;
    if (index == trace->recordings.count) {
        struct v8_recording added = {.nodes.reader = trace->reader,
                                     .start_ns = NO_TIME,
                                     .track = chrome_thread(trace),
                                     .source = SOURCE_OTHER};
        tracks_hold(&trace->tracks, sizeof added);
        ARRAY_PUSH(trace->recordings, added);
    }
    return &trace->recordings.at[index];
}

/* The item at `*next`, which moves on; or NULL at the end of the list. */
static const struct json *take_item(const struct json *list, const struct json **next)
{
    const struct json *item = *next == json_end(list) ? NULL : *next;
    if (item)
        *next = json_end(item);
    return item;
}

static void read_source(struct v8_recording *recording, const struct json *data)
{
    struct text source = json_text(json_get(data, "source"));
    if (text_is(source, "Internal"))
        recording->source = SOURCE_INTERNAL;
    else if (text_is(source, "Inspector"))
        recording->source = SOURCE_INSPECTOR;
}

static void add_chunk(struct chrome_trace *trace, struct v8_recording *recording,
                      const struct json *data)
{
    const struct json *part = json_get(data, "cpuProfile");
    const struct json *deltas = json_get(data, "timeDeltas");
    deltas = deltas ? deltas : json_get(part, "timeDeltas");
    const struct json *lines =
        trace->reader->profile->keep & KEEP_LINES ? json_get(data, "lines") : NULL;
    read_source(recording, data);
    JSON_FOR_EACH (node, json_get(part, "nodes"))
        v8_nodes_add(&recording->nodes, node);

    struct chunk chunk = {chrome_time(trace, EVENT_TIME), recording->samples.count, 0};
    const struct json *delta = json_first(deltas);
    const struct json *line = json_first(lines);
    JSON_FOR_EACH (id, json_get(part, "samples")) {
        struct sample sample = {.link = v8_nodes_find(&recording->nodes, id)};
        if (!json_decimal(take_item(deltas, &delta), MICROSECOND_DECIMALS, &sample.time_ns))
            reader_lose(trace->reader, "a sample has no time delta, so 0 is assumed");
        sample.weight = json_integer(take_item(lines, &line), 0);
        ARRAY_PUSH(recording->samples, sample);
        chunk.count++;
    }
    tracks_hold(&trace->tracks, chunk.count * sizeof(struct sample));
    ARRAY_PUSH(recording->chunks, chunk);
}

/* Some tools write a startTime of 0, and leave the clock to the event. */
static void start_recording(struct chrome_trace *trace, struct v8_recording *recording,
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
        struct v8_recording *recording = find_recording(trace, buffer_text(&trace->key));
        start_recording(trace, recording, json_get(whole, "startTime"));
        add_chunk(trace, recording, data);
        return true;
    }
    if (!data || !(text_is(name, "Profile") || text_is(name, "ProfileChunk")))
        return false;
    /* Chunks come from the profiler's thread; only the Profile event is on the profiled one. */
    static const enum event_member members[] = {EVENT_PID, EVENT_ID, EVENT_LOCAL_ID};
    struct v8_recording *recording =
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

/* Turns deltas into times and lines into links, and sorts the samples. */
static void resolve_samples(struct v8_recording *recording)
{
    ARRAY_SORT(recording->chunks, by_chunk_time, NULL);
    int64_t now = recording->start_ns;
    for (size_t i = 0; i < recording->chunks.count; i++) {
        struct chunk chunk = recording->chunks.at[i];
        if (now == NO_TIME)
            now = chunk.time_ns == NO_TIME ? 0 : chunk.time_ns;
        for (size_t j = chunk.first; j < chunk.first + chunk.count; j++) {
            struct sample *sample = &recording->samples.at[j];
            now = sample->time_ns = number_add_clamped(now, sample->time_ns);
            sample->link =
                v8_nodes_at_line(&recording->nodes, sample->link, frame_position(sample->weight));
        }
    }
    samples_sort(recording->samples.at, recording->samples.count);
}

static int64_t first_ns(const struct v8_recording *recording)
{
    return recording->samples.at[0].time_ns;
}

static int64_t last_ns(const struct v8_recording *recording)
{
    return ARRAY_LAST(recording->samples).time_ns;
}

static int by_track_and_start(const void *left, const void *right, void *context)
{
    const struct v8_recording *a = (const struct v8_recording *)context + *(const size_t *)left;
    const struct v8_recording *b = (const struct v8_recording *)context + *(const size_t *)right;
    return a->track != b->track ? COMPARE(a->track, b->track) : COMPARE(first_ns(a), first_ns(b));
}

static bool is_preferred(const struct v8_recording *a, const struct v8_recording *b)
{
    if (a->source != b->source)
        return a->source < b->source;
    return number_subtract_clamped(last_ns(a), first_ns(a)) >
           number_subtract_clamped(last_ns(b), first_ns(b));
}

static void add_recording(struct chrome_trace *trace, struct v8_recording *recording)
{
    v8_lines_share_samples(&recording->nodes, &recording->samples);
    samples_add(trace->reader, &recording->nodes.links,
                tracks_thread(&trace->tracks, recording->track), recording->samples.at,
                recording->samples.count, false);
}

/* Tracing and an inspector may both sample one thread. Their sum would count its time twice. */
void chrome_finish_recordings(struct chrome_trace *trace)
{
    ARRAY(size_t) order = {0};
    for (size_t i = 0; i < trace->recordings.count; i++) {
        resolve_samples(&trace->recordings.at[i]);
        if (trace->recordings.at[i].samples.count)
            ARRAY_PUSH(order, i);
    }
    ARRAY_SORT(order, by_track_and_start, trace->recordings.at);
    for (size_t i = 0; i < order.count;) {
        struct v8_recording *kept = &trace->recordings.at[order.at[i]];
        for (i++; i < order.count; i++) {
            struct v8_recording *next = &trace->recordings.at[order.at[i]];
            if (next->track != kept->track || first_ns(next) >= last_ns(kept))
                break;
            reader_warn(trace->reader,
                        "left out a CPU profile, as another sampled its thread at the same time");
            kept = is_preferred(next, kept) ? next : kept;
        }
        add_recording(trace, kept);
    }
    ARRAY_RELEASE(order);
}

void chrome_release_recordings(struct chrome_trace *trace)
{
    for (size_t i = 0; i < trace->recordings.count; i++) {
        v8_nodes_release(&trace->recordings.at[i].nodes);
        ARRAY_RELEASE(trace->recordings.at[i].samples);
        ARRAY_RELEASE(trace->recordings.at[i].chunks);
    }
    ARRAY_RELEASE(trace->recordings);
    pool_release(&trace->recording_ids);
}
