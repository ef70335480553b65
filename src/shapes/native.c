#include "shapes/native.h"

#include "symbols/spelling.h"
#include "symbols/symbolizer.h"

#include <inttypes.h>
#include <stdio.h>

/* memcpy@@GLIBC_2.14 and memcpy@GLIBC_2.2.5 are memcpy, but memcpy@plt is other code. */
static struct text without_version(struct text symbol)
{
    size_t at = text_find_byte(symbol, '@');
    struct text version = text_after(symbol, at);
    text_drop_prefix(&version, "@");
    text_drop_prefix(&version, "@");
    bool is_version = at > 0 && text_first(version) >= 'A' && text_first(version) <= 'Z' &&
                      is_digit(text_last(version)) && text_find_byte(version, '_') != NOT_FOUND;
    return is_version ? text_head(symbol, at) : symbol;
}

/* macOS prints a compiler's copy of a function as "f(int) (.cold.1)". */
static struct text without_clone(struct text symbol)
{
    size_t open = text_find(symbol, " (.");
    bool is_clone = open != NOT_FOUND && is_letter(text_first(text_after(symbol, open + 3)));
    return is_clone && text_last(symbol) == ')' ? text_head(symbol, open) : symbol;
}

uint32_t native_frame(struct reader *reader, struct frame_texts frame)
{
    struct buffer name = {0};
    struct text symbol = without_version(without_clone(frame.name));
    if (!symbol.size) {
        symbol_name_unknown(&name, frame.module);
        frame.traits |= FUNCTION_IS_UNNAMED;
    } else if (reader_demangle(reader, &name, symbol)) {
        frame.traits |= FUNCTION_HAS_OVERLOADS;
        frame.symbol = symbol;
    } else if (buffer_set(&name, symbol_without_arguments(symbol)).size < symbol.size) {
        frame.traits |= FUNCTION_HAS_OVERLOADS;
    }
    frame.name = buffer_text(&name);
    uint32_t id = profile_frame(reader->profile, &frame);
    buffer_release(&name);
    return id;
}

uint32_t native_address_frame(struct reader *reader, uint64_t address, struct frame_texts frame)
{
    char name[sizeof "0x" + 2 * sizeof address];
    snprintf(name, sizeof name, "0x%" PRIx64, address);
    frame.name = text_of(name);
    frame.address = address;
    frame.traits |= FUNCTION_IS_UNNAMED;
    return profile_frame(reader->profile, &frame);
}

struct symbolizer *native_symbolizer(struct reader *reader)
{
    return symbolizer_new(reader->name, reader->options->symfs, reader->warnings);
}

unsigned native_details(const struct reader *reader)
{
    unsigned keep = reader->profile->keep;
    return keep & KEEP_LINES ? CODE_SOURCE : keep & KEEP_SOURCE ? CODE_DECLARATION : 0;
}

void native_locate(struct frame_texts *frame, const struct code_frame *code)
{
    frame->file = code->declaring_file;
    frame->first_line = code->first_line;
    frame->line_file = code->file;
    frame->line = code->line;
}
