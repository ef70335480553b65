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

/* In a profile: strings by id, and 0 for whatever is not known. */
struct frame {
    uint32_t name, file, module, line;
    enum frame_kind kind;
};

/* As a reader finds it. A line below 1 is no line. */
struct frame_texts {
    struct text name, file, module;
    int64_t line;
    enum frame_kind kind;
};

/* "kernel", and "" for FRAME_UNKNOWN. */
const char *frame_kind_name(enum frame_kind kind);
enum frame_kind frame_kind_named(struct text name);

/* "_[k]", and "" for a kind that has no suffix. */
const char *frame_kind_suffix(enum frame_kind kind);
enum frame_kind frame_kind_of_suffix(struct text name);

/* The name without its kind suffix. */
struct text frame_bare_name(struct text name);

#endif
