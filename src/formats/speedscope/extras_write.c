#include "base/number.h"
#include "formats/speedscope/extras.h"
#include "formats/speedscope/speedscope.h"
#include "shapes/stored.h"

struct extras_writer {
    const struct layout *layout;
    const struct profile *profile;
    struct output *output;
    struct object item;
    const char *list; /* the key of the list that is open, or NULL */
};

/* Moves `item` to the end of a list. A list that gets no item is left out. */
static void add_item(struct extras_writer *writer, const char *list)
{
    struct buffer *out = &writer->output->pending;
    if (list == writer->list)
        buffer_add_string(out, ",\n");
    else
        buffer_printf(out, "%s,\n\"%s\":[\n", writer->list ? "]" : "", list);
    writer->list = list;
    struct text item = object_finish(&writer->item);
    buffer_add(out, item.size ? item : TEXT("{}"));
    output_drain(writer->output);
}

static void add_string(struct extras_writer *writer, const char *key, uint32_t string)
{
    object_add_text(&writer->item, key, profile_text(writer->profile, string));
}

/* The chosen metric is first, and the others keep their order. */
static const struct metric *listed_metric(const struct profile *profile, size_t place)
{
    return &profile->metrics.at[place ? place - (place <= profile->metric) : profile->metric];
}

static void write_metrics(struct extras_writer *writer)
{
    for (size_t i = 0; i < writer->profile->metrics.count; i++) {
        const struct metric *metric = listed_metric(writer->profile, i);
        add_string(writer, "name", metric->name);
        object_add_text(&writer->item, "unit", text_of(unit_name(metric->unit)));
        if (metric->decimals)
            object_add_integer(&writer->item, "decimals", metric->decimals);
        add_item(writer, "metrics");
    }
}

static void write_threads(struct extras_writer *writer)
{
    for (size_t i = NO_THREAD + 1; i < writer->profile->threads.count; i++) {
        const struct thread *thread = &writer->profile->threads.at[i];
        if (thread->pid != UNKNOWN_PID)
            object_add_integer(&writer->item, "pid", thread->pid);
        if (thread->tid != UNKNOWN_PID)
            object_add_integer(&writer->item, "tid", thread->tid);
        add_string(writer, "name", thread->name);
        add_string(writer, "process", thread->process);
        add_item(writer, "threads");
    }
}

static void write_pauses(struct extras_writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; writer->layout->timeline.has_clock && i < profile->pauses.count; i++) {
        const struct pause *pause = &profile->pauses.at[i];
        object_add_integer(&writer->item, "thread", pause->thread);
        object_add_integer(&writer->item, "start",
                           number_subtract_clamped(pause->start_ns, profile->start_ns));
        object_add_integer(&writer->item, "end",
                           number_subtract_clamped(pause->end_ns, profile->start_ns));
        add_string(writer, "reason", pause->reason);
        add_item(writer, "pauses");
    }
}

static void write_metadata(struct extras_writer *writer)
{
    for (size_t i = 0; i < writer->layout->metadata.count; i++) {
        const struct cell *cell = &writer->profile->cells.at[writer->layout->metadata.at[i]];
        add_string(writer, "input", cell->origin);
        buffer_add(object_key(&writer->item, TEXT("data")),
                   profile_text(writer->profile, cell->metadata));
        add_item(writer, "notes");
    }
}

/* The place in the list of metrics of the last in which the cell weighs something, or 0. */
static size_t last_other_weight(const struct profile *profile, uint32_t cell)
{
    size_t place = profile->metrics.count - 1;
    while (place > 0 && !metric_weight(listed_metric(profile, place), cell))
        place--;
    return place;
}

/* Says whether there were any. */
static bool write_cells(struct extras_writer *writer)
{
    const struct profile *profile = writer->profile;
    bool has_cells = false;
    for (uint32_t i = 0; i < profile->cells.count; i++) {
        const struct cell *cell = &profile->cells.at[i];
        size_t last = last_other_weight(profile, i);
        /* A profile that weighs nothing needs one cell to be a profile. */
        if (!cell->metadata && !last && (i || writer->layout->timeline.spans.count))
            continue;
        object_add_integer(&writer->item, "stack", layout_block(writer->layout, i));
        if (cell->thread != NO_THREAD)
            object_add_integer(&writer->item, "thread", cell->thread);
        if (cell->metadata)
            object_add_integer(&writer->item, "note", writer->layout->metadata_of_cell[i]);
        if (cell->position)
            object_add_integer(&writer->item, "at", (int64_t)MIN(cell->position, INT64_MAX));
        if (cell->metadata && cell->count != 1)
            object_add_integer(&writer->item, "count", (int64_t)MIN(cell->count, INT64_MAX));
        struct buffer *weights = last ? object_key(&writer->item, TEXT("weights")) : NULL;
        for (size_t place = 1; place <= last; place++) {
            buffer_add_byte(weights, place == 1 ? '[' : ',');
            number_format(weights, metric_weight(listed_metric(profile, place), i), 0);
        }
        if (last)
            buffer_add_byte(weights, ']');
        add_item(writer, "cells");
        has_cells = true;
    }
    return has_cells;
}

static void write_stacks(struct output *output, const struct layout *layout)
{
    struct buffer *out = &output->pending;
    for (size_t block = 1; block < layout->tree.blocks.count; block++) {
        buffer_add_string(out, block == 1 ? ",\n\"stacks\":[" : ",");
        number_format(out, layout->tree.blocks.at[block].parent, 0);
        buffer_add_byte(out, ',');
        number_format(out, layout->frame_of_block[block], 0);
        output_drain(output);
    }
    buffer_add_byte(out, ']');
}

void extras_write(struct output *output, const struct layout *layout)
{
    struct extras_writer writer = {.layout = layout, .profile = layout->profile, .output = output};
    buffer_printf(&output->pending, "{\"version\":%d%s,\"info\":", SPEEDSCOPE_VERSION,
                  layout->profile->is_order_lost ? ",\"sorted\":true" : "");
    profile_format_facts(layout->profile, &output->pending);
    stored_add_meanings(&writer.item, layout->profile);
    struct text member = text_after(object_finish(&writer.item), strlen("{"));
    buffer_add_string(&output->pending, member.size ? "," : "");
    buffer_add(&output->pending, text_head(member, member.size - strlen("}")));
    write_metrics(&writer);
    write_threads(&writer);
    write_pauses(&writer);
    write_metadata(&writer);
    bool has_cells = write_cells(&writer);
    buffer_add_byte(&output->pending, ']');
    if (has_cells)
        write_stacks(output, layout);
    buffer_add_byte(&output->pending, '}');
    object_release(&writer.item);
}
