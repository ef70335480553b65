#ifndef PROF_FRAME_H
#define PROF_FRAME_H

#include "base/text.h"

/* The numbers are stored in SVG files: add kinds at the end. */
enum frame_kind {
    FRAME_UNKNOWN,
    FRAME_NATIVE,
    FRAME_KERNEL,
    FRAME_JIT,
    FRAME_INTERPRETED,
    FRAME_INLINED,
    FRAME_WAKER,
    FRAME_KIND_COUNT,
};

enum function_trait {
    /* A root that only groups stacks, such as perf's command name. It is no code. */
    FUNCTION_IS_GROUP = 1,
    /* Its name was made from its file and line, and gains its column if that line has several. */
    FUNCTION_IS_ANONYMOUS = 2,
    /* Its name has lost its parameters, so namesakes in its file are the same function. */
    FUNCTION_HAS_OVERLOADS = 4,
    /* Code without a symbol: its name, such as [libc.so.6], only stands in for one. */
    FUNCTION_IS_UNNAMED = 8,
};

/*
 * In a profile, texts are string ids. Lines and columns count from 1, and 0 is "not known" in every
 * member of the three structs below.
 */
struct function {
    uint32_t name;
    uint32_t file, line, column; /* where it is declared */
    uint32_t symbol;             /* the linker's name for it */
    uint32_t traits;
};

/* What has been looked up for a module's addresses, as pprof records it. */
enum module_flag {
    MODULE_HAS_FUNCTIONS = 1,
    MODULE_HAS_FILES = 2,
    MODULE_HAS_LINES = 4,
    MODULE_HAS_INLINED = 8,
};

/* The addresses from `start` up to `limit` hold the module's file from `offset` on. */
struct module_mapping {
    uint64_t start, limit, offset;
    uint64_t flags;
};

/* A program or library; for traces, a category or a service. Module 0 is none. */
struct module {
    uint32_t path, build_id; /* the id is in hex */
    struct module_mapping mapping;
};

/* A location in a function: where it ran, or where it made a call. */
struct frame {
    uint32_t function, module;
    uint32_t file; /* of the line, only where that is not the function's */
    uint32_t line, column;
    enum frame_kind kind;
    uint64_t address;
};

/* All of that as a reader finds it. Leave out what the input does not say. */
struct frame_texts {
    struct text name;
    struct text file; /* that declares the function */
    int64_t first_line, first_column;
    struct text symbol;
    unsigned traits;

    struct text line_file; /* may be `file`; set it alone if the input only says where code ran */
    int64_t line, column;
    uint64_t address;
    enum frame_kind kind;

    struct text module, build_id;
    struct module_mapping mapping;
};

/* A line or column from an input, or 0 if it cannot be one. */
static inline uint32_t frame_position(int64_t number)
{
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* "kernel", and "" for FRAME_UNKNOWN. */
const char *frame_kind_name(enum frame_kind kind);
enum frame_kind frame_kind_named(struct text name);

/* "_[k]", and "" for a kind that has no suffix. */
const char *frame_kind_suffix(enum frame_kind kind);
enum frame_kind frame_kind_of_suffix(struct text name);

/* The name without its kind suffix. */
struct text frame_bare_name(struct text name);

#endif
