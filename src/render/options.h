/* flamegraph.pl's options, and a few more. A text that was not given is NULL. */
#ifndef PROF_RENDER_OPTIONS_H
#define PROF_RENDER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct render_options {
    const char *title, *subtitle, *notes;
    int64_t width, frame_height;
    const char *min_width; /* pixels, or a percentage */
    const char *font_family;
    double font_size, font_width;
    const char *count_name, *name_type;
    const char *colors, *background;
    bool hash, random, consistent_palette;
    bool inverted, flame_chart, negate;
    double total, factor;
    const char *attributes_path;
    const char *encoding;
    const char *view;
    bool is_static;
};

#define RENDER_DEFAULTS                                                                            \
    {                                                                                              \
        .width = 1200, .frame_height = 18, .font_size = 12, .font_width = 0.59, .factor = 1        \
    }

#endif
