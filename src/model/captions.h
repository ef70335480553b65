/* What each function is called in tables and pictures: its name, and what tells it from namesakes.
 */
#ifndef PROF_CAPTIONS_H
#define PROF_CAPTIONS_H

#include "model/ranking.h"

struct captions {
    struct text
        *at; /* by rank: "main", "run (slow.py)", "render (app.js:26)"; each ends in a NUL */
    struct arena texts;
};

/* The ranking must be by function. */
void captions_init(struct captions *captions, const struct profile *profile,
                   const struct ranking *ranking);
void captions_release(struct captions *captions);

/* Whether a text is the function's name with any end of its place: "run (slow.py:12)". */
bool captions_may_be(struct text caption, const struct profile *profile,
                     const struct function *function);

#endif
