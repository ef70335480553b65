#include "shapes/script.h"

#include "parse/position.h"
#include "symbols/spelling.h"

uint32_t script_frame(struct profile *profile, struct frame_texts frame)
{
    if (frame.name.size)
        return profile_frame(profile, &frame);
    struct buffer name = {0};
    symbol_name_function(&name, TEXT(""), frame.file, frame.first_line);
    frame.name = buffer_text(&name);
    if (frame.file.size && frame.first_line > 0)
        frame.traits |= FUNCTION_IS_ANONYMOUS;
    uint32_t id = profile_frame(profile, &frame);
    buffer_release(&name);
    return id;
}

bool script_take_position(struct text *text, int64_t *line, int64_t *column)
{
    int64_t last;
    if (!position_take_line(text, &last))
        return false;
    *line = last;
    *column = position_take_line(text, line) ? last : 0;
    return true;
}

uint32_t script_frame_at(struct profile *profile, uint32_t frame, int64_t line, int64_t column)
{
    struct frame location = profile->frames.at[frame];
    location.line = frame_position(line);
    location.column = frame_position(column);
    return profile_intern_frame(profile, location);
}
