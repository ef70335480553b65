#ifndef PROF_VIEWER_H
#define PROF_VIEWER_H

#include "render/scene.h"

/* The viewer's settings, styles and script. They go before the picture, to hide it in time. */
void viewer_write(struct buffer *out, struct scene *scene, struct warnings *warnings);

#endif
