/* Recovers stacks from the frames of a drawn flame graph. All zeros is no frames. */
#ifndef PROF_DRAWING_H
#define PROF_DRAWING_H

#include "parse/xml.h"
#include "reader/reader.h"

struct drawn_frame {
    int64_t x, y, width; /* in millionths of whatever the file measures in */
    uint32_t name;       /* a string */
    uint32_t weight;     /* as it is written, among `weights`; 0 if the title has none */
    uint32_t node;
    size_t caller;
    int64_t total;
    int64_t claimed; /* by its callees */
};

struct drawing {
    ARRAY(struct drawn_frame) frames;
    struct pool weights;
    struct drawn_frame next; /* what the last title said */
    size_t title_depth;      /* 0 once a rectangle has taken it */
    uint32_t own_name;       /* of the next frame, where its title shows another */
    enum unit unit;
};

void drawing_open_element(struct drawing *drawing, struct profile *profile,
                          const struct xml_element *element);
void drawing_close_element(struct drawing *drawing, struct profile *profile,
                           const struct xml_element *element);
int drawing_add_stacks(struct drawing *drawing, struct reader *reader);
void drawing_release(struct drawing *drawing);

#endif
