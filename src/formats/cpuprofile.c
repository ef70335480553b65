/*
 * V8's CPU profile, from `node --cpu-prof`, Deno and DevTools: the type Profiler.Profile in
 * https://chromedevtools.github.io/devtools-protocol/
 *
 *     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
 *               {"id":2,"callFrame":{"functionName":"f","url":"a.js","lineNumber":0}}],
 *      "startTime":1000,"endTime":3200,"samples":[2,2],"timeDeltas":[90,1060]}
 *
 * Before Chrome 54 the nodes were nested under "head", samples had absolute "timestamps", and
 * startTime and endTime were seconds, not microseconds. A delta may be negative. hitCount often
 * disagrees with the samples, so it is used only where there are none.
 */
#include "base/number.h"
#include "base/time_units.h"
#include "formats/format.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/v8_lines.h"

struct cpuprofile {
    struct v8_nodes nodes;
    struct samples samples; /* until the end, each `weight` is the id of a node */
    size_t id_count, time_count;
    int64_t elapsed_ns;
    struct buffer start, end; /* as written, since their unit may come later */
    bool is_nested, has_deltas;
};

static int take_node(void *state, const struct json *node)
{
    v8_nodes_add(&((struct cpuprofile *)state)->nodes, node);
    return 0;
}

static int take_head_token(void *state, const struct json *token)
{
    struct cpuprofile *file = state;
    file->is_nested = true;
    v8_nodes_add_token(&file->nodes, token);
    return 0;
}

static int take_sample(void *state, const struct json *id)
{
    struct cpuprofile *file = state;
    ARRAY_EXTEND(file->samples, file->id_count + 1);
    file->samples.at[file->id_count++].weight = json_integer(id, -1);
    return held_check(file->nodes.reader, HELD_BYTES(file->samples), "samples");
}

static int take_timestamp(void *state, const struct json *microseconds)
{
    struct cpuprofile *file = state;
    ARRAY_EXTEND(file->samples, file->time_count + 1);
    if (!json_decimal(microseconds, MICROSECOND_DECIMALS,
                      &file->samples.at[file->time_count++].time_ns))
        return reader_fail(file->nodes.reader, "a sample's time is no number of microseconds");
    return held_check(file->nodes.reader, HELD_BYTES(file->samples), "samples");
}

static int take_delta(void *state, const struct json *microseconds)
{
    struct cpuprofile *file = state;
    if (take_timestamp(state, microseconds) != 0)
        return -1;
    int64_t *time_ns = &file->samples.at[file->time_count - 1].time_ns;
    *time_ns = file->elapsed_ns = number_add_clamped(file->elapsed_ns, *time_ns);
    file->has_deltas = true;
    return 0;
}

static int take_bound(void *state, const struct json *time)
{
    struct cpuprofile *file = state;
    buffer_set(text_is(time->key, "startTime") ? &file->start : &file->end, time->text);
    return 0;
}

static int64_t bound_ns(const struct cpuprofile *file, const struct buffer *written)
{
    int64_t time_ns;
    return number_parse_decimal(buffer_text(written),
                                file->is_nested ? SECOND_DECIMALS : MICROSECOND_DECIMALS, &time_ns)
               ? time_ns
               : 0;
}

/* The length of the recording, shared out evenly. */
static int64_t period_ns(const struct cpuprofile *file, int64_t count)
{
    int64_t length =
        number_subtract_clamped(bound_ns(file, &file->end), bound_ns(file, &file->start));
    return length > 0 && count > 0 ? length / count : 0;
}

static void add_untimed(struct cpuprofile *file, uint32_t link, int64_t count, int64_t period)
{
    struct profile *profile = file->nodes.reader->profile;
    uint32_t cell = links_cell(&file->nodes.links, file->nodes.reader, link, NO_THREAD);
    profile_add(profile, cell, profile_samples_metric(profile, TEXT("samples")), count, NO_TIME);
    if (period)
        profile_add(profile, cell, samples_time_metric(profile), count * period, NO_TIME);
}

static void add_hit_counts(struct cpuprofile *file)
{
    int64_t hits = 0;
    v8_lines_share_weights(&file->nodes);
    for (size_t i = 0; i < file->nodes.weights.count; i++)
        hits = number_add_clamped(hits, file->nodes.weights.at[i]);
    int64_t period = period_ns(file, hits);
    if (!hits)
        samples_time_metric(file->nodes.reader->profile);
    for (uint32_t i = 0; i < file->nodes.weights.count; i++)
        if (file->nodes.weights.at[i])
            add_untimed(file, i, file->nodes.weights.at[i], period);
    file->nodes.reader->profile->is_order_lost = true;
}

static void add_samples(struct cpuprofile *file)
{
    struct reader *reader = file->nodes.reader;
    int64_t origin_ns = file->has_deltas ? bound_ns(file, &file->start) : 0;
    int64_t period = period_ns(file, (int64_t)file->id_count);
    if (file->time_count && file->time_count < file->id_count)
        reader_lose(reader, "the last %zu samples have no time, and count only in `samples`",
                    file->id_count - file->time_count);
    for (size_t i = 0; i < file->id_count; i++) {
        struct sample *sample = &file->samples.at[i];
        sample->link = links_find(&file->nodes.links, (uint64_t)sample->weight);
        sample->time_ns =
            i < file->time_count ? number_add_clamped(origin_ns, sample->time_ns) : NO_TIME;
    }
    file->samples.count = file->id_count;
    v8_lines_share_samples(&file->nodes, &file->samples);
    size_t untimed = file->id_count - MIN(file->id_count, file->time_count); /* sorted first */
    for (size_t i = 0; i < untimed; i++)
        add_untimed(file, file->samples.at[i].link, 1, file->time_count ? 0 : period);
    samples_add(reader, &file->nodes.links, NO_THREAD, file->samples.at + untimed,
                file->samples.count - untimed, false);
}

static int read_cpuprofile(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"nodes/[]", .take = take_node},       {"head", .token = take_head_token},
        {"samples/[]", .take = take_sample},   {"timestamps/[]", .take = take_timestamp},
        {"timeDeltas/[]", .take = take_delta}, {"startTime", .take = take_bound},
        {"endTime", .take = take_bound},
    };
    struct cpuprofile file = {.nodes.reader = reader};
    int status = json_read(reader->input, routes, COUNT_OF(routes), &file, 0);
    reader->input = NULL; /* what is told from here on has no one place in the file */
    if (status == 0 && file.id_count)
        add_samples(&file);
    else if (status == 0)
        add_hit_counts(&file);
    v8_nodes_release(&file.nodes);
    ARRAY_RELEASE(file.samples);
    buffer_release(&file.start);
    buffer_release(&file.end);
    return status;
}

const struct format cpuprofile_format = {
    .name = "cpuprofile",
    .summary = "V8 CPU profiles, from Node.js and DevTools",
    .json_marks = (const char *const[]){"nodes/[]/callFrame", "timeDeltas", "head/functionName",
                                        "head/hitCount", "head/callUID", NULL},
    .read = read_cpuprofile,
};
