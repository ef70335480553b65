/* POSIX extended expressions over bytes, matched in time linear in the text. */
#ifndef PROF_REGEX_H
#define PROF_REGEX_H

#include "base/error.h"
#include "base/text.h"

#define REGEX_GROUPS 10

struct regex;

/* NULL, with the reason in `error`, if it is not valid or would take too much time or memory. */
struct regex *regex_new(struct text expression, bool wants_groups, struct error *error);
void regex_free(struct regex *regex);

/* Only back-references, such as \1, can make matching slow. Refuse them in what a file supplies. */
bool regex_refers_back(const struct regex *regex);

bool regex_matches(const struct regex *regex, struct text text);

/* The first match at or after `start`. Group 0 is all of it; one that took no part is all zeros. */
bool regex_find(const struct regex *regex, struct text text, size_t start,
                struct text groups[REGEX_GROUPS]);

#endif
