#include "base/escape.h"
#include "base/number.h"
#include "formats/folded/meta.h"
#include "parse/json_stream.h"

/* A metric other than the one on the lines, by block. */
static int64_t *side_weights(const struct profile *profile, const struct tree *tree,
                             const char *name)
{
    uint32_t metric = profile_find_metric(profile, text_of(name));
    return tree_self_weights(tree, profile, metric == profile->metric ? NO_ID : metric);
}

void meta_writer_init(struct meta_writer *meta, const struct profile *profile,
                      const struct tree *tree)
{
    *meta = (struct meta_writer){
        .profile = profile,
        .tree = tree,
        .calls = side_weights(profile, tree, "calls"),
        .samples = side_weights(profile, tree, "samples"),
    };
    entries_init(&meta->entries, profile, tree);
}

void meta_writer_release(struct meta_writer *meta)
{
    entries_release(&meta->entries);
    free(meta->calls);
    free(meta->samples);
    note_release(&meta->note);
    note_release(&meta->inner);
    json_document_release(&meta->document);
    ARRAY_RELEASE(meta->path);
}

void meta_write_header(struct buffer *out, const struct profile *profile)
{
    const struct metric *metric = &profile->metrics.at[profile->metric];
    struct text name = profile_text(profile, metric->name);
    struct note header = {0};
    note_add_integer(&header, "version", FOLDED_VERSION);
    if (profile->baseline != NO_ID)
        note_add_integer(&header, "counts", 2);
    else if (!text_is(name, FOLDED_METRIC))
        note_add_text(&header, "metric", name);
    if (metric->unit != UNIT_NONE)
        note_add_text(&header, "unit", text_of(unit_name(metric->unit)));
    if (profile->facts.count)
        profile_format_facts(profile, note_key(&header, TEXT("info")));
    buffer_add_string(out, FOLDED_HEADER " ");
    buffer_add(out, note_finish(&header));
    buffer_add_byte(out, '\n');
    note_release(&header);
}

bool meta_is_worth_a_line(const struct meta_writer *meta, uint32_t block)
{
    return meta->calls[block] || meta->entries.first[block] != meta->entries.first[block + 1] ||
           meta->entries.left_out[block];
}

static void add_frames(struct meta_writer *meta, uint32_t block)
{
    const struct profile *profile = meta->profile;
    bool has_details = false;
    meta->path.count = 0;
    for (; block; block = meta->tree->blocks.at[block].parent) {
        ARRAY_PUSH(meta->path, meta->tree->blocks.at[block].frame);
        const struct frame *frame = &profile->frames.at[ARRAY_LAST(meta->path)];
        has_details |= frame->file || frame->module || frame->line ||
                       frame->kind != frame_kind_of_suffix(profile_text(profile, frame->name));
    }
    if (!has_details)
        return;
    struct buffer *out = note_key(&meta->note, TEXT("prof.frames"));
    for (size_t i = meta->path.count; i-- > 0;) {
        const struct frame *frame = &profile->frames.at[meta->path.at[i]];
        note_add_text(&meta->inner, "file", profile_text(profile, frame->file));
        if (frame->line)
            note_add_integer(&meta->inner, "line", frame->line);
        note_add_text(&meta->inner, "module", profile_text(profile, frame->module));
        note_add_text(&meta->inner, "kind", text_of(frame_kind_name(frame->kind)));
        struct text details = note_finish(&meta->inner);
        buffer_add_byte(out, i + 1 == meta->path.count ? '[' : ',');
        buffer_add(out, details.size ? details : TEXT("{}"));
    }
    buffer_add_byte(out, ']');
}

static void add_origin(struct meta_writer *meta, struct buffer *out, const struct origin *origin,
                       bool with_weight)
{
    const struct profile *profile = meta->profile;
    escape_json(note_key(&meta->inner, TEXT("input")), profile_text(profile, origin->input));
    if (origin->position)
        note_add_integer(&meta->inner, "at", (int64_t)origin->position);
    if (origin->count != 1)
        note_add_integer(&meta->inner, "count", (int64_t)MIN(origin->count, INT64_MAX));
    if (with_weight)
        number_format(note_key(&meta->inner, TEXT("weight")), origin->weight,
                      profile->metrics.at[profile->metric].decimals);
    buffer_add(out, note_finish(&meta->inner));
}

/* A lone entry's members stand beside prof's own, unless they could be taken for those. */
static bool add_lone_entry(struct meta_writer *meta, const struct entry *entry, int64_t weight)
{
    const struct origin *origin = &meta->entries.origins.at[entry->first_origin];
    const struct json *data = json_parse(&meta->document, profile_text(meta->profile, entry->note));
    if (entry->origin_count != 1 || !data)
        return false;
    JSON_FOR_EACH (member, data)
        if (text_is(member->key, "calls") || text_starts(member->key, "prof."))
            return false;
    JSON_FOR_EACH (member, data)
        json_format(note_key(&meta->note, member->key), member);
    add_origin(meta, note_key(&meta->note, TEXT("prof.origin")), origin, origin->weight != weight);
    return true;
}

static void add_entries(struct meta_writer *meta, const struct entry *entries, size_t count)
{
    struct buffer *out = note_key(&meta->note, TEXT("prof.entries"));
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(out, i ? ",{\"data\":" : "[{\"data\":");
        buffer_add(out, profile_text(meta->profile, entries[i].note));
        for (size_t j = 0; j < entries[i].origin_count; j++) {
            buffer_add_string(out, j ? "," : ",\"origins\":[");
            add_origin(meta, out, &meta->entries.origins.at[entries[i].first_origin + j], true);
        }
        buffer_add_string(out, "]}");
    }
    buffer_add_byte(out, ']');
}

struct text meta_of_block(struct meta_writer *meta, uint32_t block, int64_t weight)
{
    size_t first = meta->entries.first[block];
    size_t count = meta->entries.first[block + 1] - first;
    if (meta->calls[block])
        note_add_integer(&meta->note, "calls", meta->calls[block]);
    if (count > 1 || (count && !add_lone_entry(meta, &meta->entries.list.at[first], weight)))
        add_entries(meta, &meta->entries.list.at[first], count);
    if (meta->entries.left_out[block])
        note_add_integer(&meta->note, "prof.left_out",
                         (int64_t)MIN(meta->entries.left_out[block], INT64_MAX));
    if (meta->samples[block])
        note_add_integer(&meta->note, "prof.samples", meta->samples[block]);
    add_frames(meta, block);
    return note_finish(&meta->note);
}
