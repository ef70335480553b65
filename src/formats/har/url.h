/* Takes the secrets out of URLs, so that a graph can be shared where its HAR file cannot. */
#ifndef PROF_URL_H
#define PROF_URL_H

#include "base/buffer.h"

struct url {
    struct text scheme; /* with its ":" or "://", or empty if the URL is relative */
    struct text host;   /* with the port */
    struct text path, query;
};

/* Leaves out the user, the password, the fragment, and the content of a data: URL. */
struct url url_split(struct text text);

/* Appends one segment of a path, percent-decoded, unless it is a secret. */
void url_add_segment(struct buffer *out, struct text segment);

/* Appends the URL, with "REDACTED" for whatever looks like a secret. */
void url_add_redacted(struct buffer *out, const struct url *url);

#endif
