/* What an SVG holds of the source: lines for --source, and paths for --source-url. */
#ifndef PROF_EXCERPTS_H
#define PROF_EXCERPTS_H

#include "render/scene.h"

/* Appends {"file":{"line":"text"}} for the heaviest lines and those around them, up to 256 KiB. */
void excerpts_write(struct buffer *out, const struct scene *scene, struct warnings *warnings);

/* Appends {"file":"path"} for the profile's files that lie below the working folder, by another
 * path. */
void excerpts_write_paths(struct buffer *out, const struct scene *scene);

#endif
