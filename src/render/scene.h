/* All that the picture and the viewer's settings are made from. */
#ifndef PROF_SCENE_H
#define PROF_SCENE_H

#include "base/warnings.h"
#include "model/captions.h"
#include "render/attributes.h"
#include "render/palette.h"
#include "render/placement.h"

#define SCENE_MARGIN 12

struct scene {
    const struct profile *profile;
    const struct render_options *options;
    const char *title;
    const char *view;
    const char *font_family;
    double row_height, label_size;
    const char *count_name;       /* --countname, where it applies; or NULL */
    struct source_texts *sources; /* or NULL */
    struct ranking ranking;       /* borrowed */
    uint32_t *typical_frames;     /* by rank */
    struct captions captions;
    struct tree tree;
    struct placement placement;
    struct palette palette;
    struct attributes attributes;
};

/* Appends a weight of the chosen metric for people, after --factor: "1.20 s", "35 samples". */
void scene_add_amount(const struct scene *scene, struct buffer *out, int64_t weight,
                      bool with_name);

/* Appends "12.50%", rounded as the reports and the viewer round it. */
void scene_add_percent(struct buffer *out, double part, double whole);

/* Appends "1.20 s, 12.50%"; in a diff, "1.00 s → 1.20 s, +20.00%, +2.00% of all". */
void scene_describe(const struct scene *scene, struct buffer *out, const struct box *box);

uint32_t scene_color(const struct scene *scene, const struct box *box);

/* Whether frames are coloured by how much of them is waiting. */
bool scene_shows_waiting(const struct scene *scene);

#endif
