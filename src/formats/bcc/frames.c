/*
 * A frame is a name, with more or less around it:
 *
 *     read
 *     7f2d41c0a1b0 read+0x10                              with -v
 *     read+0x10 [libc.so.6]                               memleak
 *     #2  0x00007f2d41c0a1b0 read+0x10 (libc.so.6+0x1b0)  libbpf-tools, with -v
 *     2 [<00007f2d41c0a1b0>] grow+0x10 /src/pool.c:8      libbpf-tools' memleak
 */
#include "formats/bcc/frames.h"

#include "base/number.h"
#include "shapes/stacks/counted.h"

static bool ends_in_offset(struct text symbol)
{
    return counted_is_address(text_after(text_after(symbol, text_find_last(symbol, "+")), 1));
}

/* Square brackets are also part of names, as in "f [clone .cold]". */
static void take_module(struct text *line, struct frame_texts *frame)
{
    struct text symbol = *line;
    struct text module;
    if (counted_take_module(&symbol, " [", ']', &module) &&
        (ends_in_offset(symbol) || text_is(symbol, "[unknown]"))) {
        *line = symbol;
        frame->module = module;
    }
}

static void take_numbered_address(struct text *line, struct frame_texts *frame)
{
    struct text rest = *line;
    struct text number = text_take_word(&rest);
    struct text address = text_take_word(&rest);
    if (!text_all(number, is_digit) || !text_drop_prefix(&address, "[<") ||
        !text_drop_suffix(&address, ">]") || !number_parse_hex(address, &frame->address))
        return;
    *line = rest = text_trim(rest);
    struct text source = text_take_last_word(&rest);
    if (text_last(source) != ']' && ends_in_offset(text_trim(rest))) {
        stack_parse_line_source(frame, source);
        *line = text_trim(rest);
    }
    if (text_is(*line, "<null sym>"))
        *line = TEXT("[unknown]");
}

uint32_t bcc_parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {0};
    if (text_first(line) == '#' && is_digit(text_first(text_after(line, 1)))) {
        text_take_word(&line);
        counted_take_module(&line, " (", ')', &frame.module);
        line = text_trim(line);
    }
    frame.address = counted_take_address(&line);
    take_numbered_address(&line, &frame);
    /* Some versions print Python's spelling of bytes. */
    if (text_last(line) == '\'' && text_drop_prefix(&line, "b'"))
        text_drop_suffix(&line, "'");
    take_module(&line, &frame);
    frame.name = line;
    return counted_frame(stack, frame);
}
