/* The metadata after a folded line's weight, in and out. */
#ifndef PROF_FOLDED_META_H
#define PROF_FOLDED_META_H

#include "formats/folded/folded.h"
#include "model/entries.h"

struct meta_reader {
    struct note note;
    struct json_document document;
    ARRAY(uint32_t) frames;
};

/* Adds a line's weight with its metadata. Returns its node, which the metadata may refine. */
uint32_t meta_read(struct meta_reader *meta, struct reader *reader, uint32_t node,
                   const struct folded_line *line);
void meta_reader_release(struct meta_reader *meta);

struct meta_writer {
    const struct profile *profile;
    const struct tree *tree;
    struct entries entries;
    int64_t *calls, *samples; /* by block */
    struct note note, inner;
    struct json_document document;
    ARRAY(uint32_t) path;
};

void meta_writer_init(struct meta_writer *meta, const struct profile *profile,
                      const struct tree *tree);
void meta_writer_release(struct meta_writer *meta);

void meta_write_header(struct buffer *out, const struct profile *profile);

/* Whether the block has something to say even if it weighs nothing. */
bool meta_is_worth_a_line(const struct meta_writer *meta, uint32_t block);

/* The block's JSON object, or the empty text. Valid until the next call. */
struct text meta_of_block(struct meta_writer *meta, uint32_t block, int64_t weight);

#endif
