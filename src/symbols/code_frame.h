/* What is known of the code at an address. */
#ifndef PROF_CODE_FRAME_H
#define PROF_CODE_FRAME_H

#include "base/memory.h"
#include "base/text.h"

/* A function that is running at an address. The texts are valid as long as the symbolizer. */
struct code_frame {
    struct text name; /* as the linker has it, so mangled */
    struct text declaring_file;
    int64_t first_line;
    struct text file;    /* of the line */
    int64_t line;        /* of the address or, in a caller, of the inlined call; or 0 */
    bool is_unqualified; /* DWARF has only "run" for a C++ "ns::run" that is local to its file */
    uint32_t scope;      /* tells this copy of the function's code from others in the binary */
    uint64_t start;      /* of that code, as the binary counts addresses */
};

/* Outermost first: each after the first is inlined in the one before. */
struct code_frames {
    ARRAY(struct code_frame) list;
};

enum code_detail {
    CODE_SOURCE = 1,      /* declarations, and the lines that ran */
    CODE_INLINED = 2,     /* without this there is one frame at most, named by the symbol */
    CODE_DECLARATION = 4, /* declaring files and first lines, which cost less than all lines */
};

#endif
