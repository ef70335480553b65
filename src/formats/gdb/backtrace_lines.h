/* The frames that debuggers print. Results point into the line. */
#ifndef PROF_GDB_BACKTRACE_LINES_H
#define PROF_GDB_BACKTRACE_LINES_H

#include "model/frame.h"

enum debugger {
    DEBUGGER_GDB,
    DEBUGGER_LLDB,
    DEBUGGER_EU_STACK,
};

struct backtrace_line {
    enum debugger debugger;
    uint64_t number;
    bool has_address;
    uint64_t address;
    struct text rest; /* after the number and the address */
};

/* Recognises "#3  0x4005d0 in ..." and "  * frame #3: 0x4005d0 ...". */
bool backtrace_parse_line(struct text text, struct backtrace_line *line);

/* False if the line has only the number of a frame, and not its shape. */
bool backtrace_parse_frame(const struct backtrace_line *line, struct frame_texts *frame);

#endif
