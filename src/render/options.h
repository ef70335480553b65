/* flamegraph.pl's options, and a few more. A text that was not given is NULL. */
#ifndef PROF_RENDER_OPTIONS_H
#define PROF_RENDER_OPTIONS_H

#include "base/text.h"

struct render_options {
    const char *title, *subtitle, *notes;
    int64_t width;
    int64_t frame_height;  /* 0 to follow the font */
    const char *min_width; /* pixels, or a percentage */
    const char *font_family;
    double font_size, font_width;
    const char *count_name, *name_type;
    const char *colors, *background;
    bool hash, random, consistent_palette;
    bool inverted, flame_chart, negate;
    bool is_reversed; /* by --reverse: the stacks run from the leaves to their callers */
    double total, factor;
    const char *attributes_path;
    const char *encoding;
    const char *view;
    bool is_static, with_source;
    const char *source_url;
};

#define RENDER_DEFAULTS                                                                            \
    {                                                                                              \
        .width = 1200, .font_size = 12, .font_width = 0.59, .factor = 1                            \
    }

/* A code host wants a path from the top of the repository, where an editor wants a whole one. */
static inline bool render_links_to_code_host(const struct render_options *options)
{
    return text_starts(text_of(options->source_url), "http");
}

#endif
