/* Choosing samples and reshaping stacks: what every command does between reading and writing. */
#ifndef PROF_RESHAPE_H
#define PROF_RESHAPE_H

#include "model/profile.h"
#include "transform/rename.h"
#include "transform/samples.h"

struct reshape_options {
    struct words source_maps;
    struct words threads, labels;
    const char *time;
    struct words focus, ignore, hide, root, rename;
    bool short_names, fold_recursion, reverse;
    const char *by;
    struct words group_by;
};

/* The options, checked and compiled. One may be applied to several profiles. */
struct reshaper {
    const struct reshape_options *options;
    struct unbundler *unbundler; /* NULL without source maps */
    struct patterns threads, focus, ignore, hide, root, rename;
    int64_t from_ns, to_ns;
    enum label_match *label_matches; /* by --label */
    enum granularity by;
    bool reverses_later;
    bool lacks_labels, lacks_lines, has_empty_range;
};

/* The caller releases it, even after a failure. */
int reshaper_init(struct reshaper *reshaper, const struct reshape_options *options,
                  uint64_t max_input_bytes, struct error *error);
void reshaper_release(struct reshaper *reshaper);

/*
 * For the runs of a diff, which pair only after they are reshaped. Captions are no patterns, as a
 * function's place may differ between runs. Stacks stay upright until reshaper_reverse, as pairing
 * and causes go by who calls whom.
 */
void reshaper_serve_diff(struct reshaper *reshaper);

/* What a profile must keep to be reshaped. */
unsigned reshaper_needs(const struct reshaper *reshaper);

/* For each input, before it is summed: --time counts from its start, and --group-by names it. */
int reshaper_apply_to_input(const struct reshaper *reshaper, struct profile *profile,
                            const char *name, struct error *error);

/*
 * --group-by input keeps each input's stacks apart, so nothing shrinks as they are summed. This
 * fails as soon as the sum, so far, would need more than --max-input to be grouped and shown.
 */
int reshaper_check_sum(const struct reshaper *reshaper, const struct profile *sum,
                       uint64_t max_input_bytes, struct error *error);

/* All the rest. The profile is left with only what `keep` asks for. */
void reshaper_apply(struct reshaper *reshaper, struct profile *profile, unsigned keep,
                    struct warnings *warnings);

/* Does --reverse, if it was asked for, after all the rest. */
int reshaper_reverse(const struct reshaper *reshaper, struct profile *profile, struct error *error);

/* After the last profile: tells of options that matched nothing. */
int reshaper_conclude(const struct reshaper *reshaper, struct warnings *warnings,
                      struct error *error);

#endif
