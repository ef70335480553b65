#include "shapes/go_frames.h"

#include "base/number.h"
#include "shapes/native.h"

uint32_t go_parse_comment(struct stack *stack, struct text line)
{
    struct frame_texts frame = {.kind = FRAME_NATIVE};
    text_drop_prefix(&line, "#");
    if (!number_parse_hex(text_take_word(&line), &frame.address))
        return NO_ID;
    line = text_trim(line);
    if (!line.size) /* threadcreate pads its stacks with zeros */
        return frame.address ? native_address_frame(stack->reader, frame.address, frame) : NO_ID;
    /* A generic function's name may hold spaces, and pasting may have turned tabs into spaces. */
    size_t offset = text_find(line, "+0x");
    if (offset == NOT_FOUND) {
        frame.name = text_take_until(&line, '\t');
    } else {
        frame.name = text_head(line, offset);
        line = text_after(line, offset);
        text_take_word(&line);
    }
    stack_parse_source(&frame, text_trim(line));
    return native_frame(stack->reader, frame);
}

bool go_is_frame_comment(struct text line)
{
    line = text_trim_start(line);
    return text_drop_prefix(&line, "#") && text_starts(text_trim_start(line), "0x");
}
