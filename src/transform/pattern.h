/* The user's POSIX extended expressions, each of which earns a warning if it never matches. */
#ifndef PROF_PATTERN_H
#define PROF_PATTERN_H

#include "base/regex.h"
#include "base/warnings.h"
#include "model/captions.h"

/* The arguments of an option that may be given several times. */
struct words {
    ARRAY(const char *) list;
};

struct pattern {
    struct regex *regex; /* NULL if the text is no valid expression */
    const char *argument;
    struct text text;
    bool is_name;              /* the text is taken as it is, for a whole name */
    enum caption_fit best_fit; /* as the caption of any function */
    struct text replacement;   /* after the = of RE=TEXT */
    bool has_matched;
};

/* All zeros is no patterns. */
struct patterns {
    const char *option;
    ARRAY(struct pattern) list;
    bool has_no_captions; /* they match names alone */
};

/* The caller releases the patterns, even after a failure. */
int patterns_init(struct patterns *patterns, const char *option, const struct words *arguments,
                  bool have_replacements, struct error *error);
void patterns_release(struct patterns *patterns);

/*
 * Call it before matching a profile's names. A text that is no valid expression, or matches none of
 * them, is then taken as it is if it is a whole name: sync.(*Mutex).Lock can be pasted.
 */
void patterns_meet(struct patterns *patterns, const struct profile *profile);

/* Whether any matches. */
bool patterns_match(struct patterns *patterns, struct text text);

/* The same for a function, which its caption also matches: "run (slow.py)". */
bool patterns_match_function(struct patterns *patterns, const struct profile *profile,
                             const struct function *function);

/* Whether any may be such a caption, and so needs the functions' files. */
bool patterns_may_have_places(const struct patterns *patterns);

/* Replaces every match of each pattern in turn. \1 to \9 stand for its groups. */
void patterns_replace(struct patterns *patterns, struct buffer *text);

/* Warns of each that never matched. One that was no valid expression either is an error. */
int patterns_conclude(const struct patterns *patterns, struct warnings *warnings,
                      struct error *error);

#endif
