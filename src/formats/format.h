/* What a format is. Each is one `const struct format NAME_format`, and one row in table.c. */
#ifndef PROF_FORMAT_H
#define PROF_FORMAT_H

#include "base/output.h"
#include "input/archive.h"
#include "reader/probe.h"
#include "reader/reader.h"

struct render_options;
struct source_texts;

struct writer {
    struct profile *profile; /* its `metric` is chosen; a writer may intern strings */
    struct output *output;
    struct warnings *warnings;
    struct error *error;
    const char *name;   /* of the input file, or "", for formats that name a profile */
    bool with_metadata; /* --meta */
    const struct render_options *render;
    struct source_texts *sources; /* with --source, or NULL */
    int64_t jobs;
};

/* What a conversion does with an input that is a diff. */
enum diffs {
    DIFFS_TO_NEW_SIDE,
    DIFFS_KEPT_IN_SUMS, /* one diff alone collapses to its new side */
    DIFFS_KEPT,
};

struct format {
    const char *name;
    const char *summary;

    /* A format is found in one of these ways. The lists end with NULL. */
    enum bid (*bid)(const struct probe *probe);
    const char *const *json_marks; /* paths that only this format has: the first to appear wins */
    const char *const *xml_roots;
    bool (*claims_archive)(const struct archive *archive); /* for bundles of several files */

    bool takes_carriage_returns; /* alone, as line ends; for other formats such text is refused */

    /* Its producers end every line, so a last line without an end was cut: it is skipped and told.
     */
    bool ends_every_line;

    /* In a zip that has members with this ending, the others are no profiles. */
    const char *member_ending;

    /* Fills an empty profile, and leaves its `metric` at NO_ID for `time` or else the first. */
    int (*read)(struct reader *reader);
    int (*read_archive)(struct reader *reader, struct archive *archive); /* has no `input` */

    /* Refuses before it writes a byte. The bytes must not depend on the order of string ids. */
    int (*write)(struct writer *writer);
    unsigned keep;      /* what `write` needs of the profile */
    const char *ending; /* of an -o file that asks for this format */
    const char *other_ending;
    enum diffs diffs;
    bool needs_whole_weights;
    bool keeps_all_entries; /* of metadata, unless --meta-limit is given: they are there to filter
                               by */
    bool is_binary;         /* or otherwise not for a terminal */
};

/* Ends with NULL. */
extern const struct format *const formats[];

/* NULL if there is none. */
const struct format *format_named(const char *name);

#endif
