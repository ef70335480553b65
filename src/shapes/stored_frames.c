#include "shapes/stored.h"

#include "base/escape.h"

enum key {
    KEY_FILE,
    KEY_LINE,
    KEY_COLUMN,
    KEY_MODULE,
    KEY_KIND,
    KEY_DECLARES, /* the line and column are the function's first, and none is known to have run */
    KEY_FIRST_LINE,
    KEY_FIRST_COLUMN,
    KEY_DECLARED_IN, /* the function's file, where that is not the line's; "" if it is not known */
    KEY_GROUP,
    KEY_OVERLOADS,
    KEY_ANONYMOUS,
};

static const char *key_name(enum key key, enum stored_keys keys)
{
    static const char *const prefixed[] = {
        "prof.file",        "prof.line",     "prof.col",        "prof.module",
        "prof.kind",        "prof.declares", "prof.first_line", "prof.first_col",
        "prof.declared_in", "prof.group",    "prof.overloads",  "prof.anonymous",
    };
    bool is_plain = keys == STORED_PLAIN || (keys == STORED_SPEEDSCOPE && key <= KEY_COLUMN);
    return prefixed[key] + (is_plain ? strlen("prof.") : 0);
}

static void add_position(struct object *out, enum key key, enum stored_keys keys, int64_t number)
{
    if (number > 0)
        object_add_integer(out, key_name(key, keys), number);
}

void stored_add_frame(struct object *out, const struct frame_texts *frame, enum stored_keys keys)
{
    bool declares = !frame->line && frame->first_line;
    object_add_text(out, key_name(KEY_FILE, keys),
                    frame->line_file.size ? frame->line_file : frame->file);
    add_position(out, KEY_LINE, keys, declares ? frame->first_line : frame->line);
    add_position(out, KEY_COLUMN, keys, declares ? frame->first_column : frame->column);
    if (keys != STORED_PREFIXED)
        object_add_text(out, key_name(KEY_MODULE, keys), frame->module);
    object_add_text(out, key_name(KEY_KIND, keys), text_of(frame_kind_name(frame->kind)));
    if (declares) {
        object_add_flag(out, key_name(KEY_DECLARES, keys), true);
    } else {
        add_position(out, KEY_FIRST_LINE, keys, frame->first_line);
        add_position(out, KEY_FIRST_COLUMN, keys, frame->first_column);
    }
    if (frame->line_file.size && !text_equal(frame->line_file, frame->file))
        escape_json(object_key(out, text_of(key_name(KEY_DECLARED_IN, keys))), frame->file);
    if (frame->traits & FUNCTION_IS_GROUP)
        object_add_flag(out, key_name(KEY_GROUP, keys), true);
    if ((frame->traits & FUNCTION_HAS_OVERLOADS) && frame->first_line)
        object_add_flag(out, key_name(KEY_OVERLOADS, keys), true);
    if ((frame->traits & FUNCTION_IS_ANONYMOUS) && frame->first_column)
        object_add_flag(out, key_name(KEY_ANONYMOUS, keys), true);
}

void stored_read_frame(struct frame_texts *frame, const struct json *object, enum stored_keys keys)
{
    const struct json *values[KEY_ANONYMOUS + 1];
    for (enum key key = KEY_FILE; key <= KEY_ANONYMOUS; key++)
        values[key] = json_get(object, key_name(key, keys));
    bool declares = json_is_true(values[KEY_DECLARES]);
    if (keys != STORED_PREFIXED)
        frame->module = json_text(values[KEY_MODULE]);
    frame->kind = frame_kind_named(json_text(values[KEY_KIND]));
    frame->line_file = json_text(values[KEY_FILE]);
    frame->file = values[KEY_DECLARED_IN] ? json_text(values[KEY_DECLARED_IN]) : frame->line_file;
    frame->line = declares ? 0 : json_integer(values[KEY_LINE], 0);
    frame->column = declares ? 0 : json_integer(values[KEY_COLUMN], 0);
    frame->first_line = json_integer(values[declares ? KEY_LINE : KEY_FIRST_LINE], 0);
    frame->first_column = json_integer(values[declares ? KEY_COLUMN : KEY_FIRST_COLUMN], 0);
    frame->traits = (json_is_true(values[KEY_GROUP]) ? FUNCTION_IS_GROUP : 0) |
                    (json_is_true(values[KEY_OVERLOADS]) ? FUNCTION_HAS_OVERLOADS : 0) |
                    (json_is_true(values[KEY_ANONYMOUS]) ? FUNCTION_IS_ANONYMOUS : 0);
}

/* Of those that count as one with the frame's, the one that says most; but not another module's. */
static const struct function *best_known_function(const struct profile *profile,
                                                  const struct ranking *ranking, uint32_t frame)
{
    uint32_t best = ranking->function[ranking->rank[frame]];
    const struct frame *own = &profile->frames.at[frame];
    const struct frame *other = &profile->frames.at[profile->summaries.at[best].first_frame];
    bool is_elsewhere =
        own->module && other->module &&
        profile->modules.at[own->module].path != profile->modules.at[other->module].path;
    const struct function *function = &profile->functions.at[own->function];
    return is_elsewhere && !function->file ? function : &profile->functions.at[best];
}

struct frame_texts stored_summary(const struct profile *profile, const struct ranking *ranking,
                                  uint32_t frame, bool has_one_line)
{
    uint32_t rank = ranking->rank[frame];
    const struct function *function = best_known_function(profile, ranking, frame);
    struct frame_texts texts = profile_frame_texts(profile, frame);
    texts.line_file = profile_text(profile, profile_line_file(profile, frame));
    texts.file = profile_text(profile, function->file);
    if (has_one_line && texts.line)
        return texts;
    texts.first_line = function->line;
    texts.first_column = function->column;
    if (has_one_line)
        return texts;
    texts.line = texts.column = 0;
    if (function->file)
        texts.line_file = texts.file;
    if (!function->line && function == ranking_function(ranking, profile, rank) &&
        (function->file ||
         profile_line_file(profile, frame) == profile_line_file(profile, ranking->frame[rank])))
        texts.first_line = profile->frames.at[ranking->frame[rank]].line;
    return texts;
}
