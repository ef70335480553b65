/* The metadata after a folded line's weight, in and out. */
#ifndef PROF_FOLDED_METADATA_H
#define PROF_FOLDED_METADATA_H

#include "formats/folded/folded.h"
#include "model/entries.h"

struct metadata_reader {
    struct object metadata;
    struct json_document document;
    ARRAY(uint32_t) frames;
};

/* Adds a line's weight with its metadata. Returns its node, which the metadata may refine. */
uint32_t metadata_read(struct metadata_reader *state, struct reader *reader, uint32_t node,
                       const struct folded_line *line);
void metadata_reader_release(struct metadata_reader *state);

struct metadata_writer {
    const struct profile *profile;
    const struct tree *tree;
    struct entries entries;
    int64_t *calls, *samples; /* by block */
    struct object metadata, inner;
    struct json_document document;
    ARRAY(uint32_t) path;
};

void metadata_writer_init(struct metadata_writer *state, const struct profile *profile,
                          const struct tree *tree);
void metadata_writer_release(struct metadata_writer *state);

void metadata_write_header(struct buffer *out, const struct profile *profile);

/* Whether the block has something to say even if it weighs nothing. */
bool metadata_is_worth_a_line(const struct metadata_writer *state, uint32_t block);

/* The block's JSON object, or the empty text. Valid until the next call. */
struct text metadata_of_block(struct metadata_writer *state, uint32_t block, int64_t weight);

#endif
