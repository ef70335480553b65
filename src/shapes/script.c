#include "shapes/script.h"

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
