/* From a path or an input to a profile: unpack, find the format, read, choose the metric. */
#ifndef PROF_LOAD_H
#define PROF_LOAD_H

#include "formats/format.h"

struct loader {
    const struct read_options *options;
    struct warnings *warnings;
    struct error *error;
    _Atomic uint64_t *read_bytes; /* for progress, or NULL */
    bool has_other_inputs;        /* an input without a unit may then lack the --metric */
    const struct format *format;  /* of what was read last */
};

/* What an input that will be read into `profile` is opened with. */
struct input_context loader_context(const struct loader *loader, const struct profile *profile);

/* Each fills an empty profile, and sets its `metric`. */
int load_path(struct loader *loader, const char *path, struct profile *profile);
int load_input(struct loader *loader, struct input *input, struct profile *profile);

#endif
