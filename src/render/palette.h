/* Each frame's colour, by --colors, --hash, --random and --cp; and the background's. */
#ifndef PROF_PALETTE_H
#define PROF_PALETTE_H

#include "model/tree.h"
#include "render/color.h"

struct palette {
    uint32_t *colors;            /* by rank */
    ARRAY(struct swatch) legend; /* empty where the colours mean nothing */
    bool is_by_kind;     /* the default, which gives way to the colours of running and waiting */
    bool has_background; /* one was asked for, directly or by a palette */
    uint32_t background_top, background_bottom;
};

/* With --cp, reads and rewrites palette.map. The caller releases it, even after a failure. */
int palette_init(struct palette *palette, const struct profile *profile,
                 const struct ranking *ranking, const uint32_t *typical_frames,
                 const struct render_options *options, struct error *error);
void palette_release(struct palette *palette);

#endif
