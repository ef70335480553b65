#include "base/number.h"
#include "formats/speedscope/extras.h"
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

static uint32_t member_string(struct extras *extras, const struct json *object, const char *key)
{
    return profile_string(extras->reader->profile, json_text(json_get(object, key)));
}

static int refuse(struct extras *extras, const char *fault)
{
    return reader_fail(extras->reader,
                       "the \"prof\" key is damaged: %s; without that key the stacks can be read",
                       fault);
}

int extras_take_version(struct extras *extras, const struct json *value)
{
    int64_t version = json_integer(value, 0);
    if (version > SPEEDSCOPE_VERSION)
        return reader_fail(extras->reader,
                           "the \"prof\" key has version %" PRId64
                           ", and this prof reads up to %d; use a newer prof",
                           version, SPEEDSCOPE_VERSION);
    extras->has_version = true;
    return version < 1 ? refuse(extras, "its version is no positive number") : 0;
}

int extras_take_metric(struct extras *extras, const struct json *value)
{
    struct scaled_unit unit;
    int64_t decimals = json_integer(json_get(value, "decimals"), 0);
    if (!unit_parse(json_text(json_get(value, "unit")), &unit) || unit.factor != 1 ||
        decimals < 0 || decimals > MAX_DECIMALS)
        return refuse(extras, "a metric has a wrong unit or number of decimals");
    struct extra_metric metric = {member_string(extras, value, "name"), unit.base, (int)decimals};
    ARRAY_PUSH(extras->metrics, metric);
    return 0;
}

int extras_take_meanings(struct extras *extras, const struct json *value)
{
    extras->meanings.size = 0;
    json_format(&extras->meanings, value);
    return 0;
}

int extras_take_fact(struct extras *extras, const struct json *value)
{
    profile_add_fact(extras->reader->profile, value->key, json_text(value));
    return 0;
}

int extras_take_thread(struct extras *extras, const struct json *value)
{
    uint32_t thread =
        profile_thread(extras->reader->profile, json_integer(json_get(value, "pid"), UNKNOWN_PID),
                       json_integer(json_get(value, "tid"), UNKNOWN_PID),
                       json_text(json_get(value, "name")), json_text(json_get(value, "process")));
    ARRAY_PUSH(extras->threads, thread);
    return 0;
}

int extras_take_metadata(struct extras *extras, const struct json *value)
{
    const struct json *data = json_get(value, "data");
    if (!json_is(data, JSON_OBJECT))
        return refuse(extras, "some metadata is no object");
    if (!reader_wants_metadata(extras->reader))
        return 0;
    extras->scratch.size = 0;
    json_format(&extras->scratch, data);
    struct extra_metadata metadata = {
        profile_string(extras->reader->profile, buffer_text(&extras->scratch)), 0};
    metadata.input = member_string(extras, value, "input");
    ARRAY_PUSH(extras->metadata, metadata);
    return 0;
}

int extras_take_stack(struct extras *extras, const struct json *value)
{
    ARRAY_PUSH(extras->stacks, json_integer(value, -1));
    return 0;
}

int extras_take_cell(struct extras *extras, const struct json *value)
{
    struct extra_cell cell = {
        .stack = json_integer(json_get(value, "stack"), -1),
        .thread = json_integer(json_get(value, "thread"), 0),
        .metadata = json_integer(json_get(value, "note"), 0),
        .position = json_integer(json_get(value, "at"), 0),
        .count = json_integer(json_get(value, "count"), 1),
        .first_weight = extras->weights.count,
    };
    JSON_FOR_EACH (item, json_get(value, "weights")) {
        int64_t weight;
        if (number_decimals(item->text) != 0 || !json_decimal(item, 0, &weight))
            return refuse(extras, "a cell's weight is no integer");
        ARRAY_PUSH(extras->weights, weight);
        cell.weight_count++;
    }
    ARRAY_PUSH(extras->cells, cell);
    return 0;
}

int extras_take_pause(struct extras *extras, const struct json *value)
{
    struct pause pause = {
        .start_ns = json_integer(json_get(value, "start"), NO_TIME),
        .end_ns = json_integer(json_get(value, "end"), NO_TIME),
        .thread = (uint32_t)json_integer(json_get(value, "thread"), 0),
        .reason = member_string(extras, value, "reason"),
    };
    ARRAY_PUSH(extras->pauses, pause);
    return 0;
}

uint32_t extras_thread(const struct extras *extras, int64_t thread)
{
    bool is_listed = thread > 0 && (uint64_t)thread <= extras->threads.count;
    return is_listed ? extras->threads.at[thread - 1] : NO_THREAD;
}

struct cell extras_cell(const struct extras *extras, uint32_t node, uint32_t thread,
                        int64_t metadata)
{
    struct cell cell = {.node = node, .thread = thread};
    if (metadata > 0 && (uint64_t)metadata <= extras->metadata.count) {
        cell.metadata = extras->metadata.at[metadata - 1].data;
        cell.origin = extras->metadata.at[metadata - 1].input;
    }
    return cell;
}

static int add_metrics(struct extras *extras)
{
    struct profile *profile = extras->reader->profile;
    for (uint32_t i = 0; i < extras->metrics.count; i++) {
        const struct extra_metric *metric = &extras->metrics.at[i];
        if (profile_metric(profile, profile_text(profile, metric->name), metric->unit) != i)
            return refuse(extras, "two metrics have one name");
        profile_refine_metric(profile, i, metric->decimals);
    }
    return extras->metrics.count ? 0 : refuse(extras, "it lists no metric");
}

/* `nodes` is by the file's number of a stack, where 0 is the empty one. */
static int add_stacks(struct extras *extras, uint32_t *nodes, const uint32_t *frames,
                      size_t frame_count)
{
    for (size_t i = 0; i < extras->stacks.count / 2; i++) {
        uint64_t parent = (uint64_t)extras->stacks.at[2 * i];
        uint64_t frame = (uint64_t)extras->stacks.at[2 * i + 1];
        if (parent > i || frame >= frame_count)
            return refuse(extras, "a stack has an unknown parent or frame");
        nodes[i + 1] = profile_child(extras->reader->profile, nodes[parent], frames[frame]);
    }
    return 0;
}

static int add_cells(struct extras *extras, const uint32_t *nodes)
{
    struct profile *profile = extras->reader->profile;
    for (size_t i = 0; i < extras->cells.count; i++) {
        const struct extra_cell *given = &extras->cells.at[i];
        if ((uint64_t)given->stack > extras->stacks.count / 2 ||
            given->weight_count >= extras->metrics.count)
            return refuse(extras, "a cell has an unknown stack or too many weights");
        struct cell cell = extras_cell(extras, nodes[given->stack],
                                       extras_thread(extras, given->thread), given->metadata);
        cell.position = (uint64_t)MAX(given->position, 0);
        cell.count = (uint64_t)MAX(given->count, 0);
        uint32_t id = profile_intern_cell(profile, cell);
        for (uint32_t j = 0; j < given->weight_count; j++)
            profile_add(profile, id, j + 1, extras->weights.at[given->first_weight + j], NO_TIME);
    }
    return 0;
}

int extras_apply(struct extras *extras, const uint32_t *frames, size_t frame_count)
{
    struct profile *profile = extras->reader->profile;
    for (size_t i = 0; i < extras->pauses.count; i++) {
        const struct pause *pause = &extras->pauses.at[i];
        profile_add_pause(profile, extras_thread(extras, pause->thread), pause->start_ns,
                          pause->end_ns, profile_text(profile, pause->reason));
    }
    uint32_t *nodes = memory_new(extras->stacks.count / 2 + 1, sizeof *nodes);
    int status = add_metrics(extras);
    if (status == 0)
        status = add_stacks(extras, nodes, frames, frame_count);
    if (status == 0)
        status = add_cells(extras, nodes);
    free(nodes);
    return status;
}

void extras_release(struct extras *extras)
{
    ARRAY_RELEASE(extras->metrics);
    ARRAY_RELEASE(extras->threads);
    ARRAY_RELEASE(extras->metadata);
    ARRAY_RELEASE(extras->stacks);
    ARRAY_RELEASE(extras->cells);
    ARRAY_RELEASE(extras->weights);
    ARRAY_RELEASE(extras->pauses);
    buffer_release(&extras->meanings);
    buffer_release(&extras->scratch);
}
