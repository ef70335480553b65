/* The layer that needs no script and no style sheet. */
#ifndef PROF_PICTURE_H
#define PROF_PICTURE_H

#include "render/scene.h"

/* The <svg> start tag, and the title. */
void picture_open_document(struct buffer *out, const struct scene *scene);

void picture_write(struct buffer *out, struct scene *scene);

#endif
