#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/metadata.h"
#include "parse/json_stream.h"

/* A metric other than the one on the lines, by block. */
static int64_t *side_weights(const struct profile *profile, const struct tree *tree,
                             const char *name)
{
    uint32_t metric = profile_find_metric(profile, text_of(name));
    return tree_self_weights(tree, profile, metric == profile->metric ? NO_ID : metric);
}

void metadata_writer_init(struct metadata_writer *state, const struct profile *profile,
                          const struct tree *tree)
{
    *state = (struct metadata_writer){
        .profile = profile,
        .tree = tree,
        .calls = side_weights(profile, tree, "calls"),
        .samples = side_weights(profile, tree, "samples"),
    };
    entries_init(&state->entries, profile, tree);
}

void metadata_writer_release(struct metadata_writer *state)
{
    entries_release(&state->entries);
    free(state->calls);
    free(state->samples);
    object_release(&state->metadata);
    object_release(&state->inner);
    json_document_release(&state->document);
    ARRAY_RELEASE(state->path);
}

void metadata_write_header(struct buffer *out, const struct profile *profile)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct text name = profile_text(profile, metric->name);
    struct object header = {0};
    object_add_integer(&header, "version", FOLDED_VERSION);
    if (profile->baseline != NO_ID)
        object_add_integer(&header, "counts", 2);
    else if (!text_is(name, FOLDED_METRIC))
        object_add_text(&header, "metric", name);
    if (metric->unit != UNIT_NONE)
        object_add_text(&header, "unit", text_of(unit_name(metric->unit)));
    if (profile->facts.count)
        profile_format_facts(profile, object_key(&header, TEXT("info")));
    buffer_add_string(out, FOLDED_HEADER " ");
    buffer_add(out, object_finish(&header));
    buffer_add_byte(out, '\n');
    object_release(&header);
}

bool metadata_is_worth_a_line(const struct metadata_writer *state, uint32_t block)
{
    return state->calls[block] || state->entries.first[block] != state->entries.first[block + 1] ||
           state->entries.left_out[block];
}

static void add_frames(struct metadata_writer *state, uint32_t block)
{
    const struct profile *profile = state->profile;
    bool has_details = false;
    state->path.count = 0;
    for (; block; block = state->tree->blocks.at[block].parent) {
        ARRAY_PUSH(state->path, state->tree->blocks.at[block].frame);
        const struct frame *frame = &profile->frames.at[ARRAY_LAST(state->path)];
        has_details |= frame->file || frame->module || frame->line ||
                       frame->kind != frame_kind_of_suffix(profile_text(profile, frame->name));
    }
    if (!has_details)
        return;
    struct buffer *out = object_key(&state->metadata, TEXT("prof.frames"));
    for (size_t i = state->path.count; i-- > 0;) {
        const struct frame *frame = &profile->frames.at[state->path.at[i]];
        object_add_text(&state->inner, "file", profile_text(profile, frame->file));
        if (frame->line)
            object_add_integer(&state->inner, "line", frame->line);
        object_add_text(&state->inner, "module", profile_text(profile, frame->module));
        object_add_text(&state->inner, "kind", text_of(frame_kind_name(frame->kind)));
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

struct text metadata_of_block(struct metadata_writer *state, uint32_t block, int64_t weight)
{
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
