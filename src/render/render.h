/* Draws a profile as one standalone SVG: a static picture, the whole profile, and the viewer. */
#ifndef PROF_RENDER_H
#define PROF_RENDER_H

#include "base/warnings.h"
#include "model/ranking.h"
#include "render/options.h"

struct rendering {
    const struct profile *profile;
    const struct render_options *options;
    struct warnings *warnings;
    struct error *error;
    struct source_texts *sources; /* for --source and --source-url, or NULL */
    int64_t jobs;
    /* Appends the element that holds the profile. */
    void (*add_data)(struct buffer *out, const struct profile *profile,
                     const struct ranking *ranking, int64_t jobs);
};

/* Call it before reading, so that a mistake costs no wait. */
int render_check_options(const struct render_options *options, struct error *error);

int render_svg(struct buffer *out, const struct rendering *rendering);

#endif
