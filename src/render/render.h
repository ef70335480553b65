#ifndef PROF_RENDER_H
#define PROF_RENDER_H

#include "formats/format.h"

/* Call it before reading, so that a mistake costs no wait. */
int render_check_options(const struct render_options *options, struct error *error);

/* One standalone SVG: a static picture, the whole profile, and the viewer. */
int render_svg(struct writer *writer);

#endif
