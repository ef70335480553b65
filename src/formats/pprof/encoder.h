/* Writes a gzipped Profile message. Each string, function and location goes out at its first use.
 */
#ifndef PROF_PPROF_ENCODER_H
#define PROF_PPROF_ENCODER_H

#include "base/deflater.h"
#include "base/map.h"
#include "base/object.h"
#include "base/output.h"
#include "formats/pprof/schema.h"
#include "shapes/located/chains.h"

struct encoder {
    const struct profile *profile;
    struct output *output;
    struct deflater *gzip;
    struct buffer fields; /* of the Profile message, not yet compressed */
    struct pool strings;
    struct chains chains;
    struct map functions;
    uint32_t *mapping_ids; /* by module */
    uint32_t location_count;
    struct object function_extras, extras; /* of all functions by id, and of the one at hand */
    unsigned long names_crc;
    struct buffer location, line, row;
};

void encoder_init(struct encoder *encoder, const struct profile *profile, struct output *output,
                  int64_t jobs);

/* Its index in the string table. */
uint32_t encoder_string(struct encoder *encoder, struct text text);

/* Do this for a module before any stack that has it. pprof takes the first for the program. */
void encoder_mapping(struct encoder *encoder, uint32_t module, uint32_t id, uint64_t flags);

/* Appends the ids of a stack's locations, leaf first, as packed varints. */
void encoder_stack(struct encoder *encoder, uint32_t node, struct buffer *ids);

/* Adds a field to the Profile message, and empties `message`. */
void encoder_add(struct encoder *encoder, uint32_t number, struct buffer *message);

/* Adds to prof's comment what the functions so far have, and the format has no field for. */
void encoder_describe_functions(struct encoder *encoder, struct object *signature);

/* Ends the output, and releases the encoder. */
void encoder_finish(struct encoder *encoder);

#endif
