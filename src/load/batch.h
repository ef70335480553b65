/* Reads many inputs side by side, with a result for each that does not depend on how. */
#ifndef PROF_BATCH_H
#define PROF_BATCH_H

#include "formats/format.h"
#include "transform/reshape.h"

/* What came of reading one input, or of summing several. */
struct loaded {
    const char *name;       /* of the input, or of the first that has samples */
    struct profile profile; /* its `metric` is NO_ID if it has no samples */
    struct warnings warnings;
    struct error error;
    ARRAY(const struct format *) formats;
    bool is_sum;     /* of several inputs, so that an error is no single file's to be skipped */
    bool has_weight; /* in its default metric, before any range of time was chosen */
};

struct batch {
    const char *const *paths; /* "-" is standard input */
    size_t count;
    const struct read_options *options;
    const struct reshaper *reshaper; /* for what is done to each input */
    unsigned keep;
    bool has_other_inputs;        /* than any one of these, perhaps in another batch */
    bool needs_samples;           /* an input without any is then an error, and not a warning */
    bool keeps_going;             /* an input that fails is then skipped, with a warning */
    _Atomic uint64_t *read_bytes; /* for progress, or NULL */
};

/* Gives `take` each input in turn, until it returns false. It may swap the profile for another. */
void batch_visit(const struct batch *batch, bool (*take)(void *context, struct loaded *input),
                 void *context);

/* Sums the inputs in their order. The caller releases `sum`. */
void batch_sum(const struct batch *batch, struct loaded *sum);

void loaded_release(struct loaded *loaded);

#endif
