/* What reading a speedscope file gathers, until the end of the file shows what it all means. */
#ifndef PROF_SPEEDSCOPE_IMPORT_H
#define PROF_SPEEDSCOPE_IMPORT_H

#include "formats/speedscope/extras.h"
#include "formats/speedscope/track.h"

/* What outlasts the reading of one item of "profiles". */
struct track_heading {
    struct text name;
    int64_t thread; /* "prof.thread" */
    uint32_t metric;
    bool has_samples, has_events;
};

struct import {
    struct reader *reader;
    struct profile draft; /* see track.h; a thread is an index into `headings` */
    struct speedscope_track track;
    ARRAY(struct track_heading) headings;
    ARRAY(struct frame_texts) frames;
    struct extras extras;
    struct text exporter, name;
    int64_t active; /* the profile that speedscope shows first */
    bool is_sorted;
    struct arena texts;
};

/* Fills the reader's profile from the draft. */
int import_resolve(struct import *import);

#endif
