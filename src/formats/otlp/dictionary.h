/* The tables that samples refer to. Each entry is decoded once. Texts borrow from the message. */
#ifndef PROF_OTLP_DICTIONARY_H
#define PROF_OTLP_DICTIONARY_H

#include "formats/otlp/revision.h"
#include "parse/json.h"

struct otlp_numbers {
    ARRAY(uint64_t) list;
};

struct otlp_function {
    uint64_t name, symbol, file; /* indices of strings */
    uint32_t line;
};

struct otlp_mapping {
    struct text message;
    uint32_t module; /* NO_ID until it is decoded */
    uint64_t file;   /* the index of a string */
    uint64_t start;
};

struct otlp_location {
    struct text message;
    size_t first_frame, frame_count; /* leaf first; none until it is decoded */
};

struct otlp_stack {
    struct text message;
    uint32_t node; /* NO_ID until it is decoded */
};

struct otlp_link {
    struct text trace, span;
};

/* Strings of the profile, or 0 until they are needed. */
struct spellings {
    uint32_t plain, demangled, as_unknown_code;
};

struct dictionary {
    struct otlp *otlp; /* has the strings */
    const struct revision *revision;
    ARRAY(struct spellings) spellings; /* by string */
    ARRAY(struct otlp_mapping) mappings;
    ARRAY(struct otlp_function) functions;
    ARRAY(struct otlp_location) locations;
    ARRAY(struct otlp_stack) stacks;
    ARRAY(struct otlp_link) links;
    ARRAY(struct attribute) attributes;
    ARRAY(uint32_t) frames;
    struct otlp_numbers stack_locations, attribute_indices;
    struct json_document extras;
};

/* Reads the tables in `message`, which replace the strings of `otlp`. */
void dictionary_init(struct dictionary *dictionary, struct otlp *otlp,
                     const struct revision *revision, struct text message,
                     const struct table_numbers *numbers);
void dictionary_release(struct dictionary *dictionary);

/* A bad index is counted as a loss, and gives an unknown frame, no stack or an empty attribute. */
uint32_t dictionary_stack(struct dictionary *dictionary, uint64_t index);
uint32_t dictionary_locations(struct dictionary *dictionary, const uint64_t *leaf_first,
                              size_t count);
struct attribute dictionary_attribute(struct dictionary *dictionary, uint64_t index);

/* Replaces `numbers` with all the values of a repeated field. */
void otlp_read_numbers(struct otlp *otlp, struct text message, uint32_t number, bool is_fixed,
                       struct otlp_numbers *numbers);

#endif
