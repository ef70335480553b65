#include "shapes/python.h"

#include "base/number.h"
#include "shapes/native.h"

static bool is_compiled_source(struct text file)
{
    static const char *const endings[] = {".c",   ".h",  ".cc", ".cpp", ".cxx", ".hpp",
                                          ".inc", ".rs", ".S",  ".f",   ".f90", NULL};
    return text_is_any(text_after(file, text_find_last(file, ".")), endings);
}

/* A script's name need not end in .py, but it has lines. */
static bool is_library(struct text file, int64_t line)
{
    if (text_ends(file, ".so") || text_contains(file, ".so.") || text_is(file, "<unknown>"))
        return true;
    return line <= 0 && file.size && !text_ends(file, ".py") && !text_starts(file, "<");
}

bool python_is_native(struct text file, int64_t line)
{
    return is_compiled_source(file) || is_library(file, line);
}

uint32_t python_frame(struct reader *reader, struct frame_texts frame)
{
    if (!python_is_native(frame.file, frame.line)) {
        frame.kind = FRAME_INTERPRETED;
        return profile_frame(reader->profile, &frame);
    }
    if (is_compiled_source(frame.file)) {
        frame.line_file = frame.file;
    } else {
        frame.module = text_is(frame.file, "<unknown>") ? TEXT("") : frame.file;
        frame.line = frame.column = 0;
    }
    frame.file.size = 0;
    frame.kind = FRAME_NATIVE;
    uint64_t address;
    if (text_starts(frame.name, "0x") && number_parse_hex(frame.name, &address))
        return native_address_frame(reader, address, frame);
    if (text_is(frame.name, "<unknown>"))
        frame.name.size = 0;
    return native_frame(reader, frame);
}
