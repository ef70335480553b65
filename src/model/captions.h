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

/* How well a text such as "run (slow.py:12)" gives a function's name and place. */
enum caption_fit {
    FITS_NOT,
    FITS_END_OF_PATH,
    FITS_WHOLE_PATH,
};

enum caption_fit captions_fit(struct text caption, const struct profile *profile,
                              const struct function *function);

#endif
