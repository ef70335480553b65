/* Appends users' text so that it stays text. Invalid UTF-8 becomes U+FFFD everywhere. */
#ifndef PROF_ESCAPE_H
#define PROF_ESCAPE_H

#include "base/buffer.h"

/* With the quotes around it. */
void escape_json(struct buffer *out, struct text text);

/* For content or a quoted attribute. Control characters become their visible symbols. */
void escape_xml(struct buffer *out, struct text text);

/* Control characters, which a terminal would obey, become their visible symbols. */
void escape_terminal(struct buffer *out, struct text text);

/* For a table cell or running text. */
void escape_markdown(struct buffer *out, struct text text);

#endif
