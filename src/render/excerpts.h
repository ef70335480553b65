/* --source: the lines of source that an SVG holds. */
#ifndef PROF_EXCERPTS_H
#define PROF_EXCERPTS_H

#include "render/scene.h"

/* Appends {"file":{"line":"text"}} for the heaviest lines and those around them, up to 256 KiB. */
void excerpts_write(struct buffer *out, const struct scene *scene, struct warnings *warnings);

#endif
