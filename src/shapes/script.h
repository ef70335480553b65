/* Frames of scripts, whose functions may have no name. */
#ifndef PROF_SCRIPT_H
#define PROF_SCRIPT_H

#include "model/profile.h"

/*
 * A function without a name is named by its file and first line: "(anonymous app.js:12)". Give its
 * first column too, where the input has it, since minified code has many on one line.
 */
uint32_t script_frame(struct profile *profile, struct frame_texts frame);

/* Takes ":LINE" or ":LINE:COLUMN" off the end of a text. Otherwise false, and nothing changes. */
bool script_take_position(struct text *text, int64_t *line, int64_t *column);

/* The same frame, at a line of its function's file. */
uint32_t script_frame_at(struct profile *profile, uint32_t frame, int64_t line, int64_t column);

#endif
