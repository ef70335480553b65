/* Writes a gzipped Profile message. Each string, function and location goes out at its first use.
 */
#ifndef PROF_PPROF_ENCODER_H
#define PROF_PPROF_ENCODER_H

#include "base/map.h"
#include "formats/pprof/pprof.h"

#include <zlib.h>

/* A frame together with the callers that it was inlined in: what one location holds. */
struct chain {
    uint32_t caller; /* a chain, or NO_ID */
    uint32_t frame, length;
    uint32_t location; /* its id in the file, or 0 until it is written */
};

struct encoder {
    const struct profile *profile;
    struct output *output;
    z_stream gzip;
    struct buffer fields; /* of the Profile message, not yet compressed */
    struct pool strings;
    struct map mappings, functions, chain_ids;
    ARRAY(struct chain) chains;
    uint32_t *chain_of_node;
    uint32_t location_count;
    struct buffer location, line, row;
};

void encoder_init(struct encoder *encoder, const struct profile *profile, struct output *output);

/* Its index in the string table. */
uint32_t encoder_string(struct encoder *encoder, struct text text);

/* Appends the ids of a stack's locations, leaf first, as packed varints. */
void encoder_stack(struct encoder *encoder, uint32_t node, struct buffer *ids);

/* Adds a field to the Profile message, and empties `message`. */
void encoder_add(struct encoder *encoder, uint32_t number, struct buffer *message);

/* Ends the output, and releases the encoder. */
void encoder_finish(struct encoder *encoder);

#endif
