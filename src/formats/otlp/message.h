/* What OTLP's signals share: walking messages, attributes and ids. All input is protobuf here. */
#ifndef PROF_OTLP_MESSAGE_H
#define PROF_OTLP_MESSAGE_H

#include "parse/protobuf.h"
#include "reader/reader.h"

/* Field numbers that traces and profiles have in common. */
enum {
    DATA_RESOURCES = 1,
    RESOURCE_DESCRIPTION = 1,
    RESOURCE_SCOPES = 2,
    DESCRIPTION_ATTRIBUTES = 1,
    SCOPE_DESCRIPTION = 1,
    SCOPE_ITEMS = 2,
    SCOPE_NAME = 1,
    SCOPE_VERSION = 2,
    SCOPE_ATTRIBUTES = 3,
    ATTRIBUTE_KEY = 1,
    ATTRIBUTE_VALUE = 2,
    ATTRIBUTE_UNIT = 3,
    VALUE_ITEMS = 1, /* of a list or a map */
};

enum any_value_field {
    VALUE_STRING = 1,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_DOUBLE,
    VALUE_LIST,
    VALUE_MAP,
    VALUE_BYTES,
    VALUE_STRING_INDEX,
};

#define MAX_VALUE_DEPTH 8

struct otlp {
    struct reader *reader;
    ARRAY(struct text) strings; /* the table that indices refer to at present */
    bool is_malformed;          /* some message was, and so seemed to end early */
    bool is_ours;               /* prof wrote the scope at hand, so its names are final */
    bool has_profiles;
    uint64_t sample_count;
    struct buffer scratch;
    /* Entries that refer to each other can multiply a small input, so its size bounds them. */
    uint64_t message_bytes, expanded_frames, expanded_metadata_bytes;
};

/* The next field that has this number. */
bool otlp_next(struct otlp *otlp, struct cursor *message, uint32_t number, struct field *field);

/* The first one, or all zeros. Number 0 is never there. */
struct field otlp_field(struct otlp *otlp, struct text message, uint32_t number);

/* A string's or a nested message's bytes, or the empty text. */
struct text otlp_bytes(struct otlp *otlp, struct text message, uint32_t number);

/* Runs its body with `field` as each occurrence of a repeated string or message. */
#define OTLP_FOR_EACH(otlp, field, message, number)                                                \
    for (struct cursor field##_rest = cursor_over(message);                                        \
         otlp_next(otlp, &field##_rest, number, &(field));)

/* Empty, and counted as a loss, if the table has no such string. */
struct text otlp_string(struct otlp *otlp, uint64_t index);

struct attribute {
    struct text key;
    struct text value; /* an AnyValue message */
    struct text unit;
};

/* Reads a KeyValue or a KeyValueAndUnit. */
struct attribute otlp_attribute(struct otlp *otlp, struct text message);

/* Empty if the value is not a string. */
struct text otlp_value_text(struct otlp *otlp, struct text value);

/* A string that holds an integer counts as one. */
int64_t otlp_value_integer(struct otlp *otlp, struct text value, int64_t otherwise);

/* Appends the value as JSON. */
void otlp_format_value(struct otlp *otlp, struct buffer *out, struct text value);

/* The bits of the double that a JSON number stands for. */
uint64_t otlp_double_bits(struct text number);

enum id_size {
    SPAN_ID_BYTES = 8,
    TRACE_ID_BYTES = 16,
};

struct id_digits {
    char at[2 * TRACE_ID_BYTES];
};

/* The id in hexadecimal. One of another size came from JSON, and is text already. */
struct text otlp_spell_id(struct text id, enum id_size size, struct id_digits *digits);

#endif
