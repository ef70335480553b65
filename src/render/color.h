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

/* `change` is from -1 to 1: a share of the largest in the graph, and 0 for noise. */
uint32_t color_of_change(double change, bool negate);

/* From running, at 0, to waiting, at 1. */
uint32_t color_of_waiting(double share);

/* Whether light text is easier to read on it than dark. */
bool color_is_dark(uint32_t color);

#endif
