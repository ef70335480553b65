/* What a format's reader works with. */
#ifndef PROF_READER_H
#define PROF_READER_H

#include "base/object.h"
#include "base/warnings.h"
#include "input/input.h"
#include "model/profile.h"

struct perf_options {
    bool pid, tid, no_comm;
    bool mark_kernel, mark_jit, mark_all;
    bool addresses, source_lines;
    bool with_inlined, without_inlined; /* neither: as perf script would */
    bool needs_inlined; /* for their lines; the other frames keep the names that they would have */
    const char *event_filter;
};

struct read_options {
    const char *format; /* --from, or NULL */
    const char *metric; /* --metric, or NULL; the reader still reads them all */
    const char *unit;   /* --unit, or NULL: what a weight is where the file does not say */
    const char *symfs;  /* --symfs, or NULL */
    bool no_demangle;
    int64_t jobs;
    uint64_t max_input_bytes;
    struct perf_options perf;
};

struct reader {
    const char *name;    /* of the input, for messages and origins */
    struct input *input; /* NULL while an archive is read */
    struct profile *profile;
    const struct read_options *options;
    struct warnings *warnings;
    struct error *error;
    bool is_part; /* see parts.h */
    uint32_t origin;
};

/* Messages start with the name, and the line or offset that the input has reached. */

/* Returns -1. */
int reader_fail(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each `format` is told once, in the words of its first time, with a count. */
void reader_warn(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for data that is skipped or cut short, which --strict refuses. */
void reader_lose(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Warns if the input's version of a format, such as "JFR", is later than the reader knows. */
void reader_check_version(struct reader *reader, const char *what, int64_t version, int64_t newest);

/* Calls `read`, from which a last line without an end is kept, and tells of such a line. */
int reader_read_whole_lines(struct reader *reader, int (*read)(struct reader *reader));

/* False in a part (see parts.h), which then gives up. */
static inline bool reader_is_in_order(struct reader *reader)
{
    if (reader->is_part)
        error_set(reader->error, "this part must be read in order");
    return !reader->is_part;
}

/* Whether metadata is worth building. */
static inline bool reader_wants_metadata(const struct reader *reader)
{
    return reader->profile->keep & KEEP_METADATA;
}

/*
 * The cell of a node with metadata, which may be empty. Each call counts the metadata as seen once.
 * `position` is the line, or the event's number from 1, or 0.
 */
uint32_t reader_cell(struct reader *reader, uint32_t node, uint32_t thread, struct text metadata,
                     uint64_t position);

/* Appends a native symbol, demangled unless the user said not to. Says whether it changed. */
bool reader_demangle(struct reader *reader, struct buffer *out, struct text symbol);

#endif
