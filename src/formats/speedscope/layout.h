/* A profile arranged as a speedscope file numbers it. */
#ifndef PROF_SPEEDSCOPE_LAYOUT_H
#define PROF_SPEEDSCOPE_LAYOUT_H

#include "model/timeline.h"
#include "model/tree.h"

/* One of the frames that a frame of the file stands for. */
struct listed_frame {
    uint32_t frame;
    bool has_one_line; /* the others have the same */
};

struct layout {
    const struct profile *profile;
    struct timeline timeline;
    struct ranking functions;
    struct tree tree; /* frames that differ only by line are one */
    ARRAY(struct listed_frame) frames;
    uint32_t *frame_of_block;   /* an index into `frames` */
    ARRAY(uint32_t) metadata;   /* for each pair of metadata and an origin, a cell that has it */
    uint32_t *metadata_of_cell; /* counts from 1 in `metadata`; 0 for none */
};

void layout_init(struct layout *layout, const struct profile *profile);
void layout_release(struct layout *layout);

static inline uint32_t layout_block(const struct layout *layout, uint32_t cell)
{
    return layout->tree.block_of_node[layout->profile->cells.at[cell].node];
}

#endif
