/* All that the picture and the viewer's settings are made from. */
#ifndef PROF_SCENE_H
#define PROF_SCENE_H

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
    struct ranking ranking;
    struct captions captions;
    struct tree tree;
    struct placement placement;
    struct palette palette;
    struct attributes attributes;
};

/* The <svg> start tag, and the title. */
void picture_open_document(struct buffer *out, const struct scene *scene);

void picture_write(struct buffer *out, struct scene *scene);

/* The viewer's settings, its styles and its script. They go before the picture, to hide it in time.
 */
void viewer_write(struct buffer *out, struct scene *scene);

#endif
