#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/metadata.h"
#include "parse/json_stream.h"
#include "shapes/stored.h"

/* A metric that goes beside the chosen one, or NO_ID. */
static uint32_t beside(const struct profile *profile, uint32_t metric)
{
    return metric == profile->metric ? NO_ID : metric;
}

static uint32_t samples_beside(const struct profile *profile)
{
    return beside(profile, profile->metrics.at[profile->metric].samples);
}

static bool is_worth_a_line(const struct metadata_writer *state, uint32_t block)
{
    return state->weights[block] || state->old_weights[block] || state->calls[block] ||
           state->entries.first[block] != state->entries.first[block + 1] ||
           state->entries.left_out[block];
}

static void link_lines(struct metadata_writer *state, const struct tree *by_name)
{
    size_t count = state->tree.blocks.count;
    uint32_t *named_blocks = memory_new(count, sizeof *named_blocks);
    for (size_t node = 1; node < state->profile->nodes.count; node++)
        if (state->tree.block_of_node[node] != NO_ID)
            named_blocks[state->tree.block_of_node[node]] = by_name->block_of_node[node];
    state->first_line = memory_new(by_name->blocks.count, sizeof(uint32_t));
    state->next_line = memory_new(count, sizeof(uint32_t));
    for (uint32_t block = (uint32_t)count - 1; block > 0; block--) {
        if (is_worth_a_line(state, block)) {
            state->next_line[block] = state->first_line[named_blocks[block]];
            state->first_line[named_blocks[block]] = block;
        }
    }
    free(named_blocks);
}

void metadata_writer_init(struct metadata_writer *state, const struct profile *profile,
                          const struct tree *by_name)
{
    *state = (struct metadata_writer){.profile = profile};
    const struct tree *tree = &state->tree;
    ranking_init(&state->ranking, profile);
    tree_init(&state->tree, profile, &state->ranking, state->ranking.rank);
    entries_init(&state->entries, profile, tree);
    state->weights = tree_self_weights(tree, profile, profile->metric);
    state->old_weights = tree_self_weights(tree, profile, profile->baseline);
    state->calls =
        tree_self_weights(tree, profile, beside(profile, profile_find_role(profile, ROLE_CALLS)));
    state->samples = tree_self_weights(tree, profile, samples_beside(profile));
    state->has_one_line = tree_find_single_lines(tree, profile);
    link_lines(state, by_name);
}

void metadata_writer_release(struct metadata_writer *state)
{
    ranking_release(&state->ranking);
    tree_release(&state->tree);
    entries_release(&state->entries);
    void *arrays[] = {state->first_line, state->next_line, state->weights,     state->old_weights,
                      state->calls,      state->samples,   state->has_one_line};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    object_release(&state->metadata);
    object_release(&state->inner);
    json_document_release(&state->document);
    ARRAY_RELEASE(state->path);
}

void metadata_describe(struct object *header, const struct profile *profile)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct text name = profile_text(profile, metric->name);
    if (profile->baseline == NO_ID && !text_is(name, FOLDED_METRIC))
        object_add_text(header, "metric", name);
    if (metric->unit != UNIT_NONE)
        object_add_text(header, "unit", text_of(unit_name(metric->unit)));
    if (profile->baseline == NO_ID)
        stored_add_lone_meaning(header, profile, samples_beside(profile) != NO_ID);
    if (profile->facts.count)
        profile_format_facts(profile, object_key(header, TEXT("info")));
}

/* Whether there is more to say of a frame than its name does. */
static bool has_details(const struct profile *profile, uint32_t id)
{
    const struct frame *frame = &profile->frames.at[id];
    const struct function *function = profile_function_of(profile, id);
    return profile_line_file(profile, id) || frame->module || frame->line || function->line ||
           (function->traits & FUNCTION_IS_GROUP) ||
           frame->kind != frame_kind_of_suffix(profile_text(profile, function->name));
}

static void add_frames(struct metadata_writer *state, uint32_t block)
{
    const struct block *blocks = state->tree.blocks.at;
    bool is_worth_it = false;
    state->path.count = 0;
    for (; block; block = blocks[block].parent) {
        ARRAY_PUSH(state->path, block);
        is_worth_it |= has_details(state->profile, blocks[block].frame);
    }
    if (!is_worth_it)
        return;
    struct buffer *out = object_key(&state->metadata, TEXT("prof.frames"));
    for (size_t i = state->path.count; i-- > 0;) {
        block = state->path.at[i];
        struct frame_texts frame = stored_summary(state->profile, &state->ranking,
                                                  blocks[block].frame, state->has_one_line[block]);
        stored_add_frame(&state->inner, &frame, STORED_PLAIN);
        struct text details = object_finish(&state->inner);
        buffer_add_byte(out, i + 1 == state->path.count ? '[' : ',');
        buffer_add(out, details.size ? details : TEXT("{}"));
    }
    buffer_add_byte(out, ']');
}

static void add_origin(struct metadata_writer *state, struct buffer *out,
                       const struct origin *origin, bool with_weight)
{
    const struct profile *profile = state->profile;
    escape_json(object_key(&state->inner, TEXT("input")), profile_text(profile, origin->input));
    if (origin->position)
        object_add_integer(&state->inner, "at", (int64_t)origin->position);
    if (origin->count != 1)
        object_add_integer(&state->inner, "count", (int64_t)MIN(origin->count, INT64_MAX));
    if (with_weight)
        number_format(object_key(&state->inner, TEXT("weight")), origin->weight,
                      profile->metrics.at[profile->metric].decimals);
    buffer_add(out, object_finish(&state->inner));
}

/* A lone entry's members stand beside prof's own, unless they could be taken for those. */
static bool add_lone_entry(struct metadata_writer *state, const struct entry *entry, int64_t weight)
{
    const struct origin *origin = &state->entries.origins.at[entry->first_origin];
    const struct json *data =
        json_parse(&state->document, profile_text(state->profile, entry->metadata));
    if (entry->origin_count != 1 || !data)
        return false;
    JSON_FOR_EACH (member, data)
        if (text_is(member->key, "calls") || text_starts(member->key, "prof."))
            return false;
    JSON_FOR_EACH (member, data)
        json_format(object_key(&state->metadata, member->key), member);
    add_origin(state, object_key(&state->metadata, TEXT("prof.origin")), origin,
               origin->weight != weight);
    return true;
}

static void add_entries(struct metadata_writer *state, const struct entry *entries, size_t count)
{
    struct buffer *out = object_key(&state->metadata, TEXT("prof.entries"));
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(out, i ? ",{\"data\":" : "[{\"data\":");
        buffer_add(out, profile_text(state->profile, entries[i].metadata));
        for (size_t j = 0; j < entries[i].origin_count; j++) {
            buffer_add_string(out, j ? "," : ",\"origins\":[");
            add_origin(state, out, &state->entries.origins.at[entries[i].first_origin + j], true);
        }
        buffer_add_string(out, "]}");
    }
    buffer_add_byte(out, ']');
}

struct text metadata_of_line(struct metadata_writer *state, uint32_t block)
{
    int64_t weight = state->weights[block];
    size_t first = state->entries.first[block];
    size_t count = state->entries.first[block + 1] - first;
    if (state->calls[block])
        object_add_integer(&state->metadata, "calls", state->calls[block]);
    if (count > 1 || (count && !add_lone_entry(state, &state->entries.list.at[first], weight)))
        add_entries(state, &state->entries.list.at[first], count);
    if (state->entries.left_out[block])
        object_add_integer(&state->metadata, "prof.left_out",
                           (int64_t)MIN(state->entries.left_out[block], INT64_MAX));
    if (state->samples[block])
        object_add_integer(&state->metadata, "prof.samples", state->samples[block]);
    add_frames(state, block);
    return object_finish(&state->metadata);
}
