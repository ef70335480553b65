/* What a format is. Each is one `const struct format NAME_format`, and one row in table.c. */
#ifndef PROF_FORMAT_H
#define PROF_FORMAT_H

#include "base/output.h"
#include "input/archive.h"
#include "reader/reader.h"

/* The start of an input, for a bid to look at. */
struct probe {
    struct text head;  /* 64 KiB or more, unless that is all */
    struct text lines; /* the same without a last line that may go on */
    bool is_whole;
};

/* The highest bid wins. When there is none, the bids are shown more, up to 16 MiB. */
enum bid {
    BID_NONE = 0,
    BID_LOOSE = 10,   /* it would parse, as much else would */
    BID_MORE = 20,    /* only more input can tell; not for a whole probe */
    BID_LIKELY = 50,  /* it has the format's shape */
    BID_STRONG = 70,  /* it has the shape, and words that only this producer writes */
    BID_CERTAIN = 90, /* a magic number or a banner */
};

struct render_options;

struct writer {
    struct profile *profile; /* its `metric` is chosen; a writer may intern strings */
    struct output *output;
    struct warnings *warnings;
    struct error *error;
    const char *name;   /* of the input file, or "", for formats that name a profile */
    bool with_metadata; /* --meta */
    const struct render_options *render;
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

    /* In a zip that has members with this ending, the others are no profiles. */
    const char *member_ending;

    /* Fills an empty profile, and leaves its `metric` at NO_ID for `time` or else the first. */
    int (*read)(struct reader *reader);
    int (*read_archive)(struct reader *reader, struct archive *archive); /* has no `input` */

    /* Refuses before it writes a byte. The bytes must not depend on the order of string ids. */
    int (*write)(struct writer *writer);
    unsigned keep;      /* what `write` needs of the profile */
    const char *ending; /* of an -o file that asks for this format */
    bool is_binary;     /* or otherwise not for a terminal */
};

/* Ends with NULL. */
extern const struct format *const formats[];

/* NULL if there is none. */
const struct format *format_named(const char *name);

#endif
