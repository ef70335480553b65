/* Builds the dictionary of a message that is being written. */
#ifndef PROF_OTLP_ENCODER_H
#define PROF_OTLP_ENCODER_H

#include "base/object.h"
#include "parse/json.h"
#include "shapes/located/chains.h"

/* A table is a pool of encoded entries, so each is there once, and index 0 is the empty one. */
struct otlp_encoder {
    const struct profile *profile;
    struct pool mappings, locations, functions, links, strings, attributes, stacks;
    struct chains chains;
    uint32_t *stack_of_node; /* 0 until it is encoded */
    struct buffer entry, value, location, stack, extras_list;
    struct object extras;
};

void otlp_encoder_init(struct otlp_encoder *encoder, const struct profile *profile);
void otlp_encoder_release(struct otlp_encoder *encoder);

/* These give an index into the table. */
uint32_t otlp_encode_string(struct otlp_encoder *encoder, struct text text);
uint32_t otlp_encode_stack(struct otlp_encoder *encoder, uint32_t node);
uint32_t otlp_encode_text_attribute(struct otlp_encoder *encoder, const char *key,
                                    struct text value);
uint32_t otlp_encode_number_attribute(struct otlp_encoder *encoder, struct text key, int64_t value,
                                      struct text unit);
uint32_t otlp_encode_json_attribute(struct otlp_encoder *encoder, struct text key,
                                    const struct json *value);

/* The ids are in hex. 0 unless both have the size that OTLP demands. */
uint32_t otlp_encode_link(struct otlp_encoder *encoder, struct text trace, struct text span);

/* Appends the fields of the ProfilesDictionary. */
void otlp_encode_dictionary(const struct otlp_encoder *encoder, struct buffer *out);

#endif
