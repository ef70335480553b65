/* The whole profile inside an SVG. prof-svg(5) defines it, and viewer/payload.js reads it too. */
#ifndef PROF_PAYLOAD_H
#define PROF_PAYLOAD_H

#include "model/ranking.h"
#include "reader/reader.h"

#define PAYLOAD_VERSION 1
#define PAYLOAD_NAMESPACE "urn:prof:profile"

/* A function calls few others, so a node's frame is mostly one of its caller's recent callees. */
#define RECENT_CALLEES 4

struct recent_callees {
    uint32_t frames[RECENT_CALLEES];
};

/* `code` is the frame's place among the recent ones, or RECENT_CALLEES plus its number. */
static inline void recent_callees_remember(struct recent_callees *recent, uint64_t code,
                                           uint32_t frame)
{
    for (uint64_t place = MIN(code, RECENT_CALLEES - 1); place > 0; place--)
        recent->frames[place] = recent->frames[place - 1];
    recent->frames[0] = frame;
}

enum payload_moments {
    MOMENTS_NONE,
    MOMENTS_OWN,
    MOMENTS_AS_BEFORE, /* the cells and times of the metric before */
};

/* The extras are a run of sections, each with its number and size. A reader skips unknown ones. */
enum payload_section {
    SECTION_FUNCTIONS = 1,
    SECTION_MEANINGS,
    SECTION_SLICES,
    SECTION_NOISE,
};

/* Appends the <metadata> element. */
void payload_write(struct buffer *out, const struct profile *profile, const struct ranking *ranking,
                   int64_t jobs);

/* Both are decoded and inflated. Files of the first release have no extras. */
int payload_read(struct reader *reader, struct text bytes, struct text extras);

#endif
