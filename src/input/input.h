/*
 * Bytes from a file, a pipe or a layer of packing, seen through a window.
 *
 * Peeked bytes are valid until the next peek; consuming does not move them. A failure (of the
 * system, of a layer or of a limit) sets the error and looks like the end of the input, so a
 * reader's loop needs no check of its own: whoever called the reader looks at the error.
 */
#ifndef PROF_INPUT_H
#define PROF_INPUT_H

#include "base/buffer.h"
#include "base/error.h"

#include <inttypes.h>
#include <stdatomic.h>

struct input;

struct source {
    /* Returns how many bytes it wrote: 0 at the end, or after input_fail. */
    size_t (*read)(struct source *source, struct input *input, char *into, size_t room);
    void (*close)(struct source *source);
};

/* What all the inputs of one file share. */
struct input_context {
    struct error *error;
    const struct error *stop;     /* if set and failed, the input ends early */
    uint64_t max_held_bytes;      /* the most that one peek may hold */
    _Atomic uint64_t *read_bytes; /* if set, counts what is read from files, for progress */
    _Atomic bool *has_cut_line;   /* if set, a last line without an end is skipped and noted here */
    bool may_use_thread;          /* to unpack beside the reader */
    size_t window_bytes;          /* 0, except in fuzzing; see input_window_bytes */
};

struct input {
    const char *name; /* borrowed, for messages */
    struct input_context context;
    struct source *source;
    struct buffer window;
    size_t start;    /* of what is not yet consumed, in the window */
    bool at_end;     /* the source has no more, though the window may */
    uint64_t offset; /* bytes consumed */
    uint64_t line;   /* lines consumed, as far as they were counted */
    int layers;      /* of packing, already undone */
    /* Only a regular file that is read as it lies has a descriptor; all others have -1. */
    int descriptor;
    uint64_t file_start, file_end;   /* `offset` counts from file_start */
    uint64_t asked_end, moved_bytes; /* only under AddressSanitizer; see input.c */
};

/* Takes over the source. */
void input_init(struct input *input, const char *name, struct input_context context,
                struct source *source);
void input_release(struct input *input);

/*
 * How much to read or to look at in one go. The fuzzer makes it small, so that its small inputs
 * meet the same edges as large files.
 */
static inline size_t input_window_bytes(const struct input *input)
{
    /* Small enough that a reader finds the bytes still in the processor's cache. */
    return input->context.window_bytes ? input->context.window_bytes : (size_t)64 << 10;
}

/* At least `wanted` bytes, unless the input ends first; often more. */
struct text input_peek(struct input *input, size_t wanted);

/* Everything that is left, held in memory. */
static inline struct text input_peek_all(struct input *input)
{
    return input_peek(input, SIZE_MAX);
}

/* The same for text that is split into lines: without a last line that input_line would skip. */
struct text input_peek_all_lines(struct input *input);

/* No more than the last peek gave. */
static inline void input_consume(struct input *input, size_t size)
{
    input->start += size;
    input->offset += size;
}

/* Consumes exactly `size` bytes and shows them. False, with nothing consumed, if there are fewer.
 */
bool input_take(struct input *input, size_t size, struct text *bytes);

/* Consumes without holding. False if the input ends first. */
bool input_skip(struct input *input, uint64_t size);

/* Consumes a line, and shows it without its LF or CRLF. False at the end. */
bool input_line(struct input *input, struct text *line);

/* Sets the error, with the input's name before it. Returns -1. */
int input_fail(struct input *input, const char *format, ...) PRINTF_LIKE(2, 3);

/* How --max-input refuses. The arguments are a plural, such as "samples", and the limit. */
#define HELD_LIMIT_REFUSAL                                                                         \
    "the %s to be held in memory take more than the limit of %" PRIu64                             \
    " bytes; --max-input raises it"

/* Fails if so many bytes are more of the input than may be held in memory. */
static inline int input_check_held(struct input *input, uint64_t bytes)
{
    uint64_t limit = input->context.max_held_bytes;
    return bytes <= limit ? 0 : input_fail(input, HELD_LIMIT_REFUSAL, "parts of the input", limit);
}

#endif
