/* A name without what changes from one run or build to the next. */
#ifndef PROF_STABLE_NAME_H
#define PROF_STABLE_NAME_H

#include "base/buffer.h"

/* Appends the name with each address as 0x..., as difffolded.pl writes it. */
void stable_name_mask_addresses(struct buffer *out, struct text name);

/* "worker (4101)" from --group-by, "app-4100/4101" from --tid, and "app-4100" from --pid. */
struct text stable_name_without_ids(struct text name, bool has_pids);

/* As prof, Python and V8's perf maps write a function that has no name. */
bool stable_name_is_anonymous(struct text name);

/*
 * "f a.py:12", "f (a.py:12)", "JS:*f /a.js:12:3" and "(anonymous a.js:12)" lose what follows the
 * file. Sets `*place` to that line and column, as landmark_place does.
 */
struct text stable_name_without_line(struct text name, uint64_t *place);

/*
 * The JVM makes a class for each lambda, such as Shop$$Lambda$14/0x0000000800c03000, and numbers it
 * anew in each run. Appends the name without those numbers, or returns false if it is no such name.
 */
bool stable_name_without_lambda_class(struct buffer *out, struct text name);

/*
 * Appends the name with a 0 for each number that a compiler gave to a closure: Go's func2, Java's
 * lambda$main$3, C#'s b__0_1, C++'s {lambda()#2}, Rust's {closure#0}. False if it has none.
 * Sets `*place` to a number that has their order.
 */
bool stable_name_without_numbers(struct buffer *out, struct text name, uint64_t *place);

#endif
