/* Encodes OTLP's JSON as protobuf, token by token, so that one reader serves both encodings. */
#ifndef PROF_OTLP_JSON_H
#define PROF_OTLP_JSON_H

#include "parse/json.h"
#include "reader/reader.h"

/* The field for ResourceSpans. Profiles are numbered as otlp_json_revision says. */
#define JSON_DATA_TRACES 3

struct open_json {
    const struct json_member *member; /* NULL for one that is passed over */
    size_t start;                     /* of an object's message, in the output */
    bool is_array;
};

/* All zeros, but for `reader`, is ready for use. */
struct transcoder {
    struct reader *reader;
    struct buffer out;
    ARRAY(struct open_json) open;
};

/* True when the token ends a document. The caller then reads `out`, and empties it. */
bool transcoder_add(struct transcoder *transcoder, const struct json *token);

void transcoder_release(struct transcoder *transcoder);

#endif
