#include "base/escape.h"
#include "base/number.h"
#include "formats/speedscope/extras.h"
#include "formats/speedscope/speedscope.h"
#include "shapes/stored.h"

struct lane_writer {
    const struct layout *layout;
    const struct metric *metric;
    struct output *output;
    const struct span *spans; /* of the thread at hand */
    size_t span_count;
    bool has_items;       /* the open list has */
    uint32_t block;       /* the stack that is open, or that `stack` spells */
    struct buffer stack;  /* ",0,4,7" */
    ARRAY(uint32_t) path; /* blocks to enter, the outermost last */
};

static void open_list(struct lane_writer *writer, const char *key)
{
    buffer_printf(&writer->output->pending, ",\n\"%s\":[", key);
    writer->has_items = false;
}

static struct buffer *next_item(struct lane_writer *writer)
{
    output_drain(writer->output);
    if (writer->has_items)
        buffer_add_byte(&writer->output->pending, ',');
    writer->has_items = true;
    return &writer->output->pending;
}

static void add_event(struct lane_writer *writer, struct text start, uint32_t block, int64_t at)
{
    struct buffer *out = next_item(writer);
    buffer_add(out, start);
    number_format(out, writer->layout->frame_of_block[block], 0);
    buffer_add(out, TEXT(",\"at\":"));
    number_format(out, at, 0);
    buffer_add_byte(out, '}');
}

static void leave(struct lane_writer *writer, int64_t at)
{
    if (writer->layout->timeline.has_clock)
        add_event(writer, TEXT("\n{\"type\":\"C\",\"frame\":"), writer->block, at);
    else
        while (writer->stack.at[--writer->stack.size] != ',')
            continue;
    writer->block = writer->layout->tree.blocks.at[writer->block].parent;
}

static void enter(struct lane_writer *writer, uint32_t block, int64_t at)
{
    if (writer->layout->timeline.has_clock) {
        add_event(writer, TEXT("\n{\"type\":\"O\",\"frame\":"), block, at);
    } else {
        buffer_add_byte(&writer->stack, ',');
        number_format(&writer->stack, writer->layout->frame_of_block[block], 0);
    }
    writer->block = block;
}

/* Leaves and enters only the frames in which two stacks differ. */
static void move_to(struct lane_writer *writer, uint32_t target, int64_t at)
{
    const struct block *blocks = writer->layout->tree.blocks.at;
    while (target < writer->block || target >= blocks[writer->block].end)
        leave(writer, at);
    for (; target != writer->block; target = blocks[target].parent)
        ARRAY_PUSH(writer->path, target);
    while (writer->path.count)
        enter(writer, writer->path.at[--writer->path.count], at);
}

static void write_events(struct lane_writer *writer)
{
    int64_t end = 0;
    open_list(writer, "events");
    for (size_t i = 0; i < writer->span_count && !writer->output->fault; i++) {
        const struct span *span = &writer->spans[i];
        if (span->start > end)
            move_to(writer, 0, end);
        move_to(writer, layout_block(writer->layout, span->cell), span->start);
        end = span->start + span->weight;
    }
    move_to(writer, 0, end);
    buffer_add_byte(&writer->output->pending, ']');
}

static void write_samples(struct lane_writer *writer)
{
    open_list(writer, "samples");
    for (size_t i = 0; i < writer->span_count && !writer->output->fault; i++) {
        move_to(writer, layout_block(writer->layout, writer->spans[i].cell), 0);
        struct buffer *out = next_item(writer);
        buffer_add(out, TEXT("\n["));
        buffer_add(out, text_after(buffer_text(&writer->stack), 1));
        buffer_add_byte(out, ']');
    }
    buffer_add_byte(&writer->output->pending, ']');
    open_list(writer, "weights");
    for (size_t i = 0; i < writer->span_count; i++)
        number_format(next_item(writer), writer->spans[i].weight, writer->metric->decimals);
    buffer_add_byte(&writer->output->pending, ']');
}

/* Which metadata goes with each stretch of the thread's busy time, or with each run of its samples.
 */
static void write_runs(struct lane_writer *writer)
{
    const uint32_t *metadata_of_cell = writer->layout->metadata_of_cell;
    size_t count = writer->span_count;
    while (count > 0 && !metadata_of_cell[writer->spans[count - 1].cell])
        count--;
    if (!count)
        return;
    open_list(writer, "prof.notes");
    for (size_t i = 0; i < count;) {
        uint32_t metadata = metadata_of_cell[writer->spans[i].cell];
        int64_t length = 0;
        for (; i < count && metadata_of_cell[writer->spans[i].cell] == metadata; i++)
            length += writer->layout->timeline.has_clock ? writer->spans[i].weight : 1;
        number_format(next_item(writer), metadata, 0);
        number_format(next_item(writer), length, 0);
    }
    buffer_add_byte(&writer->output->pending, ']');
}

static const char *shown_unit(const struct metric *metric)
{
    /* As a time, a fraction of a nanosecond would be rounded on the way back in. */
    bool is_whole_time = metric->unit == UNIT_NANOSECONDS && !metric->decimals;
    return unit_name(is_whole_time || metric->unit == UNIT_BYTES ? metric->unit : UNIT_NONE);
}

/* All threads end together, so that speedscope draws them to one scale. */
static int64_t shared_end(const struct layout *layout)
{
    const struct profile *profile = layout->profile;
    return MAX(layout->timeline.end, number_subtract_clamped(profile->end_ns, profile->start_ns));
}

static void add_lane_name(struct buffer *out, const struct writer *writer, const struct lane *lane)
{
    const struct profile *profile = writer->profile;
    struct buffer name = {0};
    if (lane->thread != NO_THREAD || profile->threads.count > 1)
        profile_describe_thread(profile, lane->thread, &name);
    else if (*writer->name)
        buffer_add_string(&name, writer->name);
    else
        buffer_add(&name, profile_text(profile, profile->metrics.at[profile->metric].name));
    escape_json(out, buffer_text(&name));
    buffer_release(&name);
}

static void write_lane(const struct writer *writer, const struct layout *layout,
                       const struct lane *lane)
{
    struct lane_writer lane_writer = {
        .layout = layout,
        .metric = &writer->profile->metrics.at[writer->profile->metric],
        .output = writer->output,
        .spans = lane->count ? layout->timeline.spans.at + lane->first : NULL,
        .span_count = lane->count,
    };
    bool has_clock = layout->timeline.has_clock;
    struct buffer *out = &writer->output->pending;
    buffer_printf(out, "{\"type\":\"%s\",\"name\":", has_clock ? "evented" : "sampled");
    add_lane_name(out, writer, lane);
    buffer_printf(
        out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":", shown_unit(lane_writer.metric));
    number_format(out, has_clock ? shared_end(layout) : lane->total, lane_writer.metric->decimals);
    if (lane->thread != NO_THREAD)
        buffer_printf(out, ",\"prof.thread\":%u", (unsigned)lane->thread);
    write_runs(&lane_writer);
    if (has_clock)
        write_events(&lane_writer);
    else
        write_samples(&lane_writer);
    buffer_add_byte(out, '}');
    buffer_release(&lane_writer.stack);
    ARRAY_RELEASE(lane_writer.path);
}

static void write_frames(struct output *output, const struct layout *layout)
{
    const struct profile *profile = layout->profile;
    struct object item = {0};
    for (size_t i = 0; i < layout->frames.count; i++) {
        struct listed_frame listed = layout->frames.at[i];
        struct frame_texts frame =
            stored_summary(profile, &layout->functions, listed.frame, listed.has_one_line);
        escape_json(object_key(&item, TEXT("name")), frame.name);
        stored_add_frame(&item, &frame, STORED_SPEEDSCOPE);
        buffer_add_string(&output->pending, i ? ",\n" : "\n");
        buffer_add(&output->pending, object_finish(&item));
        output_drain(output);
    }
    object_release(&item);
}

static void write_document(const struct writer *writer, const struct layout *layout)
{
    struct buffer *out = &writer->output->pending;
    buffer_add_string(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
                           "\"exporter\":\"prof@" PACKAGE_VERSION "\",");
    if (*writer->name) {
        buffer_add_string(out, "\"name\":");
        escape_json(out, text_of(writer->name));
        buffer_add_byte(out, ',');
    }
    buffer_add_string(out, "\"activeProfileIndex\":0,\n\"prof\":");
    extras_write(writer->output, layout);
    buffer_add_string(out, ",\n\"shared\":{\"frames\":[");
    write_frames(writer->output, layout);
    buffer_add_string(out, "]},\n\"profiles\":[\n");
    for (size_t i = 0; i < layout->timeline.lanes.count; i++) {
        buffer_add_string(out, i ? ",\n" : "");
        write_lane(writer, layout, &layout->timeline.lanes.at[i]);
    }
    if (!layout->timeline.lanes.count) /* speedscope cannot open a file without a profile */
        write_lane(writer, layout, &(struct lane){.thread = NO_THREAD});
    buffer_add_string(out, "]}\n");
}

int speedscope_write(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == profile->metric && profile->moments.at[i].weight < 0)
            return error_set(writer->error,
                             "'%s' has negative weights, which speedscope cannot show; "
                             "--to pprof, folded and svg keep them",
                             profile_text(profile, profile->metrics.at[profile->metric].name).at);
    struct layout layout;
    layout_init(&layout, profile);
    write_document(writer, &layout);
    layout_release(&layout);
    return 0;
}
