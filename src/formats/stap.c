/*
 * Backtraces that a SystemTap script prints with print_stack() or print_ustack(), each followed by
 * a count: see function::print_stack(3stap), and runtime/sym.c in SystemTap.
 *
 *      0xffffffff8103ce3b : native_safe_halt+0xb/0x10 [kernel]
 *      0x7f2d41c0a1b0 : read+0x10/0x60 [/usr/lib64/libc.so.6] (inexact)
 *      0x4004f6 [/opt/demo/app+0x4f6/0x1000]
 *             2404
 *
 * Code without a symbol has its module and an offset, or the address alone.
 */
#include "shapes/stacks/counted.h"

#include "base/number.h"
#include "formats/format.h"

static uint32_t parse_frame(struct stack *stack, struct text line)
{
    struct frame_texts frame = {0};
    struct text address = text_take_word(&line);
    if (!counted_is_address(address) || !number_parse_hex(address, &frame.address))
        return NO_ID;
    text_drop_suffix(&line, " (inexact)");
    if (counted_take_module(&line, " [", ']', &frame.module)) {
        bool is_kernel = text_starts(address, "0xffff") || text_is(frame.module, "kernel");
        frame.kind = is_kernel ? FRAME_KERNEL : FRAME_NATIVE;
    }
    if (text_drop_prefix(&line, " : ")) {
        frame.name = text_head(line, text_find(line, " at "));
        stack_parse_line_source(&frame, text_after(line, frame.name.size + strlen(" at ")));
    } else if (!frame.module.size) {
        frame.name = address;
    }
    return counted_frame(stack, frame);
}

static bool read_line(struct counted *counted, struct text line)
{
    if (text_starts(line, "WARNING: Number of errors"))
        reader_lose(counted->reader, "SystemTap lost data: \"%.*s\"", TEXT_ARGS(line));
    return text_starts(line, "WARNING: ") || text_starts(line, "Pass ");
}

static int read_stap(struct reader *reader)
{
    static const struct counted_dialect dialect = {parse_frame, read_line};
    return counted_read(reader, &dialect);
}

static bool is_frame(struct text line)
{
    return counted_is_address(text_take_word(&line)) &&
           (text_starts(line, " : ") || text_starts(line, " [")) && text_contains(line, "+0x");
}

static enum bid bid_stap(const struct probe *probe)
{
    return counted_has_block(probe, is_frame) ? BID_STRONG : BID_NONE;
}

const struct format stap_format = {
    .name = "stap",
    .summary = "SystemTap's backtraces, each with a count",
    .bid = bid_stap,
    .ends_every_line = true,
    .read = read_stap,
};
