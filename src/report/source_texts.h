/*
 * Finds the source files that a profile names, by the ends of their paths. Nothing is read but what
 * lies below the working folder or a --source-path, once links are followed, or in a source map.
 */
#ifndef PROF_SOURCE_TEXTS_H
#define PROF_SOURCE_TEXTS_H

#include "transform/pattern.h"
#include "transform/unbundle.h"

struct source_text {
    struct text found_at; /* its path here; empty for a source map's own text */
    bool has_moved;       /* only the end of the profile's path is in that */
    ARRAY(struct text) lines;
    struct buffer content;
};

struct source_texts;

/* NULL, with an error, if one of the folders is none. `unbundler` may be NULL. */
struct source_texts *source_texts_new(const struct words *folders,
                                      const struct unbundler *unbundler, struct error *error);

/* Accepts NULL. */
void source_texts_free(struct source_texts *sources);

/* NULL if no file fits, or several fit equally well. Valid as long as `sources`. */
const struct source_text *source_texts_find(struct source_texts *sources, struct text path);

/* Appends a line, with its tabs as blanks and cut if very long. It counts from 1, and exists. */
void source_text_add_line(const struct source_text *source, size_t line, struct buffer *out);

#endif
