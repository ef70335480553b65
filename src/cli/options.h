/* One table of options, from which come parsing, --help and the shells' completions. */
#ifndef PROF_OPTIONS_H
#define PROF_OPTIONS_H

#include "reader/reader.h"
#include "render/options.h"
#include "transform/reshape.h"

struct options {
    struct words files;
    struct words files_from;
    const char *output, *to;
    bool help, quiet, strict, keep_going;
    bool meta, no_meta;
    int64_t meta_limit; /* -1 if it was not given */
    struct read_options read;
    struct reshape_options reshape;
    struct render_options render;
    struct words functions;
    const char *sort;
    int64_t limit;      /* -1 if it was not given */
    int64_t depth;      /* of a tree; 0 for all */
    double least_share; /* of a tree, in percent; negative if it was not given */
    struct words source_paths;
    int64_t context;
    int64_t old_count; /* the files before --vs, or -1 */
    bool normalize, strip_hex;
    double fail_over; /* negative if it was not given */
};

/* A command takes whole groups. */
enum option_group {
    GROUP_FORMAT = 1 << 0,
    GROUP_DIFF = 1 << 1,
    GROUP_FUNCTIONS = 1 << 2,
    GROUP_REPORT = 1 << 3,
    GROUP_FILES = 1 << 4,
    GROUP_GENERAL = 1 << 5,
    GROUP_META = 1 << 6,
    GROUP_PICTURE = 1 << 7,
    GROUP_READING = 1 << 8,
    GROUP_RESHAPE = 1 << 9,
    GROUP_PERF = 1 << 10,
    GROUP_TREE = 1 << 11,
    GROUP_LISTING = 1 << 12,
    GROUP_SOURCE = 1 << 13,
};

enum option_type {
    OPTION_FLAG,
    OPTION_DIVIDER, /* has no value, and counts the files before it */
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_WHOLE,    /* 0 or more */
    OPTION_POSITIVE, /* whole, and 1 or more */
    OPTION_REAL,     /* 0 or more; a % after it is allowed */
    OPTION_BYTES,
};

struct option_row {
    enum option_group group;
    char letter;
    const char *name;
    enum option_type type;
    size_t offset;        /* in struct options */
    const char *argument; /* what help calls it; "a|b|c" lists all that it may be */
    const char *help;     /* NULL for another spelling of the row above */
};

/* Ends with a row that has no name. */
extern const struct option_row option_rows[];

const char *option_group_title(enum option_group group);

/* Whether the value is one of "a|b|c". A choice such as "label:KEY" takes any key. */
bool options_is_choice(const char *choices, const char *value);

/* `arguments` ends with NULL. The options borrow its strings. */
int options_parse(struct options *options, unsigned groups, char **arguments, struct error *error);
void options_release(struct options *options);

#endif
