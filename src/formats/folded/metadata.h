/* The metadata after a folded line's weight, in and out. */
#ifndef PROF_FOLDED_METADATA_H
#define PROF_FOLDED_METADATA_H

#include "base/object.h"
#include "formats/folded/line.h"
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

/* A line is a block of `tree`, in which functions of one name are apart. */
struct metadata_writer {
    const struct profile *profile;
    struct ranking ranking;
    struct tree tree;
    struct entries entries;
    uint32_t *first_line; /* by block of the tree of names; 0 if it has nothing to say */
    uint32_t *next_line;  /* by line: the next with the same names, or 0 */
    int64_t *weights, *old_weights, *calls, *samples; /* by line */
    bool *has_one_line; /* by line: its last function ran or called on one source line */
    struct object metadata, inner;
    struct json_document document;
    ARRAY(uint32_t) path;
};

void metadata_writer_init(struct metadata_writer *state, const struct profile *profile,
                          const struct tree *by_name);
void metadata_writer_release(struct metadata_writer *state);

/* Adds what a header says of the metric and the recording. */
void metadata_describe(struct object *header, const struct profile *profile);

/* The line's JSON object, or the empty text. Valid until the next call. */
struct text metadata_of_line(struct metadata_writer *state, uint32_t block);

#endif
