/* The user's POSIX extended expressions, each of which earns a warning if it never matches. */
#ifndef PROF_PATTERN_H
#define PROF_PATTERN_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/warnings.h"

#include <regex.h>

/* The arguments of an option that may be given several times. */
struct words {
    ARRAY(const char *) list;
};

struct pattern {
    regex_t *regex;
    const char *argument;
    struct text replacement; /* after the = of RE=TEXT */
    bool has_matched;
};

/* All zeros is no patterns. */
struct patterns {
    const char *option;
    ARRAY(struct pattern) list;
};

/* The caller releases the patterns, even after a failure. */
int patterns_init(struct patterns *patterns, const char *option, const struct words *arguments,
                  bool have_replacements, struct error *error);
void patterns_release(struct patterns *patterns);

/* Whether any matches. The text must have a NUL after it. */
bool patterns_match(struct patterns *patterns, struct text text);

/* Replaces every match of each pattern in turn. \1 to \9 stand for its groups. */
void patterns_replace(struct patterns *patterns, struct buffer *text);

void patterns_warn_unmatched(const struct patterns *patterns, struct warnings *warnings);

#endif
