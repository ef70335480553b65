#include "formats/gdb/backtrace_lines.h"

#include "base/number.h"
#include "parse/position.h"
#include "shapes/stacks/stack.h"

bool backtrace_parse_line(struct text text, struct backtrace_line *line)
{
    struct text content = text_trim_start(text);
    text_drop_prefix(&content, "* ");
    bool is_lldb = text_drop_prefix(&content, "frame #");
    bool is_indented = !is_lldb && is_blank(text_first(text));
    text = is_lldb ? content : text_trim_start(text);
    if (!is_lldb && (!text_drop_prefix(&text, "#") || !is_digit(text_first(text))))
        return false;
    struct text number = text_take_word(&text);
    if ((is_lldb && !text_drop_suffix(&number, ":")) ||
        !number_parse_unsigned(number, &line->number))
        return false;
    text = text_trim(text);
    line->has_address = text_starts(text, "0x");
    if (!line->has_address || !number_parse_hex(text_take_word(&text), &line->address))
        line->address = 0;
    text = text_trim_start(text);
    line->debugger = is_lldb                                                ? DEBUGGER_LLDB
                     : !line->has_address || text_drop_prefix(&text, "in ") ? DEBUGGER_GDB
                                                                            : DEBUGGER_EU_STACK;
    line->rest = text;
    /* People indent what they paste. So do sanitizers, whose frames have no values in parentheses.
     */
    struct frame_texts frame;
    return !is_indented || (line->debugger == DEBUGGER_GDB &&
                            (text_ends(text, " (") || backtrace_parse_frame(line, &frame)));
}

static bool is_argument_character(char c)
{
    return is_word_character(c) || c == '#' || c == '@' || c == '.' || c == '$' || c == '~' ||
           (unsigned char)c >= 0x80;
}

/* Whether values follow an opening parenthesis. Types, which are part of a name, have no "=". */
static bool starts_with_values(struct text text)
{
    size_t size = text_span(text, is_argument_character);
    return (size && text_starts(text_after(text, size), "=")) || text_starts(text, "(null)=");
}

/* With Python's frame filters on, gdb says "at" of a library too, which has no line. */
static void parse_place(struct text place, struct frame_texts *frame)
{
    struct text path = place;
    int64_t line;
    if (position_take_line(&path, &line))
        stack_parse_source(frame, place);
    else
        frame->module = place;
}

/* "f<void ()>::g(int) const (n=1, why=0x4006 "x) at y") at file.c:12", or "... () from libc.so.6"
 */
static bool parse_gdb(struct text text, struct frame_texts *frame)
{
    if (text_is(text, "<signal handler called>")) {
        frame->name = TEXT("(signal handler called)");
        return true;
    }
    struct text rest = text;
    for (size_t open; (open = text_find(rest, " (")) != NOT_FOUND;) {
        rest = text_after(rest, open + 2);
        if (!starts_with_values(rest) && !text_starts(rest, "<error") && !text_is(rest, ")") &&
            !text_starts(rest, "...)") && !text_starts(rest, ") at ") &&
            !text_starts(rest, ") from "))
            continue;
        frame->name = text_trim(text_head(text, text.size - rest.size - 2));
        if (text_is(frame->name, "??"))
            frame->name.size = 0;
        size_t at = text_find_last(rest, ") at ");
        size_t from = text_find_last(rest, ") from ");
        if (text_last(rest) == ')')
            return true;
        if (from != NOT_FOUND && (at == NOT_FOUND || from > at))
            frame->module = text_after(rest, from + strlen(") from "));
        else if (at != NOT_FOUND)
            parse_place(text_after(rest, at + strlen(") at ")), frame);
        return true;
    }
    frame->name = text;
    return text_first(text) == '<';
}

/* "app`main [inlined] f(n=1) at file.c:12:5 [opt]", or "libc.so.6`read + 18" */
static void parse_lldb(struct text text, struct frame_texts *frame)
{
    if (text_contains(text, "`"))
        frame->module = text_take_until(&text, '`');
    text_drop_suffix(&text, " [artificial]");
    if (text_drop_suffix(&text, " [inlined]"))
        frame->kind = FRAME_INLINED;
    text_drop_suffix(&text, " [opt]");
    size_t at = is_digit(text_last(text)) ? text_find_last(text, " at ") : NOT_FOUND;
    if (at != NOT_FOUND)
        stack_parse_source(frame, text_after(text, at + strlen(" at ")));
    text = text_head(text, at);
    size_t plus = text_find_last(text, " + ");
    if (plus != NOT_FOUND && text_all(text_after(text, plus + strlen(" + ")), is_digit))
        text.size = plus;
    size_t inlined = text_find(text, " [inlined] ");
    if (inlined != NOT_FOUND) {
        text = text_after(text, inlined + strlen(" [inlined] "));
        frame->kind = FRAME_INLINED;
    }
    text_drop_prefix(&text, "::");
    frame->name = text;
    for (struct text rest = text; rest.size;) {
        text_take_until(&rest, '(');
        if (starts_with_values(rest)) {
            frame->name.size = text.size - rest.size - 1;
            break;
        }
    }
}

/* "- 1 f(int) - /opt/demo/app", where each part may be missing. */
static void parse_eu_stack(struct text text, struct frame_texts *frame)
{
    text_drop_prefix(&text, "- 1");
    size_t dash = text_find(text, " - ");
    if (dash != NOT_FOUND)
        frame->module = text_after(text, dash + strlen(" - "));
    else if (text_drop_prefix(&text, "- "))
        frame->module = text;
    if (dash != NOT_FOUND || !frame->module.size)
        frame->name = text_trim(text_head(text, dash));
}

bool backtrace_parse_frame(const struct backtrace_line *line, struct frame_texts *frame)
{
    *frame = (struct frame_texts){.kind = FRAME_NATIVE, .address = line->address};
    if (line->debugger == DEBUGGER_GDB)
        return parse_gdb(line->rest, frame);
    if (line->debugger == DEBUGGER_LLDB)
        parse_lldb(line->rest, frame);
    else
        parse_eu_stack(line->rest, frame);
    return true;
}
