#include "formats/speedscope/import.h"

#include "model/carry.h"
#include "parse/json_stream.h"
#include "shapes/dotnet/names.h"
#include "shapes/script.h"
#include "shapes/stored.h"
#include "shapes/stretches.h"

static int check_frames(struct import *import)
{
    for (size_t node = 1; node < import->draft.nodes.count; node++) {
        uint32_t frame = import->draft.nodes.at[node].frame;
        if (frame >= import->frames.count && frame != EMPTY_SAMPLE_FRAME)
            return reader_fail(import->reader, "frame %u is used, but \"shared\" lists %zu frames",
                               (unsigned)frame, import->frames.count);
    }
    return 0;
}

/* Until May 2020 PerfView signed as speedscope, so its threads have to give it away. */
static bool is_from_perfview(const struct import *import)
{
    if (import->extras.has_version)
        return false;
    return text_starts(import->exporter, "Microsoft.Diagnostics.Tracing.TraceEvent") ||
           (text_starts(import->exporter, "speedscope@") && import->headings.count &&
            perfview_is_root_name(import->headings.at[0].name));
}

static void map_perfview_cells(struct import *import, struct copy *copy)
{
    const struct profile *draft = &import->draft;
    struct perfview_names names = {.reader = import->reader};
    uint32_t *labels = memory_new(import->frames.count, sizeof *labels);
    for (size_t i = 0; i < import->frames.count; i++)
        labels[i] = perfview_label(&names, TEXT(""), import->frames.at[i].name);
    struct perfview_place *places = memory_new(draft->nodes.count, sizeof *places);
    places[ROOT_NODE] = PERFVIEW_ROOT;
    for (size_t i = 1; i < draft->nodes.count; i++) {
        const struct node *node = &draft->nodes.at[i];
        places[i] = node->frame == EMPTY_SAMPLE_FRAME
                        ? PERFVIEW_ROOT
                        : perfview_descend(&names, places[node->parent], labels[node->frame]);
    }
    for (size_t i = 0; i < draft->cells.count; i++)
        copy->cells[i] = perfview_cell(&names, places[draft->cells.at[i].node], 0);
    if (names.has_types)
        reader_warn(import->reader,
                    "this looks like a view of allocations, whose bytes PerfView exports as "
                    "milliseconds; save it as .perfView.xml.zip and say --unit bytes");
    free(places);
    free(labels);
    perfview_names_release(&names);
}

/*
 * The format does not say what a line is. py-spy and rbspy give the line that ran. Those that give
 * a column too, and pyinstrument, give the place where the function starts.
 */
static uint32_t intern_foreign_frame(struct import *import, struct frame_texts frame,
                                     struct buffer *name)
{
    bool is_anonymous = !frame.name.size || text_is(frame.name, "(anonymous)");
    if (is_anonymous || frame.column > 0 || text_starts(import->exporter, "pyinstrument")) {
        frame.first_line = frame.line;
        frame.first_column = frame.column;
        frame.line = frame.column = 0;
    }
    name->size = 0;
    if (!is_anonymous && reader_demangle(import->reader, name, frame.name))
        frame.traits |= FUNCTION_HAS_OVERLOADS;
    frame.name = buffer_text(name);
    return script_frame(import->reader->profile, frame);
}

/* The caller frees the array. */
static uint32_t *intern_frames(struct import *import)
{
    uint32_t *frames = memory_new(import->frames.count, sizeof *frames);
    struct buffer name = {0};
    for (size_t i = 0; i < import->frames.count; i++)
        frames[i] = import->extras.has_version
                        ? profile_frame(import->reader->profile, &import->frames.at[i])
                        : intern_foreign_frame(import, import->frames.at[i], &name);
    buffer_release(&name);
    return frames;
}

/* By heading; the caller frees the array. Profiles of one name and unit are still two threads. */
static uint32_t *intern_threads(struct import *import)
{
    struct profile *profile = import->reader->profile;
    uint32_t *threads = memory_new(import->headings.count, sizeof *threads);
    struct map uses = {0};
    struct buffer name = {0};
    for (size_t i = 0; i < import->headings.count; i++) {
        const struct track_heading *heading = &import->headings.at[i];
        if (import->extras.has_version) {
            threads[i] = extras_thread(&import->extras, heading->thread);
            continue;
        }
        uint32_t *count =
            map_at(&uses, pair_key(profile_string(profile, heading->name), heading->metric));
        *count = *count == NO_ID ? 1 : *count + 1;
        buffer_set(&name, heading->name);
        if (*count > 1)
            buffer_printf(&name, " #%u", (unsigned)*count);
        threads[i] =
            profile_thread(profile, UNKNOWN_PID, UNKNOWN_PID, buffer_text(&name), TEXT(""));
    }
    map_release(&uses);
    buffer_release(&name);
    return threads;
}

static void map_cells(struct import *import, struct copy *copy, const uint32_t *frames)
{
    const struct profile *draft = &import->draft;
    for (size_t i = 1; i < draft->nodes.count; i++) {
        const struct node *node = &draft->nodes.at[i];
        copy->nodes[i] =
            node->frame == EMPTY_SAMPLE_FRAME
                ? ROOT_NODE
                : profile_child(copy->target, copy->nodes[node->parent], frames[node->frame]);
    }
    uint32_t *threads = intern_threads(import);
    for (size_t i = 0; i < draft->cells.count; i++) {
        const struct cell *cell = &draft->cells.at[i];
        copy->cells[i] =
            profile_intern_cell(copy->target, extras_cell(&import->extras, copy->nodes[cell->node],
                                                          threads[cell->thread], cell->metadata));
    }
    free(threads);
}

/*
 * In other producers' files, time is sampled if all its profiles are. Other weights are often
 * sums, whose items are no samples. The count stands behind the time alone only
 * if no other unit has samples.
 */
static void mark_sampled_time(struct import *import)
{
    struct profile *draft = &import->draft;
    uint32_t time = NO_ID;
    bool has_other_samples = false;
    for (size_t i = 0; i < import->headings.count; i++) {
        const struct track_heading *heading = &import->headings.at[i];
        enum unit unit = draft->metrics.at[heading->metric].unit;
        if (unit == UNIT_NANOSECONDS && heading->has_events)
            return;
        if (unit == UNIT_NANOSECONDS && heading->has_samples)
            time = heading->metric;
        has_other_samples |= unit != UNIT_NANOSECONDS && heading->has_samples;
    }
    if (time != NO_ID)
        profile_mark_sampled(draft, time,
                             has_other_samples ? NO_ID : profile_find_role(draft, ROLE_SAMPLES));
}

static void read_meanings(struct import *import)
{
    struct json_document document = {0};
    stored_read_meanings(import->reader->profile,
                         json_parse(&document, buffer_text(&import->extras.meanings)));
    json_document_release(&document);
}

static void map_metrics(struct import *import, struct copy *copy)
{
    if (!import->headings.count) {
        if (!copy->target->metrics.count)
            profile_metric(copy->target, TEXT("weight"), UNIT_NONE);
        return;
    }
    size_t active = (uint64_t)import->active < import->headings.count ? (size_t)import->active : 0;
    uint32_t shown = import->headings.at[active].metric;
    if (import->extras.has_version)
        copy->metrics[shown] = 0;
    else
        copy_metrics(copy);
    copy->target->metric = copy->metrics[shown];

    for (size_t i = 0; i < import->headings.count; i++) {
        const struct track_heading *heading = &import->headings.at[i];
        if (heading->metric == shown)
            continue;
        if (import->extras.has_version)
            reader_lose(import->reader, "skipped \"%.*s\", whose unit is not that of the file",
                        TEXT_ARGS(heading->name));
        else if (!import->reader->options->metric)
            reader_warn(
                import->reader, "\"%.*s\" has another unit; --metric %s shows it",
                TEXT_ARGS(heading->name),
                profile_text(copy->source, copy->source->metrics.at[heading->metric].name).at);
    }
}

int import_resolve(struct import *import)
{
    struct profile *profile = import->reader->profile;
    if (check_frames(import) != 0)
        return -1;
    struct copy copy;
    copy_init(&copy, profile, &import->draft);
    int status = 0;
    if (is_from_perfview(import)) {
        map_perfview_cells(import, &copy);
    } else {
        uint32_t *frames = intern_frames(import);
        if (import->extras.has_version)
            status = extras_apply(&import->extras, frames, import->frames.count);
        map_cells(import, &copy, frames);
        free(frames);
    }
    if (status == 0) {
        if (!import->extras.has_version)
            mark_sampled_time(import);
        map_metrics(import, &copy);
        carry_weights(&copy, NULL);
        if (import->extras.has_version) {
            read_meanings(import);
            stretches_split(profile, 0);
        }
    }
    copy_release(&copy);
    profile->is_order_lost = import->is_sorted;
    if (!import->extras.has_version) {
        profile_add_fact(profile, TEXT("name"), import->name);
        profile_add_fact(profile, TEXT("exporter"), import->exporter);
    }
    return status;
}
