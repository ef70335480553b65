/*
 * Writes the chosen metric as complete events, outermost first, for Perfetto's UI and DevTools.
 *
 *     {"prof":{"version":1,"metric":"time","unit":"nanoseconds","clock":true},"traceEvents":[
 *     {"ph":"M","pid":7,"tid":7,"name":"thread_name","cat":"__metadata","args":{"name":"main"}},
 *     {"ph":"X","pid":7,"tid":7,"ts":0,"dur":1.5,"name":"f","cat":"libm.so","args":{"prof.line":3}}]}
 *
 * A slice has one entry of metadata, so a frame's slice is split where its metadata changes.
 * Measured calls that touch stay apart. With a clock, a call that ran several lines stays whole.
 */
#include "formats/chrome_trace/write.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/number.h"
#include "model/timeline.h"
#include "shapes/stored.h"

/* A stretch of one node on one lane. */
struct bar {
    int64_t start, end;
    uint32_t node;     /* the latest, where it has several lines */
    uint32_t metadata; /* NO_ID until its slice or its self time gives some */
    bool has_several_lines;
};

/* What the file calls a thread. Viewers need ids that are present, distinct and 32 bits wide. */
struct thread_ids {
    uint32_t pid, tid;
};

struct trace_writer {
    const struct profile *profile;
    struct output *output;
    int time_decimals;
    bool has_events, has_clock;
    struct thread_ids *addresses; /* by thread; zeros until it is announced */
    struct map processes;         /* from a pid and a name to the pid in the file */
    struct map pids, tids;        /* those that are taken */
    uint32_t last_spare_id;
    struct map starts; /* from a thread, a node and a time to the metadata of the slice there */
    struct map seams;  /* from a thread and a time to the least depth at which two slices touch */
    ARRAY(struct bar) bars;
    ARRAY(size_t) open;
    ARRAY(uint32_t) path;
    struct object args;
};

static struct buffer *start_event(struct trace_writer *writer, const char *phase, uint32_t thread)
{
    struct buffer *out = &writer->output->pending;
    output_drain(writer->output);
    buffer_add_string(out, writer->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    writer->has_events = true;
    buffer_add_string(out, phase);
    buffer_add_string(out, "\",\"pid\":");
    number_format(out, writer->addresses[thread].pid, 0);
    buffer_add_string(out, ",\"tid\":");
    number_format(out, writer->addresses[thread].tid, 0);
    return out;
}

static void add_time(struct trace_writer *writer, const char *key, int64_t time)
{
    buffer_add_string(&writer->output->pending, key);
    number_format(&writer->output->pending, time, writer->time_decimals);
}

/* DevTools needs "cat" and "args" on every event. Uses up `writer->args`. */
static void finish_event(struct trace_writer *writer, struct text name, struct text category)
{
    struct buffer *out = &writer->output->pending;
    buffer_add_string(out, ",\"name\":");
    escape_json(out, name);
    buffer_add_string(out, ",\"cat\":");
    escape_json(out, category);
    buffer_add_string(out, ",\"args\":");
    struct text args = object_finish(&writer->args);
    buffer_add(out, args.size ? args : TEXT("{}"));
    buffer_add_byte(out, '}');
}

static uint32_t claim_id(struct trace_writer *writer, struct map *taken, int64_t wanted)
{
    while (wanted < 1 || wanted > INT32_MAX || map_get(taken, (uint64_t)wanted) != NO_ID)
        wanted = ++writer->last_spare_id;
    map_put(taken, (uint64_t)wanted, 0);
    return (uint32_t)wanted;
}

static void announce_thread(struct trace_writer *writer, uint32_t id)
{
    const struct profile *profile = writer->profile;
    const struct thread *thread = &profile->threads.at[id];
    struct thread_ids *address = &writer->addresses[id];
    if (address->tid)
        return;
    uint32_t *pid =
        map_at(&writer->processes, hash_number((uint64_t)thread->pid) + thread->process);
    bool is_new_process = *pid == NO_ID;
    if (is_new_process)
        *pid = claim_id(writer, &writer->pids, thread->pid);
    *address = (struct thread_ids){*pid, claim_id(writer, &writer->tids, thread->tid)};
    if (is_new_process && thread->process) {
        start_event(writer, "M", id);
        object_add_text(&writer->args, "name", profile_text(profile, thread->process));
        finish_event(writer, TEXT("process_name"), TEXT("__metadata"));
    }
    start_event(writer, "M", id);
    escape_json(object_key(&writer->args, TEXT("name")), profile_text(profile, thread->name));
    if (address->pid != thread->pid)
        object_add_integer(&writer->args, "prof.pid", thread->pid);
    if (address->tid != thread->tid)
        object_add_integer(&writer->args, "prof.tid", thread->tid);
    finish_event(writer, TEXT("thread_name"), TEXT("__metadata"));
}

static void close_bars(struct trace_writer *writer, size_t depth, int64_t end)
{
    for (; writer->open.count > depth; writer->open.count--)
        writer->bars.at[ARRAY_LAST(writer->open)].end = end;
}

static uint64_t key_of(uint32_t thread, uint32_t node, int64_t time)
{
    return hash_number(pair_key(thread, node)) + (uint64_t)time;
}

static void index_slices(struct trace_writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->slices.count; i++) {
        const struct slice *slice = &profile->slices.at[i];
        const struct cell *cell = &profile->cells.at[slice->cell];
        int64_t start = number_subtract_clamped(slice->start_ns, profile->start_ns);
        if (slice->metric == profile->metric && slice->end_ns > slice->start_ns)
            map_put(&writer->starts, key_of(cell->thread, cell->node, start), cell->metadata);
    }
    for (size_t i = 0; i < profile->slices.count; i++) {
        const struct slice *slice = &profile->slices.at[i];
        const struct cell *cell = &profile->cells.at[slice->cell];
        int64_t end = number_subtract_clamped(slice->end_ns, profile->start_ns);
        if (slice->metric != profile->metric ||
            map_get(&writer->starts, key_of(cell->thread, cell->node, end)) == NO_ID)
            continue;
        uint32_t *depth = map_at(&writer->seams, key_of(cell->thread, ROOT_NODE, end));
        *depth = MIN(*depth, profile->nodes.at[cell->node].depth);
    }
}

/* The open bar at a node's depth, if the cell's metadata lets it go on. Otherwise NULL. */
static struct bar *open_bar(struct trace_writer *writer, uint32_t node, const struct cell *cell)
{
    size_t depth = writer->profile->nodes.at[node].depth;
    struct bar *bar =
        depth <= writer->open.count ? &writer->bars.at[writer->open.at[depth - 1]] : NULL;
    bool fits =
        bar && (node != cell->node || bar->metadata == NO_ID || bar->metadata == cell->metadata);
    return fits ? bar : NULL;
}

/* Lets a bar go on as `node`, if that is another line of the same call. */
static bool move_bar(struct trace_writer *writer, struct bar *bar, uint32_t node)
{
    const struct profile *profile = writer->profile;
    const struct frame *was = &profile->frames.at[profile->nodes.at[bar->node].frame];
    const struct frame *is = &profile->frames.at[profile->nodes.at[node].frame];
    if (was->function != is->function || was->module != is->module || was->kind != is->kind)
        return false;
    bar->has_several_lines |= was != is;
    bar->node = node;
    return true;
}

/* Keeps the open bars that the span shares, and opens the rest. */
static void add_span(struct trace_writer *writer, const struct cell *cell, int64_t start)
{
    const struct node *nodes = writer->profile->nodes.at;
    uint32_t seam = map_get(&writer->seams, key_of(cell->thread, ROOT_NODE, start));
    close_bars(writer, seam - 1, start);
    uint32_t node = cell->node;
    for (; node != ROOT_NODE; node = nodes[node].parent) {
        const struct bar *bar = open_bar(writer, node, cell);
        if (bar && bar->node == node)
            break;
        ARRAY_PUSH(writer->path, node);
    }
    for (; writer->has_clock && writer->path.count; writer->path.count--) {
        struct bar *bar = open_bar(writer, ARRAY_LAST(writer->path), cell);
        if (!bar || !move_bar(writer, bar, ARRAY_LAST(writer->path)))
            break;
        node = bar->node;
    }
    close_bars(writer, nodes[node].depth, start);
    while (writer->path.count) {
        ARRAY_PUSH(writer->open, writer->bars.count);
        node = writer->path.at[--writer->path.count];
        uint32_t metadata = map_get(&writer->starts, key_of(cell->thread, node, start));
        ARRAY_PUSH(writer->bars, (struct bar){start, start, node, metadata, false});
    }
    writer->bars.at[ARRAY_LAST(writer->open)].metadata = cell->metadata;
}

static void write_bars(struct trace_writer *writer, uint32_t thread)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < writer->bars.count; i++) {
        const struct bar *bar = &writer->bars.at[i];
        struct frame_texts frame = profile_frame_texts(profile, profile->nodes.at[bar->node].frame);
        if (bar->has_several_lines)
            frame.line = frame.column = 0;
        start_event(writer, "X", thread);
        add_time(writer, ",\"ts\":", bar->start);
        add_time(writer, ",\"dur\":", bar->end - bar->start);
        if (bar->metadata != NO_ID)
            object_add_members(&writer->args, text_trim(profile_text(profile, bar->metadata)));
        stored_add_frame(&writer->args, &frame, STORED_PREFIXED);
        finish_event(writer, frame.name, frame.module);
    }
    writer->bars.count = 0;
}

static void write_lane(struct trace_writer *writer, const struct timeline *timeline,
                       const struct lane *lane)
{
    int64_t now = 0;
    announce_thread(writer, lane->thread);
    for (size_t i = lane->first; i < lane->first + lane->count; i++) {
        const struct span *span = &timeline->spans.at[i];
        int64_t start = timeline->has_clock ? span->start : now;
        if (start != now) {
            close_bars(writer, 0, now);
            write_bars(writer, lane->thread);
        }
        add_span(writer, &writer->profile->cells.at[span->cell], start);
        now = start + span->weight;
    }
    close_bars(writer, 0, now);
    write_bars(writer, lane->thread);
}

static void write_pauses(struct trace_writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->pauses.count; i++) {
        const struct pause *pause = &profile->pauses.at[i];
        int64_t start_ns = MAX(pause->start_ns, profile->start_ns);
        if (pause->end_ns <= start_ns)
            continue;
        announce_thread(writer, pause->thread);
        buffer_add_string(start_event(writer, "i", pause->thread), ",\"s\":\"t\"");
        add_time(writer, ",\"ts\":", number_subtract_clamped(start_ns, profile->start_ns));
        object_add_integer(&writer->args, "nanoseconds",
                           number_subtract_clamped(pause->end_ns, start_ns));
        finish_event(writer, profile_text(profile, pause->reason), TEXT("pause"));
    }
}

static void write_header(struct trace_writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct buffer *out = &writer->output->pending;
    object_add_integer(&writer->args, "version", CHROME_TRACE_VERSION);
    object_add_text(&writer->args, "metric", profile_text(profile, metric->name));
    object_add_text(&writer->args, "unit", text_of(unit_name(metric->unit)));
    if (metric->decimals)
        object_add_integer(&writer->args, "decimals", metric->decimals);
    stored_add_lone_meaning(&writer->args, profile, false);
    if (writer->has_clock)
        buffer_add_string(object_key(&writer->args, TEXT("clock")), "true");
    if (profile->is_order_lost)
        buffer_add_string(object_key(&writer->args, TEXT("sorted")), "true");
    buffer_add_string(out, "{\"prof\":");
    buffer_add(out, object_finish(&writer->args));
    if (profile->facts.count) {
        buffer_add_string(out, ",\"otherData\":");
        profile_format_facts(profile, out);
    }
    buffer_add_string(out, ",\"traceEvents\":[");
}

int chrome_write(struct writer *request)
{
    const struct profile *profile = request->profile;
    const struct metric *metric = &profile->metrics.at[profile->metric];
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == profile->metric && profile->moments.at[i].weight < 0)
            return error_set(request->error,
                             "a trace cannot hold negative weights, which '%s' "
                             "has; use `--to pprof` or `--to folded`",
                             profile_text(profile, metric->name).at);
    struct timeline timeline;
    timeline_init(&timeline, profile, profile->metric);
    timeline.has_clock &= timeline.end < INT64_MAX; /* or its times were clamped */
    struct trace_writer writer = {
        .profile = profile,
        .output = request->output,
        .has_clock = timeline.has_clock,
        .time_decimals = chrome_time_decimals(metric),
        .addresses = memory_new(profile->threads.count, sizeof(struct thread_ids)),
    };
    if (timeline.has_clock)
        index_slices(&writer);
    write_header(&writer);
    for (size_t i = 0; i < timeline.lanes.count; i++)
        write_lane(&writer, &timeline, &timeline.lanes.at[i]);
    if (timeline.has_clock)
        write_pauses(&writer);
    buffer_add_string(&writer.output->pending, "\n]}\n");

    timeline_release(&timeline);
    free(writer.addresses);
    map_release(&writer.processes);
    map_release(&writer.pids);
    map_release(&writer.tids);
    map_release(&writer.starts);
    map_release(&writer.seams);
    ARRAY_RELEASE(writer.bars);
    ARRAY_RELEASE(writer.open);
    ARRAY_RELEASE(writer.path);
    object_release(&writer.args);
    return 0;
}
