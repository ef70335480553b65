/* Colours, as 0xRRGGBB. */
#ifndef PROF_COLOR_H
#define PROF_COLOR_H

#include "model/profile.h"
#include "render/options.h"

struct swatch {
    const char *label;
    uint32_t color;
};

/* The default palette: the hue tells the kind and the module, and is the same in every graph. */
uint32_t color_by_kind(const struct profile *profile, uint32_t frame);
struct swatch color_swatch(enum frame_kind kind);

/* A diff's: from blue for less to red for more, by the change's share of the larger side. */
uint32_t color_of_change(double old, double new, bool negate);

/* Whether text on this colour has to be light. */
bool color_is_dark(uint32_t color);

#endif
