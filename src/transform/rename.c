#include "transform/rename.h"

#include "base/number.h"
#include "base/short_name.h"
#include "model/carry.h"
#include "symbols/spelling.h"

/* py-spy writes "decode (json/decoder.py:337)", and rbspy "decode - json/decoder.rb:337". */
static bool split_location(struct text name, struct frame_texts *frame)
{
    const char *opening = text_drop_suffix(&name, ")") ? " (" : " - ";
    size_t start = text_find_last(name, opening);
    struct text place = text_after(text_after(name, start), strlen(opening));
    size_t colon = text_find_last(place, ":");
    int64_t line;
    if (!start || start == NOT_FOUND || !colon || colon == NOT_FOUND ||
        !text_all(text_after(place, colon + 1), is_digit) ||
        !number_parse_integer(text_after(place, colon + 1), &line))
        return false;
    frame->name = text_head(name, start);
    frame->file = text_head(place, colon);
    frame->line = line;
    return true;
}

static void name_line(struct frame_texts *frame, struct buffer *name)
{
    struct text bare = frame_bare_name(frame->name);
    buffer_set(name, bare);
    if (frame->file.size) {
        buffer_add_byte(name, ' ');
        buffer_add(name, text_basename(frame->file));
    }
    if (frame->line)
        buffer_printf(name, ":%u", (unsigned)frame->line);
    buffer_add(name, text_after(frame->name, bare.size));
    frame->name = buffer_text(name);
}

/* The frame as it stands for its line, its file or its module. `name` holds its new name. */
static struct frame_texts frame_by(struct frame_texts frame, enum granularity by,
                                   struct buffer *name)
{
    if (frame.traits & FUNCTION_IS_GROUP)
        return frame;
    struct text spelled = frame.name;
    bool was_spelled = !frame.file.size && !frame.line_file.size && split_location(spelled, &frame);
    if (by == BY_FUNCTION)
        return frame;
    frame.file = frame.line_file.size ? frame.line_file : frame.file;
    frame.symbol.size = 0;
    frame.traits = 0;
    if (by == BY_LINE) {
        if (was_spelled)
            frame.name = spelled;
        else
            name_line(&frame, name);
        frame.first_line = frame.line ? frame.line : frame.first_line;
        frame.first_column = frame.line ? 0 : frame.first_column;
        return frame;
    }
    struct frame_texts whole = {.name = by == BY_FILE ? frame.file : text_basename(frame.module),
                                .file = by == BY_FILE ? frame.file : TEXT(""),
                                .module = frame.module,
                                .kind = frame.kind};
    if (!whole.name.size) {
        name->size = 0;
        symbol_name_unknown(name, text_starts(frame.module, "[") ? TEXT("") : frame.module);
        whole.name = buffer_text(name);
    }
    return whole;
}

bool rename_by(struct profile *profile, enum granularity by)
{
    struct profile renamed;
    struct copy copy;
    struct buffer name = {0};
    bool has_lines = false;
    copy_begin_rewrite(&copy, &renamed, profile);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        struct frame_texts frame = frame_by(profile_frame_texts(profile, i), by, &name);
        has_lines |= frame.line > 0;
        copy.frames[i] = profile_frame(&renamed, &frame);
    }
    /* Calls within one file or module are no step from one to another. */
    bool joins_neighbours = by == BY_FILE || by == BY_MODULE;
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.at[i];
        uint32_t frame = copy.frames[node->frame];
        copy.nodes[i] = copy.nodes[node->parent];
        if (!joins_neighbours || copy.nodes[i] == ROOT_NODE ||
            renamed.frames.at[renamed.nodes.at[copy.nodes[i]].frame].function !=
                renamed.frames.at[frame].function)
            copy.nodes[i] = profile_child(&renamed, copy.nodes[i], frame);
    }
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
    buffer_release(&name);
    return has_lines;
}

void rename_matches(struct profile *profile, struct patterns *renames)
{
    struct profile renamed;
    struct copy copy;
    struct buffer name = {0};
    copy_begin_rewrite(&copy, &renamed, profile);
    patterns_meet(renames, profile);
    /* By new name: the old one, or NO_ID where there are several. */
    ARRAY(uint32_t) old_names = {0};
    uint32_t *new_names = memory_new(profile->functions.count, sizeof *new_names);
    for (size_t i = 0; i < profile->functions.count; i++) {
        uint32_t old = profile->functions.at[i].name;
        buffer_set(&name, profile_text(profile, old));
        patterns_replace(renames, &name);
        new_names[i] = profile_string(&renamed, buffer_text(&name));
        ARRAY_EXTEND(old_names, (size_t)new_names[i] + 1);
        uint32_t *known = &old_names.at[new_names[i]];
        *known = !*known || *known == old ? old : NO_ID;
    }
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        struct frame_texts frame = profile_frame_texts(profile, i);
        uint32_t new_name = new_names[profile->frames.at[i].function];
        if (!text_equal(frame.name, profile_text(&renamed, new_name))) {
            frame.name = profile_text(&renamed, new_name);
            frame.symbol.size = 0;
            frame.traits &= ~(unsigned)(FUNCTION_IS_UNNAMED | FUNCTION_IS_ANONYMOUS);
        }
        if (old_names.at[new_name] == NO_ID) {
            frame.line_file = profile_text(profile, profile_line_file(profile, i));
            frame.file.size = 0;
            frame.first_line = frame.first_column = 0;
        }
        copy.frames[i] = profile_frame(&renamed, &frame);
    }
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
    free(new_names);
    ARRAY_RELEASE(old_names);
    buffer_release(&name);
}

void rename_copy_function(struct copy *copy, size_t id, struct text name)
{
    struct function function = copy->source->functions.at[id];
    function.name = profile_string(copy->target, name);
    function.file = copy_string(copy, function.file);
    function.symbol = 0;
    copy->functions[id] = profile_intern_function(copy->target, function);
}

void rename_short(struct profile *profile)
{
    struct profile renamed;
    struct copy copy;
    struct buffer name = {0};
    copy_begin_rewrite(&copy, &renamed, profile);
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function function = profile->functions.at[i];
        if (function.traits & (FUNCTION_IS_GROUP | FUNCTION_IS_UNNAMED))
            continue;
        name.size = 0;
        short_name_add(&name, profile_text(profile, function.name));
        rename_copy_function(&copy, i, buffer_text(&name));
    }
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_and_replace(&copy, profile, NULL);
    buffer_release(&name);
}

static bool is_spelled(const struct profile *profile, size_t id, struct frame_texts *parts)
{
    const struct function *function = &profile->functions.at[id];
    return !function->file && !(function->traits & FUNCTION_IS_GROUP) &&
           split_location(profile_text(profile, function->name), parts);
}

void rename_spelled_like(struct profile *profile, struct profile *other)
{
    struct frame_texts parts;
    for (size_t i = 0; i < other->functions.count; i++)
        if (is_spelled(other, i, &parts))
            return;
    bool has_twin = false;
    for (size_t i = 0; i < profile->functions.count && !has_twin; i++)
        has_twin =
            is_spelled(profile, i, &parts) && pool_find(&other->strings, parts.name) != NO_ID;
    for (size_t i = 0; has_twin && i < profile->frames.count; i++)
        if (is_spelled(profile, profile->frames.at[i].function, &parts))
            profile->frames.at[i].line = frame_position(parts.line);
    for (size_t i = 0; has_twin && i < profile->functions.count; i++) {
        if (is_spelled(profile, i, &parts)) {
            profile->functions.at[i].name = profile_string(profile, parts.name);
            profile->functions.at[i].file = profile_string(profile, parts.file);
        }
    }
}
